repeat: {move: say-again, rate: 0.05}
new_task: [task]

choices:
  start: {hello: 2, welcome: 2, task: 3}
  task: {book: 30, look-up: 7, look-up-time: 2, look-up-party: 2, look-up-date: 2, change: 7, change-date: 3,
         change-time: 3, change-party: 3, change-seating: 2, change-menu: 2, cancel: 12, hours: 5, parking: 4,
         menu: 5, chat: 20, book-with-details: 7, order: 5, order-several: 5, order-dish: 4, order-open: 2}
  after: {task: 5, thanks: 3, bye: 1, end: 1}

  # Making a booking. Questions whose field is known are passed over, so the light options come last.
  book-step: {ask-date: 600, ask-time: 300, ask-party: 300, ask-person: 100, ask-seating: 4, ask-menu: 3,
              offer-seating: 2, offer-other-time: 2, confirm-booking: 3, ask-phone: 12, ask-budget: 5, ask-stay: 5}
  # The caller does not answer the question.
  stray: {aside-parking: 2, aside-hours: 1, hold-on: 2, give-up: 2, task: 4}
  fix: {fix-date: 1, fix-time: 1, fix-party: 1, fix-person: 1}

  look-up-step: {ask-booked-person: 30, ask-booked-date: 3, tell-booking: 2}
  change-step: {ask-change-person: 3, ask-what-change: 2}
  cancel-step: {ask-cancel-person: 30, ask-cancel-date: 8, confirm-cancel: 4}
  # The caller does not answer a question about the order.
  order-stray: {drop-order: 1, task: 1}

user:
  hello: {plain: true, next: offer-help}
  thanks: {plain: true, next: {farewell: 2, anything-else: 1}}
  bye: {plain: true, next: {farewell: 1, end: 1}}
  nothing-else: {next: farewell}
  chat: {next: cannot}
  hold-on: {next: wait}
  give-up: {next: dropped}

  book: {next: book-step}
  answer-date: {next: book-step}
  answer-time: {next: book-step}
  answer-party: {next: book-step}
  answer-person: {next: book-step}
  answer-several: {next: book-step}
  book-with-details: {next: book-step}
  answer-phone: {next: {book-step: 3, recheck-phone: 1}}
  fix-phone: {next: book-step}
  agree-phone: {next: book-step}
  answer-budget: {next: book-step}
  answer-stay: {next: book-step}
  answer-seating: {next: {confirm-booking: 3, ask-menu: 1}}
  answer-menu: {next: confirm-booking}
  no-preference: {next: confirm-booking}
  take-offer: {next: booked}
  refuse-seating: {next: confirm-booking}
  refuse-time: {next: dropped}
  other-time: {next: booked}
  agree: {next: booked}
  disagree: {next: ask-what-wrong}
  fix-date: {next: {fixed: 1, recheck-date: 1}}
  fix-time: {next: {fixed: 1, recheck-time: 1}}
  fix-party: {next: {fixed: 1, recheck-party: 1}}
  fix-person: {next: fixed}
  aside-parking: {next: tell-parking-aside}
  aside-hours: {next: tell-hours-aside}
  resume: {next: book-step}

  look-up: {next: look-up-step}
  look-up-date: {next: {ask-booked-person: 3, tell-booking: 1}}
  look-up-time: {next: look-up-step}
  look-up-party: {next: look-up-step}
  booked-person: {next: {tell-booking: 5, ask-booked-date: 1}}
  booked-date: {next: tell-booking}

  change: {next: change-step}
  change-person: {next: ask-what-change}
  which-date: {next: ask-new-date}
  which-time: {next: ask-new-time}
  which-party: {next: ask-new-party}
  change-date: {next: confirm-new-date}
  change-time: {next: confirm-new-time}
  change-party: {next: confirm-new-party}
  change-seating: {next: changed}
  change-menu: {next: changed}
  new-date: {next: {confirm-new-date: 1, changed: 1}}
  new-time: {next: {confirm-new-time: 1, changed: 1}}
  new-party: {next: {confirm-new-party: 1, changed: 1}}
  agree-change: {next: changed}
  keep: {next: kept}

  cancel: {next: cancel-step}
  cancel-person: {next: cancel-step}
  cancel-date: {next: cancel-step}
  agree-cancel: {next: cancelled}

  order: {next: {confirm-order: 3, ordered: 1}}
  order-several: {next: {confirm-order-several: 3, ordered: 1}}
  order-dish: {next: ask-quantity}
  order-open: {next: ask-order}
  answer-order: {next: {confirm-order: 1, ordered: 1}}
  answer-dish: {next: ask-quantity}
  answer-quantity: {next: {confirm-order: 2, ordered: 1}}
  fix-quantity: {next: ordered}
  order-more: {next: ordered}
  agree-order: {next: ordered}
  drop-order: {next: order-dropped}

  hours: {next: tell-hours}
  parking: {next: tell-parking}
  menu: {next: tell-menu}

