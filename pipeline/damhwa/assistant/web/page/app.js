import { language, switchLanguage, text } from "./texts.js";
import { agenda, element, explanation, highlighted } from "./views.js";

const ALARM_CHECK_MS = 2000;
const ECHO_MS = 300;
const MOST_TURNS = 200;
const MOST_ENTRIES = 100;
const $ = (id) => document.getElementById(id);

let conversation = null;
let microphone = null;
let speaking = 0;
let playing = Promise.resolve();
let lastReply = null;
let explained = null;
let entries = [];
let samples = [];

function status(words, isError = false) {
  $("status").textContent = words ?? (microphone ? text("listening") : "");
  $("status").className = isError ? "error" : "";
}

async function request(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Error(text("noServer"))));
  if (response.ok) return response;
  throw Object.assign(new Error((await response.json()).detail), { status: response.status });
}

function opened() {
  conversation ??= request("api/conversations", { method: "POST" })
    .then(async (response) => `api/conversations/${(await response.json()).id}`)
    .catch((error) => {
      conversation = null;
      throw error;
    });
  return conversation;
}

// A conversation ends when the server restarts or the page sleeps for long; then a new one begins.
async function call(path, options, mayRetry = true) {
  try {
    return await request(`${await opened()}/${path}`, options);
  } catch (error) {
    if (error.status !== 404 || !mayRetry) throw error;
    conversation = null;
    return call(path, options, false);
  }
}

const guarded = (action) => (...given) => Promise.resolve(action(...given)).catch((error) => status(error.message, true));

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
      microphone?.send("reset");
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

function addTurn(node) {
  $("turns").querySelector(".empty")?.remove();
  $("turns").append(node);
  if ($("turns").children.length > MOST_TURNS) $("turns").firstChild.remove();
  $("turns").scrollTop = $("turns").scrollHeight;
}

async function refreshCalendar() {
  entries = (await (await call("calendar?days=366")).json()).slice(0, MOST_ENTRIES);
  $("entries").replaceChildren(...agenda(entries));
}

async function show({ heard, reply }, translation) {
  if (!reply) return status(microphone ? null : text("noSpeech"));
  const prompt = lastReply;
  const bubble = element("button", "turn user", highlighted(heard), translation && element("small", "", translation));
  bubble.onclick = () => {
    $("turns").querySelector("[aria-current]")?.removeAttribute("aria-current");
    bubble.ariaCurrent = "true";
    explained = [heard, prompt];
    $("explanation").replaceChildren(...explanation(...explained));
  };
  addTurn(bubble);
  bubble.click();
  lastReply = reply.text;
  addTurn(element("p", "turn system", highlighted({ text: reply.text }), element("small", "", `${reply.speech_act} · ${reply.concept}`)));
  status();
  await Promise.all([refreshCalendar(), speak()]);
}

async function sendAudio(sound, translation) {
  status(text("working"));
  await show(await (await call("audio", { method: "POST", body: sound })).json(), translation);
}

function showMicrophone() {
  $("microphone").ariaPressed = String(Boolean(microphone));
  $("microphone").textContent = text(microphone ? "stop" : "talk");
}

async function startMicrophone() {
  await refreshCalendar(); // also makes sure that the conversation is still open
  const wanted = { audio: { channelCount: 1, noiseSuppression: false, autoGainControl: false } };
  const stream = await navigator.mediaDevices.getUserMedia(wanted).catch(() => Promise.reject(new Error(text("noMicrophone"))));
  const context = new AudioContext();
  await context.audioWorklet.addModule("capture.js");
  const socket = new WebSocket(`ws://${location.host}/${await opened()}/stream?rate=${context.sampleRate}`);
  const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
  const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(message);
  capture.port.onmessage = ({ data }) => speaking || send(data);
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
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = text(node.dataset.text);
  $("words").placeholder = $("words").ariaLabel = text("placeholder");
  $("samples").replaceChildren(...samples.map(sampleButton));
  $("entries").replaceChildren(...agenda(entries));
  if (explained) $("explanation").replaceChildren(...explanation(...explained));
  showMicrophone();
}

async function checkAlarms() {
  const texts = await (await call("alarms", { method: "POST" })).json();
  for (const words of texts) addTurn(element("p", "turn alarm", element("small", "", text("alarm")), words));
  if (texts.length) {
    chime();
    await speak();
  }
}

$("language").onclick = () => {
  switchLanguage();
  translate();
};
$("microphone").onclick = guarded(async () => {
  if (microphone) return microphone.send("end");
  $("microphone").disabled = true;
  await startMicrophone().finally(() => ($("microphone").disabled = false));
});
$("composer").onsubmit = guarded(async (event) => {
  event.preventDefault();
  const words = $("words").value.trim();
  if (!words) return;
  const answer = await (await call("text", { method: "POST", body: JSON.stringify({ text: words }) })).json();
  $("words").value = "";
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
addEventListener("focus", guarded(refreshCalendar));

translate();
setInterval(guarded(checkAlarms), ALARM_CHECK_MS);
guarded(async () => {
  const rows = (await (await request("samples/turns.jsonl")).text()).trim().split("\n").map((line) => JSON.parse(line));
  samples = rows.filter((row) => row.audio);
  await refreshCalendar();
  translate();
})();
