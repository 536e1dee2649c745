// Everything here builds nodes from strings, never from markup, so that users' text stays text.
import { gloss, reason, text } from "./texts.js";

const LISTED = 6;
const REASONS_SHOWN = 6;

export const $ = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child != null && child !== false));
  return node;
}

function marked(entity, words = entity.text) {
  const node = element("mark", "", words);
  node.dataset.type = entity.type;
  node.title = gloss(entity.type);
  return node;
}

export function highlighted({ text: words, entities = [] }) {
  const letters = [...words];
  const node = element("span");
  let done = 0;
  for (const entity of entities.filter(({ start }) => start != null)) {
    node.append(letters.slice(done, entity.start).join(""), marked(entity));
    done = entity.end;
  }
  node.append(letters.slice(done).join(""));
  node.lang = "ko";
  return node;
}

function list(title, hypotheses, winner) {
  const items = hypotheses.map((each, at) => {
    const item = element("li", each.was === winner ? "winner" : "", highlighted(each), " ", element("small", "", each.engine ?? ""));
    item.value = each.rank ?? at + 1;
    return item;
  });
  return element("div", "", element("h3", "", title), element("ol", "", ...items));
}

function lists({ hypotheses }) {
  const winner = hypotheses[0].was;
  const byEngine = Object.values(Object.groupBy(hypotheses.filter(({ score, suggested }) => score != null && !suggested), ({ engine }) => engine));
  const before = byEngine
    .flatMap((own) => own.toSorted((a, b) => b.score - a.score).map((each, at) => ({ ...each, rank: at + 1 })))
    .filter(({ rank, was }) => rank <= LISTED / byEngine.length || was === winner);
  const after = hypotheses.filter((each, at) => each.was !== hypotheses[at - 1]?.was).slice(0, LISTED);
  return element("div", "lists", list(text("before"), before, winner), list(text("after"), after, winner));
}

function reasons(shares) {
  const largest = Object.entries(shares).toSorted((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, REASONS_SHOWN);
  return largest.map(([name, share]) => {
    const { label, isContext } = reason(name);
    const bar = element("i");
    bar.style.width = `${(100 * Math.abs(share)) / Math.abs(largest[0][1])}%`;
    const kind = `reason${isContext ? " context" : ""}${share < 0 ? " against" : ""}`;
    return element("div", kind, element("span", "", label), bar, element("span", "", `${share > 0 ? "+" : ""}${share.toFixed(1)}`));
  });
}

// The reasons compare the winner with the first choice or, if that won, with the runner-up.
function rival({ hypotheses }) {
  const hasFirstWon = hypotheses[0].was === 1;
  const found = hypotheses.find(({ was }) => (hasFirstWon ? was !== 1 : was === 1));
  return found && element("p", "note rival", text("against", text(hasFirstWon ? "runnerUp" : "firstChoice")), ": ", highlighted(found));
}

const tagView = (tag) => element("span", "", element("code", "", tag), gloss(tag) !== tag && ` ${gloss(tag)}`);

export function explanation(heard, prompt) {
  const values = (heard.entities ?? []).map((entity) => marked(entity, `${[entity.type, entity.role].filter(Boolean).map(gloss).join(", ")}: ${[entity.value ?? entity.text, ...(entity.alternatives ?? [])].join(" / ")}`));
  const facts = [heard.engine, `${text("confidence")} ${Math.round(100 * heard.confidence)}%`, prompt && `${text("answering")}: ${prompt}`];
  const tags = (heard.parts ?? [heard]).flatMap((part) => [part.speech_act, part.concept]).filter(Boolean).map(tagView);
  const why = reasons(heard.reasons ?? {});
  return [
    element("p", "heard", highlighted(heard)),
    element("div", "tags", ...tags, ...values),
    element("p", "note", facts.filter(Boolean).join(" · ")),
    heard.reasons ? lists(heard) : element("p", "note", text(heard.speech_act ? "typed" : "notUnderstood")),
    ...(why.length ? [element("h3", "", text("why")), rival(heard), ...why] : []),
  ].filter(Boolean);
}
