// What has been said, on the page and in the tab's storage, so that a reload shows it again.
import { gloss, language, text } from "./texts.js";
import { $, element, explanation, highlighted } from "./views.js";

const MOST_ITEMS = 200;
const STORAGE = `log ${location.pathname}`;

let items = JSON.parse(sessionStorage.getItem(STORAGE) ?? "[]");
let explained = items.findLast((item) => item.heard);

const inEnglish = (words) => language === "en" && words && element("span", "english", words);

function explain(item, bubble) {
  explained = item;
  $("turns").querySelector("[aria-current]")?.removeAttribute("aria-current");
  bubble.ariaCurrent = "true";
  const prompt = item.prompt && [item.prompt.text, language === "en" && item.prompt.english].filter(Boolean).join(" ");
  $("explanation").replaceChildren(...explanation(item.heard, prompt));
}

function view(item) {
  if (item.notice) return element("p", "notice", text(item.notice, item.about));
  if (item.transcript) return element("div", "", element("p", "notice", text("transcript", item.about)), ...item.transcript.map((words) => element("p", "turn", highlighted({ text: words }))));
  if (item.alarm) return element("p", "turn alarm", element("small", "", text("alarm")), item.alarm);
  if (item.reply) {
    const tags = [item.reply.speech_act, item.reply.concept].filter(Boolean).map(item.reply.english ? gloss : String).join(" · ");
    return element("p", "turn system", highlighted({ text: item.reply.text }), inEnglish(item.reply.english), element("small", "", tags));
  }
  const bubble = element("button", "turn user", highlighted(item.heard), inEnglish(item.english));
  bubble.onclick = () => explain(item, bubble);
  if (item === explained) explain(item, bubble);
  return bubble;
}

function save() {
  for (let kept = items; ; kept = kept.slice(Math.ceil(kept.length / 2))) {
    try {
      return sessionStorage.setItem(STORAGE, JSON.stringify(kept));
    } catch (error) {
      if (!kept.length) throw error; // else the storage is full, and the older half goes
    }
  }
}

export function showLog() {
  $("turns").replaceChildren(...(items.length ? items.map(view) : [element("p", "empty", text("welcome"))]));
  $("turns").scrollTop = $("turns").scrollHeight;
  if (!explained) $("explanation").replaceChildren(element("p", "empty", text("noDetail")));
}

// An item has one of `heard`, `reply`, `alarm`, `transcript` and `notice`.
export function log(item) {
  if (item.heard) {
    item.prompt = items.at(-1)?.reply;
    explained = item;
  }
  items = [...items, item].slice(-MOST_ITEMS);
  $("turns").querySelector(".empty")?.remove();
  $("turns").append(view(item));
  if ($("turns").children.length > MOST_ITEMS) $("turns").firstChild.remove();
  $("turns").scrollTop = $("turns").scrollHeight;
  save();
}

export function clearLog() {
  items = [];
  explained = undefined;
  save();
  showLog();
}
