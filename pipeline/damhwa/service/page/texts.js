// Each text in Korean, then English.
const TEXTS = {
  tagline: ["앞의 대화를 듣고 인식 오류를 고치는 일정 비서", "A Korean schedule assistant that uses the dialogue to hear you better"],
  otherLanguage: ["English", "한국어"],
  voice: ["소리로 답하기", "Speak replies"],
  conversation: ["대화", "Conversation"],
  welcome: ["말하거나, 입력하거나, 녹음 파일을 끌어다 놓으세요. 소리는 이 컴퓨터를 벗어나지 않습니다.", "Talk, type, or drop a recording here. No Korean? Play the samples below in order. Audio never leaves this computer."],
  talk: ["말하기", "Talk"],
  stop: ["멈추기", "Stop"],
  send: ["보내기", "Send"],
  file: ["파일", "File"],
  placeholder: ["내일 오후 3시에 회의 잡아 줘", "Type in Korean"],
  samples: ["예시 음성 (합성음)", "Sample clips (synthetic voice)"],
  detail: ["이렇게 들었습니다", "How it was heard"],
  noDetail: ["말을 하면 후보 문장들과 고른 이유가 여기에 나옵니다.", "After each turn, its hypotheses and the reasons for the choice appear here."],
  calendar: ["달력 (앞으로 1년)", "Calendar (the next year)"],
  noEntries: ["일정이 없습니다.", "Nothing planned."],
  allDay: ["하루 종일", "all day"],
  alarm: ["알람", "alarm"],
  repeats: ["반복", "repeats"],
  before: ["인식기의 순서", "Before: the recognizer's order"],
  after: ["재정렬한 순서", "After reranking"],
  why: ["고른 이유 (초록색은 대화 문맥)", "Why it won (green is the dialogue's part)"],
  answering: ["앞의 말", "In answer to"],
  typed: ["입력한 글이라 후보가 없습니다.", "Typed, so there are no hypotheses."],
  notUnderstood: ["한국어로 알아듣지 못했습니다.", "Not understood as Korean."],
  confidence: ["확신도", "confidence"],
  listening: ["듣고 있습니다…", "Listening…"],
  working: ["듣는 중…", "Working…"],
  noSpeech: ["말소리가 없습니다.", "No speech in that recording."],
  noMicrophone: ["마이크를 쓸 수 없습니다. 연결과 브라우저 권한을 확인하세요.", "Cannot use the microphone. Check that one is plugged in and allowed."],
  noServer: ["서버에 연결할 수 없습니다. damhwa serve가 실행 중인가요?", "Cannot reach the server. Is damhwa serve running?"],
};

// The ranker's features. The third item marks those that come from the dialogue.
const REASONS = {
  "vosk score": ["Vosk 점수", "Vosk's score"],
  "vosk first": ["Vosk의 1순위", "Vosk's first choice"],
  "whisper score": ["Whisper 점수", "Whisper's score"],
  "whisper first": ["Whisper의 1순위", "Whisper's first choice"],
  "near vosk": ["Vosk 후보들과 비슷함", "sounds like Vosk's list"],
  "near whisper": ["Whisper 후보들과 비슷함", "sounds like Whisper's list"],
  "near sure vosk": ["Vosk의 확신", "Vosk is sure"],
  "near sure whisper": ["Whisper의 확신", "Whisper is sure"],
  "near vosk, in domain": ["Vosk와 비슷함 (일정 얘기일 때)", "sounds like Vosk's list, on this subject"],
  "spelled as whisper": ["Whisper의 표기", "spelled as Whisper has it"],
  "in both": ["두 엔진이 일치", "both engines heard it"],
  "spliced": ["두 엔진의 결과를 이음", "joins both engines' words"],
  "domain wording": ["일정 대화다운 표현", "usual schedule wording"],
  "domain wording, in domain": ["일정 대화다운 표현 (일정 얘기일 때)", "usual wording, on this subject"],
  "korean wording": ["자연스러운 한국어", "natural Korean"],
  "length": ["길이", "length"],
  "slu confidence": ["뜻이 분명함", "a clear meaning"],
  "other subject": ["다른 주제", "another subject"],
  "valid values": ["올바른 날짜·시간", "valid dates and times"],
  "invalid values": ["없는 날짜·시간", "impossible dates and times"],
  "known names": ["아는 이름", "known names"],
  "unknown names": ["모르는 이름", "unknown names"],
  "listed names": ["내 달력의 낱말", "words from your calendar"],
  "listed entities": ["내 달력의 이름", "names from your calendar"],
  "repaired": ["내 낱말로 고침", "repaired to your word"],
  "repair distance": ["고친 정도", "size of the repair"],
  "P(SA|p.SA)": ["앞말 다음에 올 화행", "speech act suits the last turn", true],
  "P(CS|p.CS)": ["앞말 다음에 올 주제", "concept suits the last turn", true],
  "P(NE|p.SA,p.CS)": ["앞말 다음에 올 개체", "entities suit the last turn", true],
  "fits the state": ["대화 흐름에 맞음", "fits the dialogue's state", true],
  "has what was asked for": ["물어본 것에 답함", "has what was asked for", true],
  "mentioned entities": ["앞에서 나온 개체", "mentioned earlier", true],
  "echoes the dialogue": ["앞에서 나온 낱말", "repeats the dialogue's words", true],
  "near last attempt": ["방금 한 말과 비슷함", "sounds like the last attempt", true],
  "from last attempt": ["방금 한 말의 후보", "from the last attempt", true],
};

export let language = localStorage.getItem("language") ?? (navigator.language.startsWith("ko") ? "ko" : "en");

const pick = (pair) => pair[language === "ko" ? 0 : 1];
export const text = (name) => pick(TEXTS[name]);
export const reason = (name) => ({ label: REASONS[name] ? pick(REASONS[name]) : name, isContext: Boolean(REASONS[name]?.[2]) });

export function switchLanguage() {
  language = language === "ko" ? "en" : "ko";
  localStorage.setItem("language", language);
}
