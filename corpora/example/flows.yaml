# A dialogue is a walk from `start` to `end`. `next` names a move or a choice, or weighs several.
repeat: {move: say-again, rate: 0.08}
new_task: [task]

choices:
  start: {hello: 1, task: 2}
  task: {switch: 4, chat: 1}
  step: {ask-room: 9, done: 1}

user:
  hello: {plain: true, next: offer-help}
  switch: {next: step}
  answer-room: {next: done}
  chat: {next: cannot}
  thanks: {plain: true, next: end}

system:
  say-again: {next: end}
  offer-help: {next: task}
  ask-room: {asks: room, next: answer-room}
  done: {next: {task: 3, thanks: 1, end: 1}}
  cannot: {next: {task: 3, end: 1}}
