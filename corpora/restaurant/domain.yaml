# A caller talks to a restaurant's booking assistant.
# All of this domain's text is model-written: the phrasings, names and word lists come from no real calls.
name: restaurant

speech_acts: [greeting, opening, closing, expressive, request, response, correct, ask-ref, ask-if, ask-confirm,
              confirm, reject, accept, inform]

concepts: [
  booking-create, booking-create-date, booking-create-time, booking-create-party, booking-create-person,
  booking-create-seating, booking-create-menu, booking-create-phone, booking-create-budget, booking-create-stay,
  booking-read, booking-read-date, booking-read-time, booking-read-party, booking-read-person,
  booking-update, booking-update-date, booking-update-time, booking-update-party, booking-update-person,
  booking-update-seating, booking-update-menu,
  booking-delete, booking-delete-date, booking-delete-person,
  order-create, order-create-quantity,
  info-read-hours, info-read-parking, info-read-menu,
  none]

# `party` is the number of guests, and `person` the name that the booking is under.
# `quantity` is how much of a dish is ordered, and `stay` how long the guests keep the table.
entities: {date: date, time: time, party: number, person: name, seating: value, menu: name,
           quantity: number, budget: money, stay: duration, phone: digits}

speech: {before: lead_in}

whisper_prompt: 토요일 저녁 7시에 네 명 예약할게요. 창가 자리로 변경하고, 런치 코스는 취소해 주세요.

lexicon:
  hour_cues: {16-23: [회식, 술자리, 뒤풀이]}
  early_cues: []
  arranging: [예약, 취소, 변경, 바꾸, 바꿔, 바꿨, 잡아, 잡았, 미뤄, 미뤘, 옮겨, 옮겼, 당겨, 당겼]
  arranged: [예약한, 잡은]
  type_names: {person: [손님, 예약자], menu: [메뉴, 요리]}
  opening_acts: [request, ask-ref, ask-if]
  reacting_acts: [confirm, reject, accept]
