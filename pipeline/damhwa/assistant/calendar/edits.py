"""Adding, changing and removing entries, as edits to their VEVENTs. What we do not know of an event stays."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

from icalendar import Alarm, Event, vRecur

from damhwa.assistant.calendar.agenda import ALARM_MARK, Agenda, Entry, as_list
from damhwa.assistant.calendar.file import Edit, serialize

Edits = dict[str, Edit]
_SERIES_ONLY = ("RRULE", "RDATE", "EXDATE", "EXRULE")


def _set(event: Event, name: str, value: object) -> None:
    event.pop(name, None)
    if value:
        event.add(name, value)


def _stamp(event: Event) -> None:
    for name in ("DTSTAMP", "LAST-MODIFIED"):
        _set(event, name, datetime.now(UTC).replace(microsecond=0))
    _set(event, "SEQUENCE", int(event.get("SEQUENCE", 0)) + 1)


def _write_words(event: Event, old: Entry | None, new: Entry) -> None:
    if not old or (old.title, old.person) != (new.title, new.person):
        _set(event, "SUMMARY", f"{new.title} ({new.person})" if new.person else new.title)
        _set(event, "CONTACT", new.person)
    if not old or old.place != new.place:
        _set(event, "LOCATION", new.place)


def _write_times(event: Event, entry: Entry, agenda: Agenda) -> None:
    """In the event's own time zone, or none if it had none."""
    old = event["DTSTART"].dt if "DTSTART" in event else None
    zone = old.tzinfo if isinstance(old, datetime) else agenda.zone
    event.pop("DURATION", None)
    event.pop("X-MICROSOFT-CDO-ALLDAYEVENT", None)
    for name, moment in (("DTSTART", entry.start), ("DTEND", entry.end if entry.end > entry.start else None)):
        zoned = moment and (moment.replace(tzinfo=agenda.zone).astimezone(zone) if zone else moment)
        _set(event, name, moment.date() if moment and entry.is_all_day else zoned)


def addition(entry: Entry, agenda: Agenda) -> Edits:
    event = Event(uid=f"{uuid.uuid4()}@damhwa")
    _stamp(event)
    _write_words(event, None, entry)
    _write_times(event, entry, agenda)
    _set(event, "RRULE", entry.rule and vRecur.from_ical(entry.rule))
    if entry.is_alarm:
        event.add(ALARM_MARK, "TRUE")
        event.add("TRANSP", "TRANSPARENT")
        alarm = Alarm()
        for name, value in (("ACTION", "DISPLAY"), ("DESCRIPTION", entry.title), ("TRIGGER", timedelta())):
            alarm.add(name, value)
        event.add_component(alarm)
    return {event["UID"]: Edit((), serialize([event]))}


def _parts(entry: Entry, agenda: Agenda) -> tuple[list[Event], Event | None, Event | None]:
    """Copies of the entry's events: all of them, the one with the rule, and the one for this occurrence alone."""
    events = [Event.from_ical(event) for event in agenda.series(entry.uid)]
    master = next((event for event in events if "RECURRENCE-ID" not in event), None)
    wanted = agenda.local(entry.recurrence_id) if entry.recurrence_id else None
    own = [
        event
        for event in events
        if "RECURRENCE-ID" in event and wanted in (None, agenda.local(event["RECURRENCE-ID"].dt))
    ]
    return events, master, own[0] if own else None


def _edit(entry: Entry, agenda: Agenda, events: Sequence[Event]) -> Edits:
    return {entry.uid: Edit(agenda.series(entry.uid), serialize(events))}


def _place(event: Event, agenda: Agenda) -> datetime:
    """Where the rule put an occurrence."""
    return agenda.local(event.get("RECURRENCE-ID", event["DTSTART"]).dt)


def _pop_dates(event: Event, name: str) -> list[Any]:
    return [each.dt for dates in as_list(event.pop(name, None)) for each in dates.dts]


