// Sounds play one after another. The microphone is not sent meanwhile, so that it never hears them.
import { dropWhatWasHeard, refreshStatus, status } from "/console/chat.js";
import { text } from "/console/texts.js";

const ECHO_MS = 300;
const UNLOCK_MS = 500;
const CHIME = { frequency: 880, gain: 0.2, seconds: 0.4 };

let waiting = 0;
let playing = Promise.resolve();

export const isSpeaking = () => waiting > 0;
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

function queue(sound) {
  waiting += 1;
  refreshStatus();
  playing = playing.then(sound).catch(() => {});
  playing.then(async (hasPlayed) => {
    if (hasPlayed !== false) await pause(ECHO_MS).then(dropWhatWasHeard);
    waiting -= 1;
    refreshStatus();
  });
}

// The sound may still be on its way, or turn out to be none.
export function play(sound) {
  queue(async () => {
    const blob = await sound;
    if (!blob) return false;
    const audio = new Audio(URL.createObjectURL(blob));
    await new Promise((ended) => {
      audio.onended = audio.onerror = ended;
      audio.play().catch(ended);
    });
    URL.revokeObjectURL(audio.src);
  });
}

// A browser keeps a page silent until it has been touched.
async function unlocked(context) {
  await Promise.race([context.resume(), pause(UNLOCK_MS)]);
  if (context.state === "running" || navigator.userActivation.hasBeenActive) return;
  status(text("touchForSound"), true);
  await new Promise((touched) => ["click", "keydown"].forEach((kind) => addEventListener(kind, touched, { once: true })));
  context.resume();
  status();
}

export function chime() {
  queue(async () => {
    const context = new AudioContext();
    await unlocked(context);
    const tone = new OscillatorNode(context, { frequency: CHIME.frequency });
    tone.connect(new GainNode(context, { gain: CHIME.gain })).connect(context.destination);
    tone.start();
    tone.stop(context.currentTime + CHIME.seconds);
    await Promise.race([new Promise((ended) => (tone.onended = ended)), pause(2000 * CHIME.seconds + UNLOCK_MS)]);
    context.close();
  });
}
