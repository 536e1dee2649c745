import { GLOSSES, TEXTS } from "/console/texts.js";

Object.assign(TEXTS, {
  tagline: ["앞의 대화를 듣고 인식 오류를 고치는 일정 비서", "A Korean schedule assistant that uses the dialogue to hear you better"],
  voice: ["소리로 답하기", "Speak replies"],
  welcome: ["말하거나, 입력하거나, 녹음 파일을 끌어다 놓으세요. 소리는 이 컴퓨터를 벗어나지 않습니다.", "Talk, type, or drop a recording here. No Korean? Play the samples below in order. Audio never leaves this computer."],
  placeholder: ["내일 오후 3시에 회의 잡아 줘", "Type in Korean"],
  samples: ["예시 음성 (합성음)", "Sample clips (synthetic voice)"],
  calendar: ["내 달력", "My calendar"],
  scratchCalendar: ["예시용 달력", "Sample calendar"],
  onScratch: ["예시는 저장되지 않는 빈 달력에서 실행됩니다.", "Samples run on an empty calendar that is not saved."],
  backToOwn: ["내 달력으로 돌아왔습니다.", "Back on your own calendar."],
  back: ["내 달력 보기", "Show mine"],
  earlier: ["이전", "Earlier"],
  later: ["다음", "Later"],
  today: ["오늘", "Today"],
  week: ["주간", "Week"],
  month: ["월간", "Month"],
  touchForSound: ["알람이 울렸습니다. 소리를 들으려면 화면을 한 번 누르세요.", "An alarm has gone off. Click anywhere to let the page make sound."],
  allDay: ["하루 종일", "all day"],
  alarm: ["알람", "alarm"],
  reminder: ["알림", "reminder"],
});

const TABLES = { timetable: ["일정", "an event"], alarm: ["알람", "an alarm"] };
const OPERATIONS = { search: ["찾기", "find"], add: ["추가", "add"], modify: ["변경", "change"], delete: ["삭제", "delete"] };
const FIELDS = { date: ["날짜", "date"], time: ["시간", "time"], place: ["장소", "place"], person: ["사람", "person"], content: ["내용", "title"] };

Object.assign(GLOSSES, FIELDS, {
  duration: ["기간", "length"],
  "clock-search-date": ["날짜 묻기", "tell the date"],
  "clock-search-time": ["시각 묻기", "tell the time"],
});
for (const [table, [thing, anything]] of Object.entries(TABLES)) {
  for (const [operation, [doing, verb]] of Object.entries(OPERATIONS)) {
    GLOSSES[`${table}-${operation}`] = [`${thing} ${doing}`, `${verb} ${anything}`];
    for (const [field, [korean, english]] of Object.entries(FIELDS)) {
      GLOSSES[`${table}-${operation}-${field}`] = [`${thing} ${doing}: ${korean}`, `${verb} ${anything}: its ${english}`];
    }
  }
}
