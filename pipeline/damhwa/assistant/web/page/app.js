import { Conversation, request } from "/console/api.js";
import { guarded, noteReset, noteServerIsBack, once, sendAudio, start, stopMicrophone } from "/console/chat.js";
import { log } from "/console/log.js";
import { language, text } from "/console/texts.js";
import { $, element } from "/console/views.js";
import { loadCalendar, showCalendar, showToday, switchUnit, turnPage } from "./agenda.js";
import { chime, isSpeaking, play } from "./sounds.js";
import "./texts.js";

const ALARM_CHECK_MS = 2000;

const own = new Conversation("own", { assistant: true }, noteReset);
const scratch = new Conversation("scratch", { assistant: true, scratch: true }, () => {});
let current = sessionStorage.getItem("current") === scratch.name ? scratch : own;
let samples = [];

// Only samples are ever sent to the scratch calendar, so nothing that the user asks for is lost there.
async function switchTo(conversation) {
  if (conversation === current) return current;
  // A yes to a sample's question must never answer one about the user's own calendar.
  if (current === own) await own.close();
  stopMicrophone();
  current = conversation;
  sessionStorage.setItem("current", current.name);
  log({ notice: current === own ? "backToOwn" : "onScratch" });
  translate();
  return current;
}

function speak(conversation) {
  if ($("voice").checked) play(conversation.call("speech").then((response) => (response.status === 200 ? response.blob() : null)));
}

async function playSample(sample) {
  const isStarting = current !== scratch || sample === samples[0];
  await switchTo(scratch);
  if (isStarting) await scratch.close();
  const sound = await (await request(`samples/${sample.audio}`)).blob();
  play(sound);
  await sendAudio(scratch, sound, sample.english);
}

function showSamples() {
  const buttons = samples.map((sample) => Object.assign(element("button", "quiet"), { onclick: once(() => playSample(sample)) }));
  $("samples").replaceChildren(...buttons);
}

function translate() {
  samples.forEach((sample, at) => ($("samples").children[at].textContent = `▶ ${language === "ko" ? sample.text : sample.english}`));
  $("whose").textContent = text(current === own ? "calendar" : "scratchCalendar");
  $("back").hidden = current === own;
  showCalendar();
}

async function checkAlarms() {
  const texts = await own.json(`alarms?language=${language}`, { method: "POST" });
  for (const alarm of texts) log({ alarm });
  if (texts.length) {
    chime();
    speak(own);
  }
  if (noteServerIsBack()) await loadCalendar(current);
}

async function keepCheckingAlarms() {
  await guarded(checkAlarms)();
  setTimeout(keepCheckingAlarms, ALARM_CHECK_MS);
}

start({
  conversation: () => switchTo(own),
  afterTurn: (reply) => {
    speak(current);
    return loadCalendar(current, reply?.day);
  },
  isSpeaking,
  translate,
});
$("earlier").onclick = guarded(() => turnPage(-1));
$("later").onclick = guarded(() => turnPage(1));
$("today").onclick = guarded(showToday);
$("unit").onclick = guarded(switchUnit);
$("back").onclick = guarded(() => switchTo(own).then(() => loadCalendar(own)));
addEventListener("focus", guarded(() => loadCalendar(current)));
guarded(async () => {
  const rows = (await (await request("samples/turns.jsonl")).text()).trim().split("\n").map((line) => JSON.parse(line));
  samples = rows.filter((row) => row.audio);
  showSamples();
  translate();
  await loadCalendar(current);
})();
keepCheckingAlarms();
