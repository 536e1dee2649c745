import signal
import subprocess
import sys
import time
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import calendar_text, wait_for
from damhwa.assistant.calendar.agenda import Agenda
from damhwa.assistant.calendar.document import ConflictError, Document
from damhwa.assistant.calendar.draft import Draft, InexpressibleError, Scope, undoing
from damhwa.assistant.calendar.entry import DAY, HOUR, Entry
from damhwa.assistant.calendar.file import CalendarFile
from damhwa.assistant.calendar.rewriting import Change
from damhwa.runtime.errors import InputError

SEOUL = ZoneInfo("Asia/Seoul")
LUNCH = Entry(datetime(2027, 3, 5, 12), datetime(2027, 3, 5, 13), "점심")
MONDAYS = "DTSTART;TZID=Asia/Seoul:20270301T100000\nDTEND;TZID=Asia/Seoul:20270301T110000"
RULE_PARTS = """
FREQ=DAILY FREQ=WEEKLY FREQ=MONTHLY FREQ=YEARLY FREQ=HOURLY FREQ=LUNAR_MONTHLY RSCALE=DANGI INTERVAL=7 INTERVAL=x
INTERVAL=99999999999 COUNT=3 COUNT=99999999999999999999 UNTIL=1 UNTIL=99991231 BYDAY=MO,XX BYDAY=-1FR BYDAY=53SU
BYMONTH=13 BYMONTH=2L BYMONTHDAY=-31 BYMONTHDAY=a BYYEARDAY=400 BYWEEKNO=53 BYSETPOS=0 BYHOUR=10,11
BYMINUTE=61 WKST=Z = 한
""".split()


def export(name, folder, encode=str.encode):
    text = (Path(__file__).parent / "calendars" / f"{name}.ics").read_text("utf-8")
    (path := folder / "calendar.ics").write_bytes(encode(text))
    return CalendarFile(path, SEOUL)


def holding(folder, *events, head=""):
    (path := folder / "calendar.ics").write_text(calendar_text(*events, head=head), "utf-8")
    return CalendarFile(path, SEOUL)


def march(file):
    return file.read().between(datetime(2027, 3, 1), datetime(2027, 3, 25))


def summary(file):
    return [f"{entry.start:%d %H} {entry.title}" for entry in march(file)]


def adding(file, entry):
    (draft := Draft(file.read())).add(entry)
    return draft.edits


def removing(file, entry, scope=Scope.ONE):
    (draft := Draft(file.read())).remove(entry, scope)
    return draft.edits


def moving(file, entry, shift, scope=Scope.ONE):
    new = replace(entry, start=entry.start + shift, end=entry.end + shift)
    (draft := Draft(file.read())).change(Change(entry, new, sets_the_hour=True), scope)
    return draft.edits


EXPORTS = {
    "google": ["02 19 요가", "03 10 회의", "17 20 요가", "23 19 요가"],
    "apple": ["04 00 엄마 생일"],
    "outlook": ["02 10 면접"],
}


@pytest.mark.parametrize("name", EXPORTS)
def test_exports_open_and_keep_every_line(tmp_path, name):
    file = export(name, tmp_path)
    assert summary(file) == EXPORTS[name]

    before = file.path.read_bytes().splitlines(keepends=True)
    file.apply(adding(file, LUNCH))
    after = iter(file.path.read_bytes().splitlines(keepends=True))
    assert all(line in after for line in before)
    assert summary(file) == sorted([*EXPORTS[name], "05 12 점심"])


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\r\n").encode(),
        lambda text: text.replace("BEGIN:VEVENT", "begin:vevent").replace("DTSTART", "dtstart").encode(),
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("cp949"),
        lambda text: text.encode().replace("회".encode(), "회".encode()[:1] + b"\r\n " + "회".encode()[1:]),
    ],
)
def test_encodings_and_folds(tmp_path, encode):
    file = export("google", tmp_path, encode)
    assert summary(file) == EXPORTS["google"]
    file.apply(moving(file, march(file)[1], HOUR))
    assert summary(CalendarFile(file.path, SEOUL))[:2] == ["02 19 요가", "03 11 회의"]


