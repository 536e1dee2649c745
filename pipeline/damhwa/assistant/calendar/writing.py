"""An entry's words and times, as lines of a VEVENT. Its other lines stay as they are."""

import uuid
from datetime import UTC, datetime, timedelta

from damhwa.assistant.calendar.entry import Entry
from damhwa.assistant.calendar.event import ALARM_MARK, Event, lead_of
from damhwa.assistant.calendar.lines import Component, ContentLine
from damhwa.assistant.calendar.rules import parts_of, written
from damhwa.assistant.calendar.stamps import Frame, Zones, written_length

_OUTLOOK_S_ALL_DAY = "X-MICROSOFT-CDO-ALLDAYEVENT"
_BLANK = Entry(datetime.min, datetime.min)


def new_uid() -> str:
    return f"{uuid.uuid4()}@damhwa"


def _with_text(component: Component, name: str, text: str) -> Component:
    return component.with_lines(name, *([ContentLine.of_text(name, text)] if text else []))


def stamped(component: Component, uid: str, sequence: int) -> Component:
    """Other programs take a change only if its SEQUENCE is higher."""
    now = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    for name, value in (("DTSTAMP", now), ("LAST-MODIFIED", now), ("SEQUENCE", sequence)):
        component = component.with_lines(name, ContentLine.of(name, value))
    return component if component.text("UID") == uid else _with_text(component, "UID", uid)


def _alarm(title: str, lead: timedelta) -> Component:
    trigger = ContentLine.of("TRIGGER", written_length(-lead))
    return Component.of(
        "VALARM", [ContentLine.of("ACTION", "DISPLAY"), ContentLine.of_text("DESCRIPTION", title), trigger]
    )


def with_words(component: Component, old: Entry, new: Entry, event: Event | None = None) -> Component:
    """The words and reminders in which the two differ."""
    if (old.title, old.person) != (new.title, new.person):
        component = _with_text(component, "SUMMARY", f"{new.title} ({new.person})" if new.person else new.title)
    if old.person != new.person:
        component = _with_text(component, "CONTACT", new.person)
    if old.place != new.place:
        component = _with_text(component, "LOCATION", new.place)
    for alarm in event.alarms if event else ():
        if lead_of(alarm) in set(old.leads) - set(new.leads):
            component = component.without(alarm)
    for lead in sorted(set(new.leads) - set(old.leads)):
        component = component.adding(_alarm(new.title, lead))
    return component


def with_times(component: Component, frame: Frame, start: datetime, end: datetime) -> Component:
    component = component.with_lines("DTSTART", frame.line("DTSTART", start))
    if component.lines("DURATION") and not component.lines("DTEND") and not frame.is_date:
        return component.with_lines("DURATION", ContentLine.of("DURATION", written_length(end - start)))
    return component.with_lines("DURATION").with_lines("DTEND", *([frame.line("DTEND", end)] if end > start else []))


def with_local_times(component: Component, own: Frame, zones: Zones, entry: Entry) -> Component:
    """For one occurrence. It keeps its own zone, but never leans on X-WR-TIMEZONE, which few programs know."""
    frame = own.in_utc if own.form == "floating" and zones.default else own
    if own.is_date != entry.is_all_day:
        frame = zones.days if entry.is_all_day else zones.here
    if (component.text(_OUTLOOK_S_ALL_DAY).upper() == "TRUE") != entry.is_all_day:
        component = component.with_lines(_OUTLOOK_S_ALL_DAY)
    start, end = (frame.from_local(moment, zones.local) for moment in (entry.start, entry.end))
    if (frame.local(start, zones.local), frame.local(end, zones.local)) != (entry.start, entry.end) or start.fold:
        frame = Frame(UTC, "utc")  # an hour that its own zone has twice
        start, end = (frame.from_local(moment, zones.local) for moment in (entry.start, entry.end))
    return with_times(component, frame, start, end)


def rule_line(parts: dict[str, str], last: datetime | None, frame: Frame, zones: Zones) -> ContentLine:
    """`last` is its UNTIL, which RFC 5545 wants in UTC wherever the start has a zone."""
    until = {"UNTIL": (frame.in_utc if zones.is_pinned(frame) else frame).value(last)} if last else {}
    return ContentLine.of("RRULE", written(parts | until))


def new_event(entry: Entry, zones: Zones) -> Component:
    frame = zones.days if entry.is_all_day else zones.here
    component = with_times(stamped(Component.of("VEVENT"), new_uid(), 1), frame, entry.start, entry.end)
    if parts := parts_of(entry.rule):
        last = datetime.combine(zones.stamp(parts["UNTIL"]).wall, entry.start.time()) if "UNTIL" in parts else None
        component = component.adding(rule_line(parts, last, frame, zones))
    component = with_words(component, _BLANK, entry)
    if entry.is_alarm:
        for part in (
            ContentLine.of(ALARM_MARK, "TRUE"),
            ContentLine.of("TRANSP", "TRANSPARENT"),
            _alarm(entry.title, timedelta()),
        ):
            component = component.adding(part)
    return component
