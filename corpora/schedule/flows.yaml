# A dialogue is a walk from `start` to `end`. A move is one turn, worded by the phrasings of its name.
# `next` names a move or a choice, or weighs several. A move that `asks` for a known value is passed over.
# A `plain` move gets no fillers, restarts or repeats.

# Any user turn may be misheard: the system makes this move, and the user tries again.
repeat: {move: say-again, rate: 0.08}

# Passing one of these choices forgets the values of the task before.
new_task: [task]

choices:
  start: {hello: 4, call: 1.5, summon: 1.5, task: 5}
  greeted: {task: 8, summon: 2, hello: 0.5}
  task: {searching: 26, adding: 20, modifying: 9, deleting: 7, alarms: 14, clock: 3, chat: 14}
  done: {task: 78, thanks: 13, bye: 3, acknowledge: 2.5, undo: 0.5, end: 3}

  searching: {search: 9, search-open: 2, search-if: 5, search-field: 13, search-check: 1}
  search-field: {search-date: 8, search-time: 3, search-place: 3, search-person: 2.5, search-content: 3.5}
  reported: {done: 10, search-field: 5, search-if: 1, search-check: 0.5, modifying: 1.5, deleting: 1.5}

  adding: {add-open: 6, add: 10, add-inform: 4}
  add-step: {ask-date: 5, ask-time: 5, ask-place: 4, ask-person: 2, ask-content: 3, check-add: 1.5, added: 7}
  after-add: {done: 14, verify-saved: 2, add-field: 3, alarm-add: 2, modify-field: 0.5}

  modifying: {modify-open: 5, modify: 2, modify-field: 6, modify-field-open: 3}
  modify-step: {modified: 8, ask-new-date: 1.5, ask-new-time: 1.5, ask-new-place: 1, also-changed: 2, check-modify: 1}
  also-changed: {date-changed-too: 1, time-changed-too: 2, place-changed-too: 2}
  modify-field-open:
    {modify-date-open: 4, modify-time-open: 4, modify-place-open: 2, modify-person-open: 1, modify-content-open: 1}
  what-changed: {date-changed: 3, time-changed: 3, place-changed: 2, changed-to: 4, cancel: 0.3}

  deleting: {delete: 12, delete-open: 3, delete-field: 1}

  alarms:
    {alarm-add: 14, alarm-add-open: 5, alarm-search: 2, alarm-search-if: 1, alarm-search-field: 1.5,
     alarm-modify: 3, alarm-modify-open: 1, alarm-delete: 3}
  alarm-step: {ask-alarm-time: 8, ask-alarm-date: 1, ask-alarm-content: 0.3, check-alarm: 0.7, alarm-added: 7}

  clock: {clock-date: 1, clock-time: 1}
  chat: {chat-question: 6, chat-if: 3, chat-request: 8, chat-inform: 4, aside: 4}
  chatted: {done: 3, chat: 2}
  # People change the subject, or give up, instead of answering.
  evade: {task: 2, cancel: 1}

