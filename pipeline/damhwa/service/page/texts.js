// Each text in Korean, then English. The server's own errors need only the Korean.
export const TEXTS = {
  tagline: ["시스템의 말을 입력하고 말해 보세요. 문맥이 순위를 어떻게 바꾸는지 보여 드립니다.", "Type the system's line, speak, and see the ranking"],
  welcome: ["시스템의 말을 입력한 뒤, 말하거나 입력하거나 녹음 파일을 끌어다 놓으세요. 소리는 이 컴퓨터를 벗어나지 않습니다.", "Type what your system says. Then talk, type, or drop a recording here. Audio never leaves this computer."],
  placeholder: ["사용자의 말", "The user's words"],
  systemPlaceholder: ["시스템의 말", "The system's line"],
  say: ["시스템으로 말하기", "Say as the system"],
  startAgain: ["새 대화", "New conversation"],
  otherLanguage: ["English", "한국어"],
  conversation: ["대화", "Conversation"],
  talk: ["말하기", "Talk"],
  stop: ["멈추기", "Stop"],
  send: ["보내기", "Send"],
  file: ["파일", "File"],
  detail: ["이렇게 들었습니다", "How it was heard"],
  noDetail: ["말을 하면 후보 문장들과 고른 이유가 여기에 나옵니다.", "After each turn, its hypotheses and the reasons for the choice appear here."],
  before: ["인식기의 순서", "Before: the recognizer's order"],
  after: ["재정렬한 순서", "After reranking"],
  against: ["비교한 상대: {}", "Compared with {}"],
  firstChoice: ["인식기의 1순위", "the recognizer's first choice"],
  runnerUp: ["2위", "the runner-up"],
  why: ["고른 이유 (초록색은 대화 문맥)", "Why it won (green is the dialogue's part)"],
  answering: ["앞의 말", "In answer to"],
  typed: ["입력한 글이라 후보가 없습니다.", "Typed, so there are no hypotheses."],
  notUnderstood: ["한국어로 알아듣지 못했습니다.", "Not understood as Korean."],
  confidence: ["확신도", "confidence"],
  listening: ["듣고 있습니다…", "Listening…"],
  speaking: ["말하는 동안에는 듣지 않습니다.", "Speaking; the microphone is paused."],
  wasReset: ["서버가 다시 시작되었거나 오래 쉬어서 대화가 처음부터 시작됩니다. 답을 기다리던 일은 하지 않았습니다.", "The conversation was reset, as the server restarted or the page was idle. What awaited an answer was not done."],
  transcript: ["{}: 한 번에 말하기에는 길어서 받아쓰기만 했습니다.", "{} is too long to be one turn, so it was only transcribed."],
  tooLarge: ["너무 큽니다. 파일은 25MB까지 보낼 수 있습니다."],
  unusable: ["읽을 수 없습니다. 소리 파일이 아니거나, 손상되었거나, 글이 너무 깁니다."],
  tooMany: ["열려 있는 대화가 너무 많습니다. 다른 탭을 닫아 주세요."],
  unavailable: ["모델을 불러올 수 없습니다. damhwa doctor로 확인해 주세요."],
  unreadableCalendar: ["{}: 달력 파일을 읽을 수 없습니다."],
  serverError: ["서버에서 오류가 났습니다. 서버의 로그를 확인해 주세요."],
  working: ["처리 중…", "Working…"],
  streamFailed: ["서버가 마이크 소리를 받지 못했습니다. 다시 눌러 보세요.", "The server could not take the microphone's sound. Try again."],
  noSpeech: ["말소리가 없습니다.", "No speech in that recording."],
  noMicrophone: ["마이크를 쓸 수 없습니다. 연결과 브라우저 권한을 확인하세요.", "Cannot use the microphone. Check that one is plugged in and allowed."],
  noServer: ["서버에 연결할 수 없습니다. damhwa serve가 실행 중인가요?", "Cannot reach the server. Is damhwa serve running?"],
};

// Tags in plain words. A page adds its own domain's.
export const GLOSSES = {
  greeting: ["인사", "greets"],
  opening: ["말 걸기", "offers help"],
  expressive: ["감사·작별", "thanks or says goodbye"],
  confirm: ["긍정", "says yes"],
  reject: ["부정", "says no"],
  response: ["대답", "answers"],
  "ask-confirm": ["확인 질문", "asks to confirm"],
  "ask-ref": ["값 질문", "asks for a detail"],
  "ask-if": ["예·아니요 질문", "asks yes or no"],
  request: ["요청", "requests"],
  accept: ["수락", "agrees or reports done"],
  inform: ["알림", "states"],
  none: ["다른 주제", "another subject"],
  from: ["이전 값", "old"],
  to: ["새 값", "new"],
  start: ["시작", "first"],
  until: ["끝", "last"],
  before: ["미리", "ahead"],
  not: ["제외", "ruled out"],
};

// The ranker's features. The third item marks those that come from the dialogue.
const REASONS = {
  "vosk score": ["Vosk 점수", "Vosk's score"],
  "vosk first": ["Vosk의 1순위", "Vosk's first choice"],
  "whisper score": ["Whisper 점수", "Whisper's score"],
  "whisper first": ["Whisper의 1순위", "Whisper's first choice"],
  "given score": ["인식기의 점수", "the recognizer's score"],
  "given rank": ["인식기의 순위", "the recognizer's order"],
  "near vosk": ["Vosk 후보들과 비슷함", "sounds like Vosk's list"],
  "near whisper": ["Whisper 후보들과 비슷함", "sounds like Whisper's list"],
  "near sure vosk": ["Vosk의 확신", "Vosk is sure"],
  "near sure whisper": ["Whisper의 확신", "Whisper is sure"],
  "near vosk, in domain": ["Vosk와 비슷함 (이 주제일 때)", "sounds like Vosk's list, on this subject"],
  "spelled as whisper": ["Whisper의 표기", "spelled as Whisper has it"],
  "in both": ["두 엔진이 일치", "both engines heard it"],
  "spliced": ["두 엔진의 결과를 이음", "joins both engines' words"],
  "domain wording": ["이 분야다운 표현", "usual wording for the domain"],
  "domain wording, in domain": ["이 분야다운 표현 (이 주제일 때)", "usual wording, on this subject"],
  "korean wording": ["자연스러운 한국어", "natural Korean"],
  "length": ["길이", "length"],
  "slu confidence": ["뜻이 분명함", "a clear meaning"],
  "other subject": ["다른 주제", "another subject"],
  "valid values": ["올바른 날짜·시간", "valid dates and times"],
  "invalid values": ["없는 날짜·시간", "impossible dates and times"],
  "known names": ["아는 이름", "known names"],
  "unknown names": ["모르는 이름", "unknown names"],
  "listed names": ["내가 등록한 낱말", "your own words"],
  "listed entities": ["내가 등록한 이름", "your own names"],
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
export const text = (name, about) => pick(TEXTS[name]).replace("{}", () => about);
export const gloss = (tag) => (Object.hasOwn(GLOSSES, tag) ? pick(GLOSSES[tag]) : tag);
export const reason = (name) => ({ label: REASONS[name] ? pick(REASONS[name]) : name, isContext: Boolean(REASONS[name]?.[2]) });

export function switchLanguage() {
  language = language === "ko" ? "en" : "ko";
  localStorage.setItem("language", language);
}
