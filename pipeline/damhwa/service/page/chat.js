// A conversation on a page: typing, files and the microphone go in, and each turn comes back with its explanation.
import { language, switchLanguage, text } from "./texts.js";
import { element, explanation, highlighted } from "./views.js";

const MOST_TURNS = 200;
export const $ = (id) => document.getElementById(id);

let page = null;
let conversation = null;
let microphone = null;
let lastSystemWords = null;
let explained = null;

export function status(words, isError = false) {
  $("status").textContent = words ?? (microphone ? text("listening") : "");
  $("status").className = isError ? "error" : "";
}

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Error(text("noServer"))));
  if (response.ok) return response;
  throw Object.assign(new Error((await response.json()).detail), { status: response.status });
}

function opened() {
  conversation ??= request("/api/conversations", { method: "POST", body: JSON.stringify({ assistant: page.assistant }) })
    .then(async (response) => `/api/conversations/${(await response.json()).id}`)
    .catch((error) => {
      conversation = null;
      throw error;
    });
  return conversation;
}

// A conversation ends when the server restarts or the page sleeps for long; then a new one begins.
export async function call(path, options, mayRetry = true) {
  try {
    return await request([await opened(), path].filter(Boolean).join("/"), options);
  } catch (error) {
    if (error.status !== 404 || !mayRetry) throw error;
    conversation = null;
    return call(path, options, false);
  }
}

export const guarded = (action) => (...given) => Promise.resolve(action(...given)).catch((error) => status(error.message, true));

export const post = async (path, fields) => (await call(path, { method: "POST", body: JSON.stringify(fields) })).json();
export const dropWhatWasHeard = () => microphone?.send("reset");

export function addTurn(node) {
  $("turns").querySelector(".empty")?.remove();
  $("turns").append(node);
  if ($("turns").children.length > MOST_TURNS) $("turns").firstChild.remove();
  $("turns").scrollTop = $("turns").scrollHeight;
}

export function addSystemTurn(turn) {
  lastSystemWords = turn.text;
  const tags = [turn.speech_act, turn.concept].filter(Boolean).join(" · ");
  addTurn(element("p", "turn system", highlighted({ text: turn.text }), element("small", "", tags)));
}

async function show({ heard, reply }, translation) {
  if (heard.status === "no-speech") return status(microphone ? null : text("noSpeech"));
  const prompt = lastSystemWords;
  const bubble = element("button", "turn user", highlighted(heard), translation && element("small", "", translation));
  bubble.onclick = () => {
    $("turns").querySelector("[aria-current]")?.removeAttribute("aria-current");
    bubble.ariaCurrent = "true";
    explained = [heard, prompt];
    $("explanation").replaceChildren(...explanation(...explained));
  };
  addTurn(bubble);
  bubble.click();
  lastSystemWords = null;
  if (reply) addSystemTurn(reply);
  status();
  await page.afterTurn?.();
}

export async function sendAudio(sound, translation) {
  status(text("working"));
  await show(await (await call("audio", { method: "POST", body: sound })).json(), translation);
}

function showMicrophone() {
  $("microphone").ariaPressed = String(Boolean(microphone));
  $("microphone").textContent = text(microphone ? "stop" : "talk");
}

async function startMicrophone() {
  await call(""); // opens another conversation if this one has ended
  const wanted = { audio: { channelCount: 1, noiseSuppression: false, autoGainControl: false } };
  const stream = await navigator.mediaDevices.getUserMedia(wanted).catch(() => Promise.reject(new Error(text("noMicrophone"))));
  const context = new AudioContext();
  await context.audioWorklet.addModule(new URL("capture.js", import.meta.url));
  const socket = new WebSocket(`ws://${location.host}${await opened()}/stream?rate=${context.sampleRate}`);
  const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
  const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(message);
  capture.port.onmessage = ({ data }) => page.isSpeaking?.() || send(data);
  context.createMediaStreamSource(stream).connect(capture);
  socket.onmessage = guarded(({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "partial") return status(`${message.text} …`);
    return message.type === "turn" ? show(message) : socket.close();
  });
  socket.onclose = () => {
    stream.getTracks().forEach((track) => track.stop());
    context.close();
    microphone = null;
    showMicrophone();
    status();
  };
  microphone = { send };
  showMicrophone();
  status();
}

function translate() {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = text(node.dataset.text);
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = node.ariaLabel = text(node.dataset.hint);
  if (explained) $("explanation").replaceChildren(...explanation(...explained));
  showMicrophone();
  page.translate?.();
}

// `send` gets a form's words. They are cleared only once they have been taken.
export function onWords(form, input, send) {
  form.onsubmit = guarded(async (event) => {
    event.preventDefault();
    const words = input.value.trim();
    if (!words) return;
    await send(words, () => (input.value = ""));
  });
}

// `given` says whether the assistant replies, and may have afterTurn, isSpeaking and translate.
export function start(given) {
  page = given;
  translate();
  $("language").onclick = () => {
    switchLanguage();
    translate();
  };
  $("microphone").onclick = guarded(async () => {
    if (microphone) return microphone.send("end");
    $("microphone").disabled = true;
    await startMicrophone().finally(() => ($("microphone").disabled = false));
  });
  onWords($("composer"), $("words"), async (words, clear) => {
    const answer = await post("text", { text: words });
    clear();
    await show(answer);
  });
  $("choose").onclick = () => $("file").click();
  $("file").onchange = guarded(() => sendAudio($("file").files[0]).finally(() => ($("file").value = "")));
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  };
  document.ondragleave = () => document.body.classList.remove("dropping");
  document.ondrop = guarded(async (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    for (const file of [...event.dataTransfer.files]) await sendAudio(file);
  });
  addEventListener("pagehide", () => conversation?.then((path) => fetch(path, { method: "DELETE", keepalive: true })));
}
