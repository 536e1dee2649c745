"""The time of each kind of reply, typed, on a calendar of many events."""

import argparse
import random
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from damhwa import Pipeline
from damhwa.assistant.calendar.file import CalendarFile
from damhwa.assistant.session import Assistant

NOW = datetime(2027, 3, 1, 8)
SUBJECTS = "예산 채용 분기 디자인 고객 보안 출시 계약 교육 재고 홍보 물류 품질 감사 연구".split()
KINDS = "회의 검토 보고 면담 점검 발표 워크숍 미팅".split()
RULES = ["FREQ=WEEKLY", "FREQ=WEEKLY;BYDAY=MO,TH;COUNT=40", "FREQ=MONTHLY", "FREQ=YEARLY", "FREQ=DAILY;COUNT=30"]
TURNS = [
    "내일 일정 알려 줘",
    "다음 달 일정 몇 개야?",
    "나머지는?",
    "예산 회의 언제야?",
    "조기 축구 언제야?",
    "지난번 보안 점검 언제 했지?",
    "다음 일정 뭐야?",
    "다음 주에 한가한 날이 언제야?",
    "금요일 밤 11시에 동창회 잡아 줘",
    "네",
    "동창회 30분 미뤄 줘",
    "네",
    "매주 일요일 새벽 5시에 등산 넣어 줘",
    "네",
    "등산을 앞으로 새벽 4시로 바꿔 줘",
    "네",
    "동창회 삭제해 줘",
    "네",
    "되돌려 줘",
    "네",
    "일정 하나 삭제해 줘",
    "취소",
]


def some_event(dice, number):
    """Over six past years and the coming one. One in twenty repeats."""
    start = NOW.replace(hour=dice.randint(8, 20)) + timedelta(dice.randint(-6 * 365, 365))
    lines = [
        f"UID:{number}@example.com",
        f"SUMMARY:{dice.choice(SUBJECTS)} {dice.choice(KINDS)} {dice.randint(1, 60)}차",
        f"DTSTART;TZID=Asia/Seoul:{start:%Y%m%dT%H%M%S}",
        f"DTEND;TZID=Asia/Seoul:{start + timedelta(hours=1):%Y%m%dT%H%M%S}",
        f"LOCATION:{dice.randint(1, 20)}층 회의실",
        "DESCRIPTION:지난번에 이야기한 안건을 이어서 다룹니다",
        "DTSTAMP:20270101T000000Z",
        *[f"RRULE:{dice.choice(RULES)}"] * (number % 20 == 0),
        *["BEGIN:VALARM", "ACTION:DISPLAY", "TRIGGER:-PT10M", "END:VALARM"] * (number % 3 == 0),
    ]
    return "\r\n".join(["BEGIN:VEVENT", *lines, "END:VEVENT", ""])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=10_000)
    dice, pipeline = random.Random(0), Pipeline.load()
    events = "".join(some_event(dice, number) for number in range(parser.parse_args().events))
    pipeline.understand("내일 세 시")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "calendar.ics")).write_bytes(f"BEGIN:VCALENDAR\r\n{events}END:VCALENDAR\r\n".encode())
        began = time.perf_counter()
        assistant = Assistant(pipeline, CalendarFile(path), lambda: NOW)
        print(f"{time.perf_counter() - began:6.3f} s  to open {path.stat().st_size / 2**20:.1f} MiB")
        for text in TURNS:
            began = time.perf_counter()
            reply = assistant.read(text).reply
            assistant.ringing()  # the page and the terminal ask for alarms between any two turns
            print(f"{time.perf_counter() - began:6.3f} s  {text} → …{reply.text[-30:]}")


if __name__ == "__main__":
    main()
