import { $, addSystemTurn, onWords, post, start, status } from "./chat.js";

start({ assistant: false });
onWords($("prompter"), $("prompt"), async (words, clear) => {
  addSystemTurn(await post("system", { text: words }));
  clear();
  status();
});
$("again").onclick = () => location.reload();
