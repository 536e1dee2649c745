# A caller talks to a restaurant's booking assistant.
# All of this domain's text is model-written: the phrasings, names and word lists come from no real calls.
name: restaurant

speech_acts: [greeting, opening, closing, expressive, request, response, correct, ask-ref, ask-if, ask-confirm,
              confirm, reject, accept, inform]

concepts: [
  booking-create, booking-create-date, booking-create-time, booking-create-party, booking-create-person,
  booking-create-seating, booking-create-menu,
  booking-read, booking-read-date, booking-read-time, booking-read-party, booking-read-person,
  booking-update, booking-update-date, booking-update-time, booking-update-party, booking-update-person,
  booking-update-seating, booking-update-menu,
  booking-delete, booking-delete-date, booking-delete-person,
  info-read-hours, info-read-parking, info-read-menu,
  none]

# `party` is the number of guests, and `person` the name that the booking is under.
entities: {date: date, time: time, party: value, person: name, seating: value, menu: name}

speech: {before: lead_in}

whisper_prompt: 토요일 저녁 7시에 네 명 예약할게요. 창가 자리로 변경하고, 런치 코스는 취소해 주세요.