def _like_start(moment: date, master: Event) -> date:
    """RFC 5545 wants an occurrence named in the form of its series' start."""
    start = master["DTSTART"].dt
    is_zoned = isinstance(start, datetime) and isinstance(moment, datetime) and start.tzinfo and moment.tzinfo
    return moment.astimezone(start.tzinfo) if is_zoned and isinstance(moment, datetime) else moment


def _end_before(moment: date, events: list[Event], master: Event, agenda: Agenda) -> list[Event]:
    """The series with only its occurrences before this one."""
    if agenda.local(master["DTSTART"].dt) >= agenda.local(moment):
        return []
    last = _like_start(moment, master) - (timedelta(seconds=1) if isinstance(moment, datetime) else timedelta(days=1))
    for rule in as_list(master.get("RRULE")):
        rule.pop("COUNT", None)
        rule["UNTIL"] = [last.astimezone(UTC) if isinstance(last, datetime) and last.tzinfo else last]
    for extra in _pop_dates(master, "RDATE"):
        if agenda.local(extra[0] if isinstance(extra, tuple) else extra) < agenda.local(moment):
            master.add("RDATE", [extra])
    return [event for event in events if event is master or _place(event, agenda) < agenda.local(moment)]


def removal(entries: Sequence[Entry], agenda: Agenda, *, whole_series: bool) -> Edits:
    """A series goes from the entry on; what has already taken place stays."""
    edits: Edits = {}
    for uid in dict.fromkeys(entry.uid for entry in entries):
        own = [entry for entry in entries if entry.uid == uid]
        events, master, _ = _parts(own[0], agenda)
        gone = [entry.recurrence_id for entry in own if entry.recurrence_id]
        if master and gone:
            _stamp(master)
        if gone and not whole_series:
            if master:
                master.add("EXDATE", [_like_start(moment, master) for moment in gone])
            events = [
                event for event in events if event is master or _place(event, agenda) not in map(agenda.local, gone)
            ]
        else:
            events = _end_before(gone[0], events, master, agenda) if master and gone else []
        edits |= _edit(own[0], agenda, events)
    return edits


def _shift_series(events: Sequence[Event], master: Event, shift: timedelta) -> None:
    """Exceptions and the rule's end name occurrences by their old times, so they move too."""
    for event in events:
        if "RECURRENCE-ID" in event:
            _set(event, "RECURRENCE-ID", event["RECURRENCE-ID"].dt + shift)
    for name in ("EXDATE", "RDATE"):
        for moment in _pop_dates(master, name):
            master.add(name, [(moment[0] + shift, moment[1])] if isinstance(moment, tuple) else moment + shift)
    for rule in as_list(master.get("RRULE")):
        if "UNTIL" in rule and isinstance(rule["UNTIL"][0], datetime):
            rule["UNTIL"] = [rule["UNTIL"][0] + shift]


def _rewrite(event: Event, old: Entry, new: Entry, agenda: Agenda) -> None:
    _stamp(event)
    _write_words(event, old, new)
    if (old.start, old.end, old.is_all_day) != (new.start, new.end, new.is_all_day):
        _write_times(event, new, agenda)


def change(old: Entry, new: Entry, agenda: Agenda, *, whole_series: bool) -> Edits:
    """A whole series may change its words and its time of day; one occurrence may change anything."""
    events, master, event = _parts(old, agenda)
    if master and not old.recurrence_id:
        event = master
    elif master and whole_series:
        first = agenda.local(master["DTSTART"].dt)
        start = first if old.start == new.start else datetime.combine(first, new.start.time())
        _shift_series(events, master, start - first)
        old_first = replace(old, start=first, end=first + (old.end - old.start))
        new_first = replace(new, start=start, end=start + (new.end - new.start))
        _rewrite(master, old_first, new_first, agenda)
    elif master and event is None and old.recurrence_id:
        events.append(event := Event.from_ical(master.to_ical()))
        for name in _SERIES_ONLY:
            event.pop(name, None)
        event.add("RECURRENCE-ID", _like_start(old.recurrence_id, master))
        _write_times(event, old, agenda)
    if event:
        _rewrite(event, old, new, agenda)
    return _edit(old, agenda, events)