user:
  hello: {plain: true, next: {greet: 8, offer-help: 2}}
  call: {plain: true, next: {offer-help: 8, greet: 1}}
  summon: {plain: true, next: {offer-help: 8, chat-accept: 1}}
  thanks: {plain: true, next: {welcome: 8, end: 1}}
  bye: {plain: true, next: {welcome: 4, end: 1}}
  acknowledge: {next: {anything-else: 1, welcome: 1}}
  nothing-else: {next: welcome}
  cancel: {next: dropped}
  undo: {next: carried-out}
  chat-question: {next: chat-reply}
  chat-if: {next: {chat-yes-no: 2, chat-reply: 1}}
  chat-request: {next: {chat-accept: 5, chat-reply: 3, chat-ask: 1, chat-ask-if: 0.5}}
  chat-inform: {next: {chat-accept: 4, chat-ask: 1, chat-ask-if: 1}}
  aside: {next: {chat-accept: 1, chat-reply: 1}}
  chat-answer: {next: chat-accept}
  chat-yes: {next: chat-accept}
  chat-no: {next: chat-accept}

  search: {next: {report: 8, report-nothing: 3, looking: 1}}
  search-open: {next: {ask-search-date: 6, ask-which: 1, report: 3}}
  search-if: {next: {report-yes: 4, report-no: 3, report: 2}}
  search-date: {next: report-date}
  search-time: {next: report-time}
  search-place: {next: report-place}
  search-person: {next: report-person}
  search-content: {next: report-content}
  search-check: {next: {report-yes: 3, report-no: 1}}
  answer-search-date: {next: {report: 8, report-nothing: 2, looking: 1}}
  verify-saved: {next: {report-yes: 1, report: 1}}

  add-open: {next: {ask-date: 6, ask-content: 2, ask-details: 3}}
  add: {next: {add-step: 1, added: 1}}
  add-inform: {next: {offer-add: 2, add-step: 3, noted: 2}}
  add-field: {next: added}
  answer-details: {next: add-step}
  answer-date: {next: add-step}
  answer-time: {next: add-step}
  answer-place: {next: add-step}
  answer-person: {next: add-step}
  answer-content: {next: add-step}
  yes-add: {next: added}
  correct-value: {next: added}
  refuse: {next: dropped}

  modify-open: {next: {ask-what-changed: 6, ask-new-date: 2, ask-which: 1, ask-new-details: 1}}
  modify: {next: {modified: 4, check-modify: 1}}
  modify-field: {next: modify-step}
  modify-date-open: {next: ask-new-date}
  modify-time-open: {next: ask-new-time}
  modify-place-open: {next: ask-new-place}
  modify-person-open: {next: ask-new-person}
  modify-content-open: {next: ask-new-content}
  date-changed: {next: ask-new-date}
  time-changed: {next: ask-new-time}
  place-changed: {next: ask-new-place}
  changed-to: {next: modify-step}
  answer-new-details: {next: modified}
  answer-new-date: {next: modify-step}
  answer-new-time: {next: modify-step}
  answer-new-place: {next: modify-step}
  answer-new-person: {next: modified}
  answer-new-content: {next: modified}
  yes-modify: {next: modified}
  yes-new-date: {next: modify-step}
  yes-new-time: {next: modify-step}
  yes-new-place: {next: modify-step}
  unchanged: {next: modified}

  delete: {next: {deleted: 7, check-delete: 2}}
  delete-open: {next: {ask-which: 3, ask-delete-date: 2, deleted: 3}}
  delete-field: {next: deleted}
  answer-delete-date: {next: deleted}
  answer-which: {next: carried-out}
  yes-delete: {next: deleted}

  alarm-add: {next: alarm-step}
  alarm-add-open: {next: {alarm-step: 1, ask-alarm-time: 3}}
  answer-alarm-time: {next: alarm-step}
  answer-alarm-date: {next: alarm-step}
  answer-alarm-content: {next: alarm-step}
  yes-alarm: {next: alarm-step}
  correct-alarm: {next: alarm-added}
  alarm-search: {next: alarm-report}
  alarm-search-if: {next: {report-yes: 1, report-no: 1, alarm-report: 1}}
  alarm-search-field: {next: alarm-report}
  alarm-modify: {next: alarm-modified}
  alarm-modify-open: {next: {ask-alarm-new-time: 5, ask-alarm-new-date: 1}}
  answer-alarm-new-time: {next: alarm-modified}
  answer-alarm-new-date: {next: alarm-modified}
  alarm-delete: {next: {alarm-deleted: 6, check-alarm-delete: 1}}
  yes-alarm-delete: {next: alarm-deleted}

  clock-date: {next: tell-date}
  clock-time: {next: tell-time}

