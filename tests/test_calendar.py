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

from conftest import wait_for
from damhwa.assistant.calendar import edits
from damhwa.assistant.calendar.agenda import Agenda, Entry
from damhwa.assistant.calendar.file import CalendarFile, ConflictError
from damhwa.runtime.errors import InputError

SEOUL, HOUR = ZoneInfo("Asia/Seoul"), timedelta(hours=1)
LUNCH = Entry(datetime(2027, 3, 5, 12), datetime(2027, 3, 5, 13), "점심")


def export(name, folder, encode=str.encode):
    (path := folder / "calendar.ics").write_bytes(
        encode((Path(__file__).parent / "calendars" / f"{name}.ics").read_text("utf-8"))
    )
    return CalendarFile(path)


def agenda(file):
    return Agenda(file.read(), SEOUL)


def march(file):
    return agenda(file).between(datetime(2027, 3, 1), datetime(2027, 3, 25))


def summary(file):
    return [f"{entry.start:%d %H} {entry.title}" for entry in march(file)]


EXPORTS = {
    "google": ["02 19 요가", "03 10 회의", "17 20 요가", "23 19 요가"],
    "apple": ["04 00 엄마 생일"],
    "outlook": ["02 10 면접"],
}


@pytest.mark.parametrize("name", EXPORTS)
def test_exports_open_and_keep_every_line(tmp_path, name):
    file = export(name, tmp_path)
    assert summary(file) == EXPORTS[name]

    def parts():
        lines = file.path.read_text("utf-8").replace("\n ", "").replace('"', "").splitlines()
        return {frozenset(line.replace(":", ";").split(";")) for line in lines}

    before = parts()
    file.apply(edits.addition(LUNCH, agenda(file)))
    assert before <= parts()
    assert summary(file) == sorted([*EXPORTS[name], "05 12 점심"])


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("cp949"),
        lambda text: text.encode().replace("회".encode(), "회".encode()[:1] + b"\r\n " + "회".encode()[1:]),
    ],
)
def test_encodings_and_folds(tmp_path, encode):
    assert summary(export("google", tmp_path, encode)) == EXPORTS["google"]


@pytest.mark.parametrize("content", ["shopping list", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\n"])
def test_another_kind_of_file_is_refused_and_kept(tmp_path, content):
    (path := tmp_path / "a.ics").write_text(content)
    with pytest.raises(InputError, match="iCalendar"):
        CalendarFile(path)
    assert path.read_text() == content


@pytest.mark.parametrize(
    ("index", "whole", "expected"),
    [
        (0, False, ["02 20 요가", "03 10 회의", "17 20 요가", "23 19 요가"]),
        (2, False, ["02 19 요가", "03 10 회의", "17 21 요가", "23 19 요가"]),
        (3, True, ["02 20 요가", "03 10 회의", "17 20 요가", "23 20 요가"]),
        (2, True, ["02 21 요가", "03 10 회의", "17 21 요가", "23 21 요가"]),
        (1, False, ["02 19 요가", "03 11 회의", "17 20 요가", "23 19 요가"]),
    ],
)
def test_moving_an_occurrence_or_a_series_and_back(tmp_path, index, whole, expected):
    file = export("google", tmp_path)
    old = march(file)[index]
    changes = edits.change(
        old, replace(old, start=old.start + HOUR, end=old.end + HOUR), agenda(file), whole_series=whole
    )
    file.apply(changes)
    assert summary(file) == expected
    file.apply({uid: edit.reversed for uid, edit in changes.items()})
    assert summary(file) == EXPORTS["google"]


@pytest.mark.parametrize(
    ("index", "whole", "gone"),
    [(0, False, {0}), (2, False, {2}), (0, True, {0, 2, 3}), (2, True, {2, 3}), (1, False, {1})],
)
def test_removing_an_occurrence_or_a_series(tmp_path, index, whole, gone):
    file = export("google", tmp_path)
    file.apply(edits.removal([march(file)[index]], agenda(file), whole_series=whole))
    assert summary(file) == [line for at, line in enumerate(EXPORTS["google"]) if at not in gone]


def test_an_event_keeps_its_own_time_zone(tmp_path):
    file = export("outlook", tmp_path)
    (old,) = march(file)
    file.apply(
        edits.change(old, replace(old, start=old.start + HOUR, end=old.end + HOUR), agenda(file), whole_series=False)
    )
    assert summary(file) == ["02 11 면접"]
    assert ":20270301T180000" in file.path.read_text("utf-8")


def test_alarms_ring_once(tmp_path):
    file = export("apple", tmp_path)
    file.apply(edits.addition(replace(LUNCH, end=LUNCH.start, is_alarm=True), agenda(file)))
    moments = [
        datetime(2027, 3, 3, 8),
        datetime(2027, 3, 3, 9),
        LUNCH.start - timedelta(seconds=1),
        LUNCH.start,
        LUNCH.end,
    ]
    rung = [[entry.title for entry in agenda(file).ringing(*span)] for span in pairwise(moments)]
    assert rung == [["엄마 생일"], [], ["점심"], []]


def test_a_title_stays_text(tmp_path):
    file = CalendarFile(tmp_path / "new" / "a.ics")
    file.apply(edits.addition(replace(LUNCH, title="가;나,다\nEND:VEVENT\nBEGIN:VEVENT"), agenda(file)))
    assert summary(file) == ["05 12 가;나,다 END:VEVENT BEGIN:VEVENT"]


def test_another_programs_changes_are_never_overwritten(tmp_path):
    file = export("google", tmp_path)
    yoga, meeting = (edits.removal([entry], agenda(file), whole_series=True) for entry in march(file)[:2])
    file.path.write_text(file.path.read_text("utf-8").replace("SUMMARY:회의", "SUMMARY:이사회"), "utf-8")
    file.apply(yoga)
    with pytest.raises(ConflictError):
        file.apply(meeting)
    assert summary(file) == ["03 10 이사회"]


WRITER = """
import sys
from datetime import UTC, datetime
from damhwa.assistant.calendar import edits
from damhwa.assistant.calendar.agenda import Agenda, Entry
from damhwa.assistant.calendar.file import CalendarFile
file = CalendarFile(sys.argv[1])
while True:
    file.apply(edits.addition(Entry(datetime(2027, 4, 1), datetime(2027, 4, 2), "x"), Agenda(file.read(), UTC)))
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
        assert len(file.read().events) >= 3 + written


@pytest.mark.parametrize(
    "times",
    [
        "DTSTART:20270302T100000\nDTSTART:20270303T100000",
        "DTSTART:20270302T100000\nRRULE:BYDAY=TU",
        "DTSTART:20270302T100000\nDTEND:02270302T110000\nRRULE:FREQ=WEEKLY",
        "DTSTART:20270302T100000\nDURATION:P9999999D",
        "DTSTART:PT1H",
    ],
)
def test_an_event_with_impossible_times_is_passed_over_and_kept(tmp_path, times):
    event = f"BEGIN:VEVENT\nUID:odd\n{times}\nEND:VEVENT\nEND:VCALENDAR"
    file = export("google", tmp_path, lambda text: text.replace("END:VCALENDAR", event).encode())
    assert summary(file) == EXPORTS["google"]
    file.apply(edits.addition(LUNCH, agenda(file)))
    assert "UID:odd" in file.path.read_text("utf-8")