@pytest.mark.parametrize(
    "content", ["shopping list", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\n", "BEGIN:VCALENDAR\nEND:VEVENT\nEND:VCALENDAR"]
)
def test_another_kind_of_file_is_refused_and_kept(tmp_path, content):
    (path := tmp_path / "a.ics").write_text(content)
    with pytest.raises(InputError, match="iCalendar"):
        CalendarFile(path)
    assert path.read_text() == content


@pytest.mark.parametrize(
    ("index", "scope", "expected"),
    [
        (0, Scope.ONE, ["02 20 요가", "03 10 회의", "17 20 요가", "23 19 요가"]),
        (2, Scope.ONE, ["02 19 요가", "03 10 회의", "17 21 요가", "23 19 요가"]),
        (3, Scope.ALL, ["02 20 요가", "03 10 회의", "17 20 요가", "23 20 요가"]),
        (2, Scope.ALL, ["02 21 요가", "03 10 회의", "17 21 요가", "23 21 요가"]),
        (2, Scope.FROM_NOW, ["02 19 요가", "03 10 회의", "17 21 요가", "23 21 요가"]),
        (1, Scope.ONE, ["02 19 요가", "03 11 회의", "17 20 요가", "23 19 요가"]),
    ],
)
def test_moving_an_occurrence_or_a_series_and_back(tmp_path, index, scope, expected):
    file = export("google", tmp_path)
    file.apply(changes := moving(file, march(file)[index], HOUR, scope))
    assert summary(file) == expected
    file.apply(undoing(changes, file.read()))
    assert summary(file) == EXPORTS["google"]


def test_each_change_and_each_undoing_raises_the_sequence(tmp_path):
    file, sequences = holding(tmp_path, f"{MONDAYS}\nSEQUENCE:"), []
    steps = []
    for _ in range(2):
        file.apply(edits := moving(file, march(file)[0], HOUR))
        steps.append(edits)
        sequences.append(file.read().series[0].master.sequence)
    for edits in reversed(steps):
        file.apply(undoing(edits, file.read()))
        sequences.append(file.read().series[0].master.sequence)
    assert (sequences, summary(file)) == ([1, 2, 3, 4], ["01 10 회의"])


@pytest.mark.parametrize(
    ("index", "scope", "gone"),
    [(0, Scope.ONE, {0}), (2, Scope.ONE, {2}), (0, Scope.FROM_NOW, {0, 2, 3}), (2, Scope.FROM_NOW, {2, 3})],
)
def test_removing_an_occurrence_or_a_series(tmp_path, index, scope, gone):
    file = export("google", tmp_path)
    file.apply(removing(file, march(file)[index], scope))
    assert summary(file) == [line for at, line in enumerate(EXPORTS["google"]) if at not in gone]


def test_an_event_keeps_its_own_time_zone(tmp_path):
    file = export("outlook", tmp_path)
    file.apply(moving(file, march(file)[0], HOUR))
    assert summary(file) == ["02 11 면접"]
    assert "Pacific Standard Time:20270301T180000" in file.path.read_text("utf-8")


@pytest.mark.parametrize(
    ("rule", "written"),
    [("FREQ=WEEKLY;BYDAY=TU", "FREQ=WEEKLY;BYDAY=MO"), ("FREQ=MONTHLY;BYDAY=1TU", "TZID=Asia/Seoul:20270302T07")],
)
def test_a_series_in_utc_keeps_its_days_here(tmp_path, rule, written):
    file = holding(tmp_path, f"DTSTART:20270302T020000Z\nRRULE:{rule}")
    days = [entry.start.date() for entry in file.read().between(datetime(2027, 3, 1), datetime(2029, 1, 1))]
    file.apply(moving(file, march(file)[0], -4 * HOUR, Scope.ALL))
    after = file.read().between(datetime(2027, 3, 1), datetime(2029, 1, 1))
    assert [(entry.start.date(), entry.start.hour) for entry in after] == [(day, 7) for day in days]
    assert written in file.path.read_text("utf-8")


@pytest.mark.parametrize(("rule", "days"), [("FREQ=MONTHLY;BYDAY=1MO", 1), ("FREQ=YEARLY;INTERVAL=5;BYMONTH=3", 31)])
def test_a_change_that_no_rule_can_say_is_refused(tmp_path, rule, days):
    file = holding(tmp_path, f"{MONDAYS}\nRRULE:{rule}")
    with pytest.raises(InexpressibleError):
        moving(file, march(file)[0], days * DAY, Scope.ALL)


@pytest.mark.parametrize(
    ("lines", "days"),
    [
        ("RRULE:", [1]),
        ("RRULE;FREQ=WEEKLY;COUNT=2", [1, 8]),
        ("RRULE:RSCALE=DANGI;FREQ=MONTHLY;BYMONTHDAY=1,15", [1, 8, 22]),
        ("rrule:freq=weekly; byday=mon, wed;count=3;", [1, 3, 8]),
        ("RRULE:FREQ=WEEKLY;UNTIL=2027-03-15;X-NAME=1", [1, 8, 15]),
        ("RRULE:FREQ=WEEKLY;COUNT=9;UNTIL=20270308T010000Z", [1, 8]),
        ("RRULE:FREQ=WEEKLY;COUNT=-1\nEXDATE:\nEXDATE;VALUE=DATE:20270308,20270322", [1, 15]),
        ("RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", [1]),
        ("RDATE;VALUE=DATE:20270304\nRDATE;VALUE=PERIOD:20270306T010000Z/PT2H", [1, 4, 6]),
    ],
)
def test_sloppy_rules_are_read(tmp_path, lines, days):
    file = holding(tmp_path, f"{MONDAYS}\n{lines}")
    assert [entry.start.day for entry in march(file)] == days
    assert file.read().series[0].is_sound


@pytest.mark.parametrize(
    "line",
    [
        "RRULE:FREQ=SECONDLY",
        "RRULE:FREQ=MINUTELY;INTERVAL=2",
        "RRULE:FREQ=DAILY;INTERVAL=0",
        "RRULE:FREQ=HOURLY;BYSETPOS=5",
        "RRULE:BYDAY=TU",
        "RRULE:FREQ=SOMETIMES",
        "RRULE:FREQ=DAILY;BYHOUR=25",
        "RRULE:FREQ=MONTHLY;BYDAY=9MO",
        "RRULE:RSCALE=HEBREW;FREQ=YEARLY",
        "RDATE;VALUE=TIME:160000",
        "RRULE:FREQ=MONTHLY;BYDAY=1MO,10MO",
        "RRULE:FREQ=WEEKLY;UNTIL=3/31/2027",
        "RRULE:FREQ=SECONDLY;COUNT=5;BYMONTH=2;BYMONTHDAY=30",
        "EXRULE:FREQ=WEEKLY",
    ],
)
def test_a_rule_that_cannot_be_followed_leaves_its_first_occurrence(tmp_path, line):
    file = holding(tmp_path, f"{MONDAYS}\n{line}")
    assert (summary(file), file.read().series[0].is_sound) == (["01 10 회의"], False)


@given(st.lists(st.sampled_from(RULE_PARTS), max_size=5))
def test_no_rule_breaks_the_reading(parts):
    document = Document(calendar_text(f"{MONDAYS}\nRRULE:{';'.join(parts)}").encode(), SEOUL)
    assert Agenda(document).between(datetime(2027, 3, 1), datetime(2027, 4, 1))[0].start == datetime(2027, 3, 1, 10)


@pytest.mark.parametrize(
    "rule", ["RSCALE=DANGI;FREQ=YEARLY", "FREQ=LUNAR_YEARLY", "RSCALE=chinese;FREQ=YEARLY;COUNT=3"]
)
def test_a_lunar_day_comes_back_each_year(tmp_path, rule):
    file = holding(tmp_path, f"DTSTART;VALUE=DATE:20260925\nRRULE:{rule}")
    found = file.read().between(datetime(2026, 1, 1), datetime(2029, 1, 1))
    assert [f"{entry.start:%F}" for entry in found] == ["2026-09-25", "2027-09-15", "2028-10-03"]


def test_events_that_share_a_uid_are_apart_unless_one_revises_the_other(tmp_path):
    other, revised = "SUMMARY:치과\nDTSTART:20270303T100000", "DTSTART:20270304T100000\nSEQUENCE:1"
    file = holding(tmp_path, *(f"UID:a\n{lines}" for lines in (MONDAYS, other, revised)))
    assert summary(file) == ["03 10 치과", "04 10 회의"]
    file.apply(removing(file, march(file)[1], Scope.FROM_NOW))
    assert summary(file) == ["03 10 치과"]


def test_a_change_and_its_undoing_hide_no_twin_and_revive_no_revision(tmp_path):
    twins = (f"UID:a\nDTSTART:2027030{day}T100000" for day in (1, 2))
    revisions = (f"UID:b\nSUMMARY:치과\nDTSTART:2027030{day}T100000\nSEQUENCE:{day}" for day in (4, 3))
    file = holding(tmp_path, *twins, *revisions)
    file.apply(moving(file, march(file)[0], HOUR))
    file.apply(edits := removing(file, march(file)[2]))
    file.apply(undoing(edits, file.read()))
    assert summary(file) == ["01 11 회의", "02 10 회의", "04 10 치과"]


def test_a_stray_changed_occurrence_goes_alone(tmp_path):
    file = holding(tmp_path, f"UID:a\n{MONDAYS}", "UID:a\nRECURRENCE-ID:20270308T100000\nDTSTART:20270309T100000")
    file.apply(removing(file, march(file)[1]))
    assert summary(file) == ["01 10 회의"]


def test_a_series_without_a_uid_gets_one_with_its_changed_occurrence(tmp_path):
    file = holding(tmp_path, f"{MONDAYS}\nRRULE:FREQ=WEEKLY;COUNT=2")
    file.apply(moving(file, march(file)[1], HOUR))
    uids = [line for line in file.path.read_text("utf-8").splitlines() if line.startswith("UID")]
    assert (len(uids), len(set(uids))) == (2, 1)


def test_a_broken_letter_costs_nothing_and_stays(tmp_path):
    file = export("google", tmp_path, lambda text: text.encode().replace("물".encode(), "물".encode()[:2]))
    file.apply(adding(file, LUNCH))
    assert len(summary(file)) == 5
    assert "물".encode()[:2] + b"\n" in file.path.read_bytes()


def test_an_alarm_at_a_fixed_moment_rings_once_for_a_series(tmp_path):
    alarm = "BEGIN:VALARM\nACTION:AUDIO\nTRIGGER;VALUE=DATE-TIME:20270303T000000Z\nEND:VALARM"
    agenda = holding(tmp_path, f"{MONDAYS}\nRRULE:FREQ=DAILY\n{alarm}").read()
    assert [entry.start.day for entry in agenda.ringing(datetime(2027, 3, 3, 8), datetime(2027, 3, 3, 9))] == [3]


def test_an_event_without_its_end_line_takes_no_other_with_it(tmp_path):
    text = calendar_text(MONDAYS, "SUMMARY:치과\nDTSTART:20270303T100000").replace("END:VEVENT\n", "", 1)
    (path := tmp_path / "a.ics").write_text(text, "utf-8")
    file = CalendarFile(path, SEOUL)
    file.apply(removing(file, march(file)[0]))
    assert summary(file) == ["03 10 치과"]


def test_an_alarm_rings_as_often_as_it_repeats(tmp_path):
    alarm = "BEGIN:VALARM\nACTION:AUDIO\nTRIGGER:-PT30M\nREPEAT:2\nDURATION:PT10M\nEND:VALARM"
    agenda = holding(tmp_path, f"{MONDAYS}\n{alarm}").read()
    minutes = [datetime(2027, 3, 1, 9) + timedelta(minutes=count) for count in range(90)]
    assert [until.minute for since, until in pairwise(minutes) if agenda.ringing(since, until)] == [30, 40, 50]


def test_alarms_ring_once(tmp_path):
    file = export("apple", tmp_path)
    file.apply(adding(file, replace(LUNCH, end=LUNCH.start, is_alarm=True)))
    moments = [
        datetime(2027, 3, 3, 8),
        datetime(2027, 3, 3, 9),
        LUNCH.start - timedelta(seconds=1),
        LUNCH.start,
        LUNCH.end,
    ]
    rung = [[entry.title for entry in file.read().ringing(*span)] for span in pairwise(moments)]
    assert rung == [["엄마 생일"], [], ["점심"], []]


def test_a_title_stays_text(tmp_path):
    file = CalendarFile(tmp_path / "new" / "a.ics", SEOUL)
    file.apply(adding(file, replace(LUNCH, title="가;나,다\nEND:VEVENT\nBEGIN:VEVENT")))
    assert summary(file) == ["05 12 가;나,다 END:VEVENT BEGIN:VEVENT"]


def test_another_programs_changes_are_never_overwritten(tmp_path):
    file = export("google", tmp_path)
    yoga, meeting = (removing(file, entry, Scope.ALL) for entry in march(file)[:2])
    file.path.write_text(file.path.read_text("utf-8").replace("SUMMARY:회의", "SUMMARY:이사회"), "utf-8")
    file.apply(yoga)
    with pytest.raises(ConflictError):
        file.apply(meeting)
    assert summary(file) == ["03 10 이사회"]


WRITER = """
import sys
from datetime import datetime
from damhwa.assistant.calendar.draft import Draft
from damhwa.assistant.calendar.entry import Entry
from damhwa.assistant.calendar.file import CalendarFile
file = CalendarFile(sys.argv[1])
while True:
    draft = Draft(file.read())
    draft.add(Entry(datetime(2027, 4, 1), datetime(2027, 4, 2), "x"))
    file.apply(draft.edits)
    print(flush=True)
"""


def test_writers_that_are_killed_lose_and_damage_nothing(tmp_path):
    file, written = export("google", tmp_path), 0
    for pause in range(6):
        writers = [
            subprocess.Popen([sys.executable, "-c", WRITER, file.path], stdout=subprocess.PIPE) for _ in range(2)
        ]
        size = file.path.stat().st_size
        wait_for(lambda: file.path.stat().st_size > size + 1000)  # noqa: B023
        time.sleep(0.003 * pause)
        for writer in writers:
            writer.send_signal(signal.SIGKILL)
            written += writer.communicate()[0].count(b"\n")
        assert summary(file) == EXPORTS["google"]
        assert len(file.read().series) >= 2 + written


@pytest.mark.parametrize(
    "times",
    [
        "DTSTART:20270302T100000\nDTSTART:20270303T100000",
        "DTSTART:02270302T100000\nRRULE:FREQ=WEEKLY",
        "DTSTART:20270230T100000",
        "DTSTART:PT1H",
    ],
)
def test_an_event_with_impossible_times_is_marked_and_kept(tmp_path, times):
    event = f"BEGIN:VEVENT\nUID:odd\n{times}\nEND:VEVENT\nEND:VCALENDAR"
    file = export("google", tmp_path, lambda text: text.replace("END:VCALENDAR", event).encode())
    assert summary(file) == EXPORTS["google"]
    assert [series.uid for series in file.read().series if not series.is_sound] == ["odd"]
    file.apply(adding(file, LUNCH))
    assert "UID:odd" in file.path.read_text("utf-8")
