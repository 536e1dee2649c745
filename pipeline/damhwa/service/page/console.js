import { Conversation } from "./api.js";
import { noteReset, onWords, once, start, status, stopMicrophone } from "./chat.js";
import { clearLog, log } from "./log.js";
import { $ } from "./views.js";

const conversation = new Conversation("console", { assistant: false }, noteReset);

start({ conversation: () => conversation });
onWords($("prompter"), $("prompt"), async (words) => {
  log({ reply: await conversation.post("system", { text: words }) });
  status();
});
$("again").onclick = once(async () => {
  stopMicrophone();
  clearLog();
  await conversation.close();
});
