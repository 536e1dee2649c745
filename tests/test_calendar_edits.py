"""Generated calendars and edits, judged by another library's expansion of the file."""

import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
import recurring_ical_events
from dateutil.rrule import rrulestr
from icalendar import Calendar

from damhwa.assistant.calendar.draft import Draft, InexpressibleError, Scope, undoing
from damhwa.assistant.calendar.entry import DAY, HOUR
from damhwa.assistant.calendar.file import CalendarFile
from damhwa.assistant.calendar.rewriting import Change

SEOUL = ZoneInfo("Asia/Seoul")
FIRST, LAST = datetime(2026, 1, 1), datetime(2028, 1, 1)
ZONES = ["Asia/Seoul", "Asia/Seoul", "UTC", "floating", "date", "America/New_York", "Europe/Berlin", "Asia/Kolkata"]
DAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
ODD_LINES = ["X-FOO:a,b;c\\,d", "no colon here", "DESCRIPTION:C:\\\\new 50%2C\r\n  folded", "CATEGORIES:a\\,b,c"]


def stamp(name, wall, zone):
    if zone == "date":
        return f"{name};VALUE=DATE:{wall:%Y%m%d}"
    tzid = "" if zone in ("UTC", "floating") else f";TZID={zone}"
    return f"{name}{tzid}:{wall:%Y%m%dT%H%M%S}{'Z' * (zone == 'UTC')}"


def some_rule(dice, start, zone):
    own, other = DAYS[start.weekday()], dice.choice(DAYS)
    return dice.choice(
        [
            "FREQ=DAILY;INTERVAL=3",
            "FREQ=WEEKLY",
            f"FREQ=WEEKLY;BYDAY={own}",
            f"FREQ=WEEKLY;INTERVAL=2;BYDAY={own},{other}",
            f"FREQ=WEEKLY;BYDAY={own}" + (f";BYHOUR={start.hour};BYMINUTE={start.minute}" if zone != "date" else ""),
            f"FREQ=MONTHLY;BYMONTHDAY={start.day}",
            f"FREQ=MONTHLY;BYDAY={(start.day + 6) // 7}{own}",
        ]
    )


def some_end(dice, last, zone):
    moment = last if zone in ("date", "floating") else last.replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
    until = stamp("", moment, zone if zone in ("date", "floating") else "UTC").partition(":")[2]
    return dice.choice(["", ";COUNT=9", f";UNTIL={until}"])


def some_series(dice, number):
    zone = dice.choice(ZONES)
    start = datetime(2027, 2, dice.randint(1, 28))
    start += timedelta() if zone == "date" else timedelta(hours=dice.randint(5, 23), minutes=dice.choice([0, 30]))
    length = DAY if zone == "date" else HOUR

    def event(at, *lines):
        times = [stamp("DTSTART", at, zone), stamp("DTEND", at + length, zone)]
        return ["BEGIN:VEVENT", f"UID:{number}", f"SUMMARY:일정 {number}", *times, *lines, "END:VEVENT"]

    if dice.random() < 0.15:
        return event(start, dice.choice(ODD_LINES))
    rule = some_rule(dice, start, zone)
    starts = rrulestr(rule, dtstart=start)[:9]
    skipped, moved, onward = dice.sample(starts[1:], 3)
    extras = [stamp("EXDATE", skipped, zone)] * (dice.random() < 0.6)
    extras += [stamp("RDATE", starts[3] + DAY, zone)] * (dice.random() < 0.2 and starts[3] + DAY not in starts)
    lines = event(start, f"RRULE:{rule}{some_end(dice, starts[-1], zone)}", *extras, dice.choice(ODD_LINES))
    if dice.random() < 0.6:
        lines += event(
            moved + dice.choice([-20, -1, 1, 20]) * DAY, stamp("RECURRENCE-ID", moved, zone), "LOCATION:별관"
        )
    if dice.random() < 0.3 and zone != "date":
        lines += event(onward - HOUR, stamp("RECURRENCE-ID;RANGE=THISANDFUTURE", onward, zone), "LOCATION:본사")
    return lines


