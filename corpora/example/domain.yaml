# A small working domain: switching lights. Change it into your own, and run `damhwa domain check` as you go.
name: lights

speech_acts: [greeting, opening, expressive, request, response, ask-ref, reject, accept]

# TABLE-OPERATION or TABLE-OPERATION-FIELD, and `none` for every other subject.
concepts: [light-on, light-on-room, light-off, light-off-room, none]

# Each entity type with its kind: name (an open list), value (a closed one), or one that gets a value:
# date, time, number, money, duration or digits.
entities: {room: value, time: time}

# The lists of what people say before and after a phrasing.
speech: {before: lead_in}

# A sentence or two of typical words, which Whisper reads before it listens.
whisper_prompt: 거실 불 켜 줘. 안방 전등 꺼 줄래?

# Words that mean something in this domain alone. A key that is left out takes the built-in domain's words.
lexicon:
  hour_cues: {19-27: [자기 전]}
  early_cues: []
  arranging: [예약, 맞춰, 맞췄]
  arranged: [예약한]
  type_names: {}
