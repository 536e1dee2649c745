"""Spoken tasks with a simulated user: success, turns, latency and memory.

The phrasings are in this file alone, and the speakers are those that training never hears. The user reads each
reply as a person would: says no to a wrong question, and undoes a wrong addition.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

import psutil

from damhwa import Pipeline
from damhwa.assistant import phrases
from damhwa.assistant.calendar import edits
from damhwa.assistant.calendar.agenda import Entry
from damhwa.assistant.calendar.file import CalendarFile
from damhwa.assistant.phrases import attach
from damhwa.assistant.session import Assistant
from damhwa.audio.reading import read
from damhwa.audio.speech import speech_span
from damhwa.core.turns import field_of
from damhwa.inference.clips import Clip
from damhwa.korean.text import letters
from damhwa.tts.clips import cached_clip
from damhwa.tts.kokoro import KokoroVoice

NOW, HOUR = datetime(2027, 3, 1, 8), timedelta(hours=1)
MOST_TURNS = 14
DAYS = {
    "내일": 1,
    "모레": 2,
    "이번 주 목요일": 3,
    "금요일": 4,
    "이번 토요일": 5,
    "다음 주 화요일": 8,
    "3월 12일": 11,
    "3월 18일": 17,
}
HOURS = {"오전 9시": 9, "오전 11시": 11, "오후 1시": 13, "오후 2시 반": 14.5, "오후 4시": 16, "저녁 7시": 19}
TITLES = "회의 면접 동창회 건강검진 세미나 회식 등산 생일파티 상담 수영 발표 가족모임".split()
OPENINGS = {
    "add": [
        "{day} {hour}에 {title} 하나 넣어 놓을 수 있겠어?",
        "깜빡할까 봐 그러는데 {day}에 {title} 좀 적어 둬.",
        "{title} 날이 잡혀서 달력에 올려 줬으면 해.",
        "{day} {hour} {title}, 이걸로 새로 등록 부탁할게.",
    ],
    "alarm": ["{day} {hour}에 소리 나게 알람 하나 걸어 놔.", "나 못 일어날 것 같으니까 {day} 알람 좀 해 놓자."],
    "delete": ["{title} 안 하게 됐으니까 달력에서 빼 버려.", "{day} {title} 말인데, 그냥 삭제해 줬으면 해."],
    "move": [
        "사정이 생겨서 {title} 날짜를 {day2_to} 바꿔야 되겠어.",
        "{title} 있잖아, 그거 다른 날로 좀 옮기고 싶은데.",
    ],
    "retime": ["{title} 시작 시간을 {hour2_to} 고쳐 놓을래?", "{day} {title} 말이야, 시간 좀 변경할 수 있을까?"],
    "search": ["{day}에는 나한테 무슨 일정이 잡혀 있었더라?", "{title} 날짜가 언제였는지 기억이 안 나네, 좀 찾아봐."],
}


@dataclass(frozen=True)
class Task:
    kind: str
    opening: str
    speaker: str
    calendar: tuple[Entry, ...]
    old: Entry | None
    new: Entry | None
    words: dict[str, str]

    @property
    def wanted(self):
        return {
            fingerprint(entry)
            for entry in (*self.calendar, self.new)
            if entry and (entry != self.old or self.kind == "search")
        }


def fingerprint(entry):
    return entry.start, letters(entry.title), entry.place, entry.person, entry.is_alarm, entry.rule


def at(day, hour, title):
    start = NOW.replace(hour=0) + timedelta(DAYS[day], hours=HOURS[hour])
    return Entry(start, start + HOUR, title)


def make_task(number, speakers):
    dice = random.Random(number)
    kind = dice.choices(list(OPENINGS), [30, 12, 18, 15, 13, 12])[0]
    (day, day2, *days), (hour, hour2), (title, *titles) = (
        dice.sample(list(DAYS), 5),
        dice.sample(list(HOURS), 2),
        dice.sample(TITLES, 4),
    )
    entry, others = (
        at(day, hour, title),
        [at(other, dice.choice(list(HOURS)), name) for other, name in zip(days, titles, strict=True)],
    )
    old = None if kind in ("add", "alarm") else entry
    new = {
        "add": entry,
        "alarm": replace(entry, title="알람", is_alarm=True),
        "move": at(day2, hour, title),
        "retime": at(day, hour2, title),
    }.get(kind)
    opening = dice.choice(OPENINGS[kind]).format(
        day=day, hour=hour, title=title, day2_to=attach(day2, "으로"), hour2_to=attach(hour2, "으로")
    )
    words = {
        "date": f"{attach(day2 if kind == 'move' else day, '이면')} 되겠다.",
        "time": f"{hour2 if kind == 'retime' else hour} 정도로 하자.",
        "content": f"{attach(title, '이라고')} 하면 돼.",
        "which": f"{day}에 있는 {title} 말이야.",
    }
    return Task(kind, opening, dice.choice(speakers), (*others, *filter(None, [old])), old, new, words)


def next_words(task, reply):
    """What the user says to a reply; None when they believe that the task is done."""
    is_right = all(
        letters(phrases.described(entry, NOW)) in letters(reply.text) for entry in (task.old, task.new) if entry
    )
    if "되돌릴까요" in reply.text:
        return "응, 그렇게 해 주면 돼."
    if reply.speech_act == "ask-confirm":
        is_same_task = ("삭제" in reply.text) == (task.kind == "delete") and task.kind != "search"
        return "응, 그렇게 해 주면 돼." if is_right and is_same_task else "아니야, 그게 아니야."
    if reply.speech_act == "ask-ref":
        if "무엇을 바꿀" in reply.text:
            return "날짜를 바꾸려고 해." if task.kind == "move" else "시간을 바꾸려고 해."
        return task.words.get(field_of(reply.concept) or "which", "취소.")
    if task.kind == "search" and reply.speech_act == "response":
        return None if phrases.when(task.old, NOW) in reply.text else task.opening
    if reply.text.endswith(("등록했어요.", "맞췄어요.")):
        return None if is_right and not task.old else "잘못됐네, 되돌려 줘."
    return None if reply.text.endswith(("바꿨어요.", "삭제했어요.")) else task.opening


def play(pipeline, voice, task, latencies):
    """Returns the turns taken, whether the calendar is right, and whether another event was touched."""
    with tempfile.TemporaryDirectory() as folder:
        file = CalendarFile(Path(folder, "calendar.ics"))
        assistant = Assistant(pipeline, file, lambda: NOW)
        for entry in task.calendar:
            file.apply(edits.addition(entry, assistant.tasks.agenda))
        words, said, turns = task.opening, Counter(), 0
        while words and turns < MOST_TURNS:
            # Nobody says a sentence twice in just the same way.
            rate = (1.0, 0.9, 1.08, 0.82)[said[words] % 4]
            said[words] += 1
            sound = read(cached_clip(voice, words, task.speaker, rate))
            span = speech_span(sound)
            speech = sound[span] if span else None
            began = time.perf_counter()
            exchange = assistant.hear(Clip(speech, is_trimmed=True))
            latencies.append((exchange.heard.engine, time.perf_counter() - began))
            turns += 1
            if exchange.reply and "다시 한번" not in exchange.reply.text:
                words = next_words(task, exchange.reply)
        final = set(map(fingerprint, assistant.tasks.agenda.between(NOW - timedelta(30), NOW + timedelta(400))))
    bystanders = {fingerprint(entry) for entry in task.calendar if entry != task.old}
    return turns, words is None and final == task.wanted, not bystanders <= final


def memory(pipeline, voice, tasks, turns):
    clips = [read(cached_clip(voice, task.opening, task.speaker)) for task in tasks]
    with tempfile.TemporaryDirectory() as folder:
        assistant = Assistant(pipeline, CalendarFile(Path(folder, "calendar.ics")), lambda: NOW)
        for turn in range(1, turns + 1):
            assistant.hear(Clip(clips[turn % len(clips)]))
            if turn % (turns // 5) == 0:
                print(f"after {turn} turns: {psutil.Process().memory_info().rss >> 20} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=100)
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--rerankers", nargs="*", default=["discourse", "context-free"])
    parser.add_argument("--memory", type=int, default=0, metavar="TURNS")
    arguments = parser.parse_args()
    pipeline, voice = Pipeline.load(engine=arguments.engine), KokoroVoice(threads=2)
    pipeline.warm_up()
    tasks = [make_task(number, voice.speakers(held_out=True)) for number in range(arguments.tasks)]
    for reranker in arguments.rerankers:
        latencies = []
        turns, right, harmed = zip(
            *(play(replace(pipeline, reranker=reranker), voice, task, latencies) for task in tasks), strict=True
        )
        alone = [seconds for engine, seconds in latencies if engine == "vosk"]
        print(
            f"{reranker}: {sum(right)} of {len(tasks)} right, {sum(harmed)} harmed another event, "
            f"{statistics.mean(turns):.2f} turns a task; Vosk sufficed for {len(alone)} of {len(latencies)} turns, "
            f"median {1000 * statistics.median(alone):.0f} ms; 95th percentile of all "
            f"{1000 * statistics.quantiles([seconds for _, seconds in latencies], n=20)[-1]:.0f} ms",
            flush=True,
        )
    if arguments.memory:
        memory(pipeline, voice, tasks, arguments.memory)


if __name__ == "__main__":
    main()
