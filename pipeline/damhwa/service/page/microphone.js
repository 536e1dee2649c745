// The microphone, streamed to a conversation.
import { text } from "./texts.js";

const WANTED = { audio: { channelCount: 1, noiseSuppression: false, autoGainControl: false } };
const REFUSALS = [1003, 1008, 1011];

// Returns a function that sends a command. `isMuted` is asked for each block of sound.
export async function openMicrophone(conversation, { isMuted, onMessage, onClose }) {
  await conversation.call(""); // opens another conversation if this one has ended
  const stream = await navigator.mediaDevices.getUserMedia(WANTED).catch(() => Promise.reject(new Error(text("noMicrophone"))));
  const context = new AudioContext();
  await context.audioWorklet.addModule(new URL("capture.js", import.meta.url));
  const socket = new WebSocket(`ws://${location.host}${await conversation.path()}/stream?rate=${context.sampleRate}`);
  const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
  const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(message);
  capture.port.onmessage = ({ data }) => isMuted() || send(data);
  context.createMediaStreamSource(stream).connect(capture);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    return message.type === "end" ? socket.close() : onMessage(message);
  };
  socket.onclose = ({ code }) => {
    stream.getTracks().forEach((track) => track.stop());
    context.close();
    onClose(REFUSALS.includes(code));
  };
  return send;
}