system:
  say-again: {next: end}
  welcome: {next: task}
  offer-help: {next: task}
  anything-else: {next: {nothing-else: 3, task: 2}}
  farewell: {next: end}
  cannot: {next: {task: 4, bye: 1, end: 1}}
  wait: {next: {resume: 4, give-up: 1}}
  dropped: {next: after}

  ask-date: {asks: date, next: {answer-date: 15, answer-several: 2, stray: 2}}
  ask-time: {asks: time, next: {answer-time: 16, stray: 2}}
  ask-party: {asks: party, next: {answer-party: 16, stray: 2}}
  ask-person: {asks: person, next: {answer-person: 20, stray: 1}}
  ask-seating: {asks: seating, next: {answer-seating: 8, no-preference: 2, stray: 1}}
  ask-menu: {asks: menu, next: {answer-menu: 8, no-preference: 2, stray: 1}}
  ask-phone: {asks: phone, next: {answer-phone: 16, stray: 1}}
  ask-budget: {asks: budget, next: {answer-budget: 12, no-preference: 1, stray: 1}}
  ask-stay: {asks: stay, next: {answer-stay: 12, no-preference: 1, stray: 1}}
  recheck-phone: {next: {agree-phone: 3, fix-phone: 2}}
  offer-seating: {asks: seating, next: {take-offer: 3, refuse-seating: 2}}
  offer-other-time: {next: {take-offer: 3, refuse-time: 2, other-time: 2}}
  confirm-booking: {next: {agree: 6, disagree: 1, fix: 3}}
  ask-what-wrong: {next: fix}
  recheck-date: {next: agree}
  recheck-time: {next: agree}
  recheck-party: {next: agree}
  booked: {next: after}
  fixed: {next: after}
  tell-parking-aside: {next: resume}
  tell-hours-aside: {next: resume}

  ask-booked-person: {asks: person, next: {booked-person: 12, task: 1}}
  ask-booked-date: {asks: date, next: {booked-date: 12, task: 1}}
  tell-booking: {next: {after: 6, change-time: 1, change-party: 1}}

  ask-change-person: {asks: person, next: {change-person: 12, task: 1}}
  ask-what-change: {next: {which-date: 3, which-time: 3, which-party: 3, change-date: 1, change-time: 1,
                           change-party: 1, change-seating: 1, change-menu: 1}}
  ask-new-date: {next: {new-date: 12, keep: 1}}
  ask-new-time: {next: {new-time: 12, keep: 1}}
  ask-new-party: {next: {new-party: 12, keep: 1}}
  confirm-new-date: {next: {agree-change: 8, keep: 2, task: 1}}
  confirm-new-time: {next: {agree-change: 8, keep: 2, task: 1}}
  confirm-new-party: {next: {agree-change: 8, keep: 2, task: 1}}
  changed: {next: after}
  kept: {next: after}

  ask-cancel-person: {asks: person, next: {cancel-person: 12, task: 1}}
  ask-cancel-date: {asks: date, next: {cancel-date: 12, task: 1}}
  confirm-cancel: {next: {agree-cancel: 8, keep: 2, task: 1}}
  cancelled: {next: after}

  ask-order: {next: {answer-order: 6, answer-dish: 4, order-stray: 1}}
  ask-quantity: {asks: quantity, next: {answer-quantity: 12, order-stray: 1}}
  confirm-order: {next: {agree-order: 6, fix-quantity: 2, order-more: 2, order-stray: 1}}
  confirm-order-several: {next: {agree-order: 6, order-more: 2, order-stray: 1}}
  ordered: {next: after}
  order-dropped: {next: after}

  tell-hours: {next: after}
  tell-parking: {next: after}
  tell-menu: {next: after}
