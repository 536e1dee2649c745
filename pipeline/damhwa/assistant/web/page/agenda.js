import { language, text } from "/console/texts.js";
import { element } from "/console/views.js";

export function agenda(entries) {
  if (!entries.length) return [element("p", "empty", text("noEntries"))];
  return entries.map((entry) => {
    const start = new Date(entry.start);
    const notes = [entry.person, entry.place, entry.is_alarm && entry.title !== text("alarm") && text("alarm"), entry.rule && text("repeats")].filter(Boolean);
    return element(
      "div",
      "entry",
      element("time", "", start.toLocaleDateString(language, { month: "short", day: "numeric", weekday: "short" })),
      element("time", "", entry.is_all_day ? text("allDay") : start.toLocaleTimeString(language, { timeStyle: "short" })),
      element("span", "", entry.title, " ", element("small", "", notes.join(" · "))),
    );
  });
}