system:
  say-again: {next: end}
  greet: {next: greeted}
  offer-help: {next: {task: 9, hello: 1}}
  welcome: {next: {end: 9, task: 1}}
  anything-else: {next: {nothing-else: 1, task: 1}}
  dropped: {next: done}
  noted: {next: {done: 2, add: 2, add-field: 1}}
  carried-out: {next: done}
  chat-reply: {next: chatted}
  chat-yes-no: {next: chatted}
  chat-accept: {next: chatted}
  chat-ask: {next: {chat-answer: 6, task: 1}}
  chat-ask-if: {next: {chat-yes: 4, chat-no: 2, task: 1}}

  looking: {next: reported}
  report: {next: reported}
  report-nothing: {next: {done: 3, adding: 2}}
  report-yes: {next: reported}
  report-no: {next: {done: 3, adding: 1}}
  report-date: {next: reported}
  report-time: {next: reported}
  report-place: {next: reported}
  report-person: {next: reported}
  report-content: {next: reported}
  ask-search-date: {next: {answer-search-date: 15, evade: 1}}
  ask-which: {next: {answer-which: 12, evade: 1}}

  ask-details: {next: {answer-details: 12, evade: 1}}
  ask-date: {asks: date, next: {answer-date: 20, evade: 1}}
  ask-time: {asks: time, next: {answer-time: 20, evade: 1}}
  ask-place: {asks: place, next: {answer-place: 20, evade: 1}}
  ask-person: {asks: person, next: {answer-person: 20, evade: 1}}
  ask-content: {asks: content, next: {answer-content: 20, evade: 1}}
  offer-add: {next: {yes-add: 7, refuse: 2, task: 1}}
  check-add: {next: {yes-add: 6, correct-value: 3, refuse: 1}}
  added: {next: after-add}

  ask-what-changed: {next: what-changed}
  ask-new-details: {next: {answer-new-details: 12, evade: 1}}
  ask-new-date: {asks: date2, next: {answer-new-date: 15, evade: 1}}
  ask-new-time: {asks: time2, next: {answer-new-time: 15, evade: 1}}
  ask-new-place: {asks: place2, next: {answer-new-place: 15, evade: 1}}
  ask-new-person: {asks: person2, next: {answer-new-person: 15, evade: 1}}
  ask-new-content: {asks: content2, next: {answer-new-content: 15, evade: 1}}
  date-changed-too: {asks: date2, next: {yes-new-date: 1, unchanged: 1}}
  time-changed-too: {asks: time2, next: {yes-new-time: 1, unchanged: 1}}
  place-changed-too: {asks: place2, next: {yes-new-place: 1, unchanged: 1}}
  check-modify: {next: {yes-modify: 4, refuse: 1}}
  modified: {next: {done: 12, verify-saved: 1, modify-field: 2}}

  ask-delete-date: {asks: date, next: {answer-delete-date: 12, evade: 1}}
  check-delete: {next: {yes-delete: 4, refuse: 1}}
  deleted: {next: {done: 8, add: 1}}

  ask-alarm-time: {asks: time, next: {answer-alarm-time: 20, evade: 1}}
  ask-alarm-date: {asks: date, next: {answer-alarm-date: 20, evade: 1}}
  ask-alarm-content: {asks: content, next: {answer-alarm-content: 20, evade: 1}}
  check-alarm: {next: {yes-alarm: 5, correct-alarm: 2, refuse: 1}}
  alarm-added: {next: {done: 14, alarm-search-if: 1, alarm-modify: 1}}
  alarm-report: {next: {done: 5, alarm-modify: 2, alarm-delete: 1}}
  ask-alarm-new-time: {next: {answer-alarm-new-time: 15, evade: 1}}
  ask-alarm-new-date: {next: {answer-alarm-new-date: 15, evade: 1}}
  alarm-modified: {next: done}
  check-alarm-delete: {next: {yes-alarm-delete: 4, refuse: 1}}
  alarm-deleted: {next: done}

  tell-date: {next: done}
  tell-time: {next: done}
