// A conversation on a page: typing, files and the microphone go in, and each turn comes back with its explanation.
import { request } from "./api.js";
import { log, showLog } from "./log.js";
import { openMicrophone } from "./microphone.js";
import { language, switchLanguage, text } from "./texts.js";
import { $ } from "./views.js";

let page = null;
let commandMicrophone = null;
let isOffline = false;

export function status(words, isError = false) {
  const idle = commandMicrophone ? text(page.isSpeaking?.() ? "speaking" : "listening") : "";
  $("status").textContent = words ?? idle;
  $("status").className = isError ? "error" : "";
  isOffline = false;
}

export const refreshStatus = () => $("status").className === "error" || status();
// Returns whether an error about the server or its calendar was on show.
export function noteServerIsBack() {
  if (!isOffline) return false;
  status();
  return true;
}

function fail(error) {
  status(error.message, true);
  isOffline = Boolean(error.isOffline) || error.status === 503;
}

export const guarded = (action) => (...given) => Promise.resolve().then(() => action(...given)).catch(fail);

// A second click, while the first is under way or straight after it, does nothing.
export function once(action) {
  let isBusy = false;
  return (event) => {
    event.preventDefault();
    if (isBusy || event.detail > 1) return;
    isBusy = true;
    guarded(action)().finally(() => (isBusy = false));
  };
}

export const dropWhatWasHeard = () => commandMicrophone?.("reset");
export const stopMicrophone = () => commandMicrophone?.("end");

export function noteReset() {
  log({ notice: "wasReset" });
  status();
}

async function show({ heard, reply }, english) {
  if (heard.status === "no-speech") return status();
  log({ heard, english });
  if (reply) log({ reply });
  status();
  await page.afterTurn?.(reply);
}

export async function sendAudio(conversation, sound, english) {
  status(text("working"));
  const answer = await conversation.json("audio", { method: "POST", body: sound });
  if (answer.heard.status === "no-speech") throw new Error(text("noSpeech"));
  await show(answer, english);
}

// What is too long to be one turn is only written down: nobody should be held to a command in a lecture.
async function sendFile(file) {
  try {
    await sendAudio(await page.conversation(), file);
  } catch (error) {
    if (error.status !== 422) throw error;
    const results = await (await request("/api/transcribe", { method: "POST", body: file })).json();
    log({ transcript: results.map((result) => result.text).filter(Boolean), about: file.name });
    status();
  }
}

async function sendFiles(files) {
  const failures = [];
  for (const file of files) await sendFile(file).catch((error) => failures.push(`${file.name}: ${error.message}`));
  if (failures.length) status(failures.join("\n"), true);
}

function showMicrophone() {
  $("microphone").ariaPressed = String(Boolean(commandMicrophone));
  $("microphone").textContent = text(commandMicrophone ? "stop" : "talk");
}

async function toggleMicrophone() {
  if (commandMicrophone) return stopMicrophone();
  commandMicrophone = await openMicrophone(await page.conversation(), {
    isMuted: () => page.isSpeaking?.(),
    onMessage: guarded((message) => (message.type === "partial" ? page.isSpeaking?.() || status(`${message.text} …`) : show(message))),
    onClose(hasFailed) {
      commandMicrophone = null;
      showMicrophone();
      hasFailed ? status(text("streamFailed"), true) : refreshStatus();
    },
  });
  showMicrophone();
  status();
}

function translate() {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = text(node.dataset.text);
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = node.ariaLabel = text(node.dataset.hint);
  for (const node of document.querySelectorAll("[data-label]")) node.ariaLabel = text(node.dataset.label);
  showLog();
  showMicrophone();
  status();
  page.translate?.();
}

// `send` gets a form's words. They leave the box at once, and come back if they were not taken.
export function onWords(form, input, send) {
  let sending = Promise.resolve();
  form.onsubmit = (event) => {
    event.preventDefault();
    const words = input.value.trim();
    if (!words) return;
    input.value = "";
    sending = sending.then(() => send(words)).catch((error) => {
      input.value ||= words;
      fail(error);
    });
  };
}

// `given` has `conversation`, which gives the one that takes the user's next turn. It may have afterTurn, isSpeaking and translate.
export function start(given) {
  page = given;
  translate();
  $("language").onclick = () => {
    switchLanguage();
    translate();
  };
  $("microphone").onclick = once(toggleMicrophone);
  onWords($("composer"), $("words"), async (words) => {
    const answer = await (await page.conversation()).post("text", { text: words });
    guarded(show)(answer);
  });
  $("choose").onclick = () => $("file").click();
  $("file").onchange = guarded(() => {
    const files = [...$("file").files];
    $("file").value = "";
    return sendFiles(files);
  });
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  };
  document.ondragleave = () => document.body.classList.remove("dropping");
  document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    guarded(sendFiles)([...event.dataTransfer.files]);
  };
}