def expanded(path):
    """Each occurrence as its title, its place, and its start and end in Seoul."""

    def local(moment):
        if not isinstance(moment, datetime):
            return datetime.combine(moment, time())
        return moment.astimezone(SEOUL).replace(tzinfo=None) if moment.tzinfo else moment

    events = recurring_ical_events.of(Calendar.from_ical(path.read_bytes())).between(FIRST, LAST + 60 * DAY)
    return [
        (str(each["SUMMARY"]), str(each.get("LOCATION", "")), local(each.start), local(each.end)) for each in events
    ]


def assert_has(path, wanted):
    assert Counter(row for row in expanded(path) if row[2] < LAST) == Counter(row for row in wanted if row[2] < LAST)


def as_row(entry):
    return entry.title, entry.place, entry.start, entry.end


def some_change(dice, entry):
    shifts = [DAY, -2 * DAY] if entry.is_all_day else [DAY, -2 * DAY, HOUR / 2, -2 * HOUR, -9 * HOUR, 11 * HOUR]
    shift = dice.choice(shifts)
    moved = replace(entry, start=entry.start + shift, end=entry.end + shift)
    return dice.choice([moved, moved, replace(entry, place="새 장소"), replace(entry, end=entry.end + entry.length)])


def is_near_a_clock_change(row):
    return (row[2].month, row[2].day // 16) in [(3, 0), (3, 1), (10, 1), (11, 0)]


@pytest.mark.parametrize("seed", range(12))
def test_the_occurrences_are_those_confirmed_and_other_events_keep_their_lines(tmp_path, seed):
    dice, path, refusals, edits_made = random.Random(seed), tmp_path / "a.ics", 0, 0
    for _ in range(6):
        blocks = {f"일정 {number}": "\r\n".join(some_series(dice, number)) + "\r\n" for number in range(3)}
        path.write_bytes(f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{''.join(blocks.values())}END:VCALENDAR\r\n".encode())
        file, original = CalendarFile(path, SEOUL), expanded(path)
        assert_has(path, map(as_row, file.read().between(FIRST, LAST)))
        history = []
        for _ in range(3):
            if not (entries := file.read().between(FIRST, datetime(2027, 7, 1))):
                break
            entry, scope, draft = dice.choice(entries), dice.choice(list(Scope)), Draft(file.read())
            new = some_change(dice, entry) if dice.random() < 0.65 else None
            try:
                draft.change(Change(entry, new), scope) if new else draft.remove(entry, scope)
            except InexpressibleError:
                refusals += 1
                continue
            own = [as_row(each) for each in entry.series.between(FIRST, LAST + 60 * DAY)]
            since = {Scope.FROM_NOW: entry.start, Scope.ALL: FIRST}.get(scope)
            touched = [row for row in own if row[2] >= since] if since else [as_row(entry)]
            wanted = list((Counter(expanded(path)) - Counter(touched)).elements())
            for title, place, start, end in touched if new else ():
                start, end = start + (new.start - entry.start), end + (new.start - entry.start)
                end = start + new.length if new.length != entry.length else end
                wanted.append((title, new.place if new.place != entry.place else place, start, end))
            file.apply(edits := draft.edits)
            history.append(edits)
            edits_made += 1
            if since and new and entry.series.frame.tzid.startswith(("America", "Europe")):
                # It keeps to its own clock, so one that moves across a change of that clock differs by the hour.
                found = Counter(row for row in expanded(path) if row[2] < LAST)
                expected = Counter(row for row in wanted if row[2] < LAST)
                assert all(map(is_near_a_clock_change, (found - expected) + (expected - found)))
                assert found.total() == expected.total()
            else:
                assert_has(path, wanted)
            blocks.pop(entry.title, None)
            assert all(block.encode() in path.read_bytes() for block in blocks.values())
        for edits in reversed(history):
            file.apply(undoing(edits, file.read()))
        assert_has(path, original)
    assert refusals <= edits_made / 4
