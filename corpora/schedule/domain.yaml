# Schedule management, with the tag set of Kang, Kim and Seo (2014). All phrasings and lists are model-written.
name: schedule

speech_acts:
  [greeting, opening, expressive, confirm, reject, response, ask-confirm, ask-ref, ask-if, request, accept, inform]

concepts: [
  timetable-search, timetable-search-date, timetable-search-time, timetable-search-place, timetable-search-person,
    timetable-search-content,
  timetable-add, timetable-add-date, timetable-add-time, timetable-add-place, timetable-add-person,
    timetable-add-content,
  timetable-modify, timetable-modify-date, timetable-modify-time, timetable-modify-place, timetable-modify-person,
    timetable-modify-content,
  timetable-delete, timetable-delete-date, timetable-delete-time, timetable-delete-place, timetable-delete-person,
    timetable-delete-content,
  alarm-search, alarm-search-date, alarm-search-time, alarm-search-content,
  alarm-add, alarm-add-date, alarm-add-time, alarm-add-content,
  alarm-modify, alarm-modify-date, alarm-modify-time, alarm-modify-content,
  alarm-delete, alarm-delete-date, alarm-delete-time, alarm-delete-content,
  clock-search-date, clock-search-time, none]

entities: {date: date, time: time, duration: duration, place: name, person: name, content: name}

speech: {before: lead_in, after: tail, restart_rate: 0.04, dropped_particle_rate: 0.15}

whisper_prompt: 내일 오후 3시 일정을 캘린더에 추가해 줘. 알람 맞춰 줘. 약속 취소, 시간 변경, 스케줄 확인.

lexicon:
  hour_cues:
    4-12: [깨워, 깨우, 깨울, 모닝 콜, 조깅]
    16-23: [회식, 술자리, 술 약속, 뒤풀이]
    19-27: [야근]
  early_cues: [알람]
  arranging: [바뀌, 바꼈, 바꾸, 바꿔, 바꿨, 미루, 미뤄, 미뤘, 잡아, 잡았, 잡혀, 잡혔, 생겼, 옮기, 옮겨, 옮겼, 당기, 당겨, 당겼,
              맞춰, 맞췄, 정해, 정했, 넣어, 넣었, 깨워, 취소, 연기, 변경, 등록, 저장, 추가, 예약, 예매, 설정, 삭제, 지워, 지웠,
              들어왔]
  arranged: [잡은, 정한, 연기한, 예약한, 등록한, 기록한]
  type_names: {content: [event, events, 일정, 내용, 행사]}
  opening_acts: [request, ask-ref, ask-if]
  reacting_acts: [confirm, reject, accept]
