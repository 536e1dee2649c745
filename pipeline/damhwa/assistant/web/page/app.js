import { $, addTurn, call, dropWhatWasHeard, guarded, request, sendAudio, start } from "/console/chat.js";
import { language, text } from "/console/texts.js";
import { element } from "/console/views.js";
import { agenda } from "./agenda.js";
import "./texts.js";

const ALARM_CHECK_MS = 2000;
const ECHO_MS = 300;
const MOST_ENTRIES = 100;

let speaking = 0;
let playing = Promise.resolve();
let entries = [];
let samples = [];

// Sounds play one after another, and the microphone is not sent meanwhile, so that it never hears them.
function play(sound) {
  speaking += 1;
  playing = playing.then(async () => {
    const audio = new Audio(URL.createObjectURL(sound));
    await new Promise((ended) => {
      audio.onended = audio.onerror = ended;
      audio.play().catch(ended);
    });
    URL.revokeObjectURL(audio.src);
    setTimeout(() => {
      speaking -= 1;
      dropWhatWasHeard();
    }, ECHO_MS);
  });
}

async function speak() {
  if (!$("voice").checked) return;
  const response = await call("speech");
  if (response.status === 200) play(await response.blob());
}

function chime() {
  const context = new AudioContext();
  const tone = new OscillatorNode(context, { frequency: 880 });
  tone.connect(new GainNode(context, { gain: 0.2 })).connect(context.destination);
  tone.onended = () => context.close();
  tone.start();
  tone.stop(context.currentTime + 0.4);
}

async function refreshCalendar() {
  entries = (await (await call("calendar?days=366")).json()).slice(0, MOST_ENTRIES);
  $("entries").replaceChildren(...agenda(entries));
}

function sampleButton(sample) {
  const button = element("button", "quiet", `▶ ${language === "ko" ? sample.text : sample.english}`);
  button.onclick = guarded(async () => {
    const sound = await (await request(`samples/${sample.audio}`)).blob();
    play(sound);
    await sendAudio(sound, language === "ko" ? null : sample.english);
  });
  return button;
}

function translate() {
  $("samples").replaceChildren(...samples.map(sampleButton));
  $("entries").replaceChildren(...agenda(entries));
}

async function checkAlarms() {
  const texts = await (await call("alarms", { method: "POST" })).json();
  for (const words of texts) addTurn(element("p", "turn alarm", element("small", "", text("alarm")), words));
  if (texts.length) {
    chime();
    await speak();
  }
}

start({
  assistant: true,
  afterTurn: () => Promise.all([refreshCalendar(), speak()]),
  isSpeaking: () => speaking > 0,
  translate,
});
addEventListener("focus", guarded(refreshCalendar));
setInterval(guarded(checkAlarms), ALARM_CHECK_MS);
guarded(async () => {
  const rows = (await (await request("samples/turns.jsonl")).text()).trim().split("\n").map((line) => JSON.parse(line));
  samples = rows.filter((row) => row.audio);
  await refreshCalendar();
  translate();
})();
