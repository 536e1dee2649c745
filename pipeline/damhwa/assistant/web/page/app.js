import { Conversation, request } from "/console/api.js";
import { guarded, noteReset, noteServerIsBack, once, sendAudio, start, stopMicrophone } from "/console/chat.js";
import { isQuestionOpen, log } from "/console/log.js";
import { language, text } from "/console/texts.js";
import { $, element } from "/console/views.js";
import { loadCalendar, showCalendar, showToday, switchUnit, turnPage } from "./agenda.js";
import { chime, isSpeaking, play } from "./sounds.js";
import "./texts.js";

const ALARM_CHECK_MS = 2000;

const own = new Conversation("own", { assistant: true }, () => current === own && noteReset());
const scratch = new Conversation("scratch", { assistant: true, scratch: true }, () => current === scratch && noteReset());
let current = sessionStorage.getItem("current") === scratch.name ? scratch : own;
let samples = [];

async function switchTo(conversation) {
  if (conversation === current) return;
  // A yes to a sample's question must never answer one about the user's own calendar.
  if (current === own && isQuestionOpen()) await own.close();
  stopMicrophone();
  current = conversation;
  sessionStorage.setItem("current", current.name);
  log({ notice: current === own ? "backToOwn" : "onScratch" });
  translate();
}

// The user's own words are for their own calendar, unless they answer a sample's question.
async function conversationForUser() {
  if (!isQuestionOpen()) await switchTo(own);
  return current;
}

async function speak(conversation) {
  if (!$("voice").checked) return;
  const response = await conversation.call("speech");
  if (response.status === 200) play(await response.blob());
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
  noteServerIsBack();
  for (const alarm of texts) log({ alarm });
  if (texts.length) {
    chime();
    await speak(own);
  }
}

async function keepCheckingAlarms() {
  await guarded(checkAlarms)();
  setTimeout(keepCheckingAlarms, ALARM_CHECK_MS);
}

start({
  conversation: conversationForUser,
  afterTurn: (reply) => Promise.all([loadCalendar(current, reply?.day), speak(current)]),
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
