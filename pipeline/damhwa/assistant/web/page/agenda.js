// A week or a month, with every entry of each day.
import { language, text } from "/console/texts.js";
import { $, element } from "/console/views.js";

let unit = localStorage.getItem("unit") ?? "month";
let today = null;
let shown = null;
let entries = [];
let source = null;
let latest = 0;

const dayOf = (iso) => new Date(`${iso.slice(0, 10)}T00:00`);
const later = (day, days) => new Date(day.getFullYear(), day.getMonth(), day.getDate() + days);
const iso = (day) => day.toLocaleDateString("sv");
const mondayOf = (day) => later(day, -((day.getDay() + 6) % 7));
const format = (moment, options) => moment.toLocaleString(language, options);

function days() {
  const first = mondayOf(unit === "week" ? shown : later(shown, 1 - shown.getDate()));
  const last = unit === "week" ? shown : new Date(shown.getFullYear(), shown.getMonth() + 1, 0);
  const count = Math.round((later(mondayOf(last), 7) - first) / 86_400_000);
  return Array.from({ length: count }, (_, at) => later(first, at));
}

function hours(entry, day) {
  if (entry.is_all_day) return text("allDay");
  const clock = (moment) => (moment.startsWith(iso(day)) ? moment.slice(11, 16) : `${format(dayOf(moment), { month: "numeric", day: "numeric" })} ${moment.slice(11, 16)}`);
  return [...new Set([entry.start, entry.end])].map(clock).join("–");
}

function entryView(entry, day) {
  const alarm = entry.is_alarm && entry.title !== text("alarm") && text("alarm");
  const notes = [entry.person, entry.place, alarm, entry.repetition?.[language], entry.leads.length && text("reminder")];
  return element("div", "entry", element("time", "", hours(entry, day)), " ", element("span", "", entry.title), " ", element("small", "", notes.filter(Boolean).join(" · ")));
}

function dayView(day) {
  const [start, end] = [day, later(day, 1)].map((each) => `${iso(each)}T00:00:00`);
  const own = entries.filter((entry) => entry.start < end && (entry.end > start || entry.start >= start));
  const heading = element("time", "", format(day, { day: "numeric", weekday: "short" }));
  const isOutside = unit === "month" && day.getMonth() !== shown.getMonth();
  const node = element("div", `day${isOutside ? " outside" : ""}${own.length ? "" : " free"}`, heading, element("div", "", ...own.map((entry) => entryView(entry, day))));
  heading.dateTime = node.dataset.day = iso(day);
  if (iso(day) === iso(today)) node.ariaCurrent = "date";
  return node;
}

export function showCalendar() {
  if (!shown) return;
  const all = days();
  const range = new Intl.DateTimeFormat(language, { dateStyle: "medium" }).formatRange(all[0], all.at(-1));
  $("period").textContent = unit === "week" ? range : format(shown, { year: "numeric", month: "long" });
  $("unit").textContent = text(unit === "week" ? "month" : "week");
  $("entries").className = unit;
  $("entries").replaceChildren(...all.map(dayView));
}

// `day` is one to bring into view.
export async function loadCalendar(conversation = source, day = null) {
  const mine = ++latest;
  source = conversation;
  today = dayOf(await conversation.json("today"));
  shown = day ? dayOf(day) : (shown ?? today);
  const all = days();
  const found = await conversation.json(`calendar?start=${iso(all[0])}&days=${all.length}`);
  if (mine !== latest) return;
  entries = found;
  showCalendar();
  const cell = $("entries").querySelector(`[data-day="${day}"]`);
  if (cell) $("entries").scrollTop = cell.offsetTop;
}

export function turnPage(step) {
  if (!shown) return loadCalendar();
  shown = unit === "week" ? later(shown, 7 * step) : new Date(shown.getFullYear(), shown.getMonth() + step, 1);
  return loadCalendar();
}

export const showToday = () => loadCalendar(source, today && iso(today));

export function switchUnit() {
  unit = unit === "week" ? "month" : "week";
  localStorage.setItem("unit", unit);
  return loadCalendar();
}
