import { TEXTS } from "/console/texts.js";

Object.assign(TEXTS, {
  tagline: ["앞의 대화를 듣고 인식 오류를 고치는 일정 비서", "A Korean schedule assistant that uses the dialogue to hear you better"],
  voice: ["소리로 답하기", "Speak replies"],
  welcome: ["말하거나, 입력하거나, 녹음 파일을 끌어다 놓으세요. 소리는 이 컴퓨터를 벗어나지 않습니다.", "Talk, type, or drop a recording here. No Korean? Play the samples below in order. Audio never leaves this computer."],
  placeholder: ["내일 오후 3시에 회의 잡아 줘", "Type in Korean"],
  samples: ["예시 음성 (합성음)", "Sample clips (synthetic voice)"],
  calendar: ["달력 (앞으로 1년)", "Calendar (the next year)"],
  noEntries: ["일정이 없습니다.", "Nothing planned."],
  allDay: ["하루 종일", "all day"],
  alarm: ["알람", "alarm"],
  repeats: ["반복", "repeats"],
});
