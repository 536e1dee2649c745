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

entities: {date: date, time: time, place: name, person: name, content: name}

speech: {before: lead_in, after: tail, restart_rate: 0.04, dropped_particle_rate: 0.15}

whisper_prompt: 내일 일정 좀 검색해 줄래? 오후 3시에 알람 설정해 줘. 스케줄 입력, 약속 취소, 장소 변경.
