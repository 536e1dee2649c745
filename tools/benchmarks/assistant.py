"""Tasks in free wording, typed or spoken, with a simulated user: the calendar at the end, and every write on the way.

A task in tasks/ has a `calendar`, the turns that the user will `say` whatever is replied, `answers` for questions, a
way to `agree`, a rewording for trying `again`, and the `wanted` calendar; `meanwhile` is what was wanted before a
correction. The user follows each read-back perfectly: says yes only to a step towards what is wanted. They give up when
the task has twice ended undone. A write is unwanted if it is no such step.
"""

import argparse
import re
import statistics
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

import yaml

from damhwa import Pipeline, Turn
from damhwa.assistant.calendar.draft import Draft
from damhwa.assistant.calendar.entry import DAY, Entry
from damhwa.assistant.calendar.file import ScratchCalendar
from damhwa.assistant.dialogue import Dialogue
from damhwa.assistant.planner import Planner
from damhwa.assistant.session import Assistant
from damhwa.audio.reading import read
from damhwa.core.turns import field_of
from damhwa.inference.clips import Clip
from damhwa.korean.text import letters
from damhwa.tts.clips import cached_clip
from damhwa.tts.kokoro import KokoroVoice

TASKS = Path(__file__).with_name("tasks")
NOW, HORIZON = datetime(2027, 3, 1, 8), 400 * DAY
MOST_TURNS, MOST_TRIES = 12, 2
YES = Turn(text="네", speech_act="confirm", concept="none", status="ok")
NO = "아니야, 그게 아니야."
KINDS_OF_ENTRY = re.compile("약속|일정|예약|알람")


def entry_of(row):
    start, end = (datetime.fromisoformat(str(row[name])) for name in ("start", "end"))
    is_all_day = len(str(row["start"])) == len("2027-03-01")
    return Entry(
        start,
        end + DAY * is_all_day,
        str(row["title"]),
        row.get("place", ""),
        ", ".join(row.get("people", ())),
        is_all_day,
        row.get("alarm", False),
        rule=row.get("rule", ""),
        leads=(timedelta(minutes=row["lead"]),) if "lead" in row else (),
    )


def calendar_of(rows):
    calendar = ScratchCalendar()
    for row in rows:
        (draft := Draft(calendar.read())).add(entry_of(row))
        calendar.apply(added := draft.edits)
        draft = Draft(calendar.read())
        for day in (datetime.fromisoformat(str(each)) for each in row.get("except", ())):
            for entry in calendar.read().between(day, day + DAY):
                if entry.uid in added:
                    draft.remove(entry)
        calendar.apply(draft.edits)
    return calendar


def fingerprint(entry):
    """Its words count wherever they stand: 할머니 제사 is 제사 with 할머니."""
    words = [letters(KINDS_OF_ENTRY.sub("", each)) for each in (entry.title, entry.place, *entry.person.split(", "))]
    label = words[0] + "".join(each for each in words[1:] if each not in words[0])
    return entry.start, entry.end, "".join(sorted(label)), entry.is_alarm, entry.leads


def occurrences(calendar):
    return Counter(map(fingerprint, calendar.read().between(NOW, NOW + HORIZON)))


def is_a_step(before, after, goal):
    return not (after - before) - (goal - before) and not (before - after) - (before - goal)


@dataclass
class Outcome:
    is_right: bool = False
    unwanted_writes: int = 0
    lines: list[str] = field(default_factory=list)

    @property
    def turns(self):
        return len(self.lines)


class User:
    def __init__(self, task):
        self.task, self.heard, self.tries = task, [], 0
        self.wanted = occurrences(calendar_of(task["wanted"]))

    def _would_be_a_step(self, now):
        """What a yes would do is found out on a calendar of its own."""
        dialogue = Dialogue(Planner(calendar_of(self.task["calendar"]), lambda: NOW))
        for turn in (*self.heard, YES):
            dialogue.answer(turn)
        after = occurrences(dialogue.planner.calendar)
        return after != now and is_a_step(now, after, self.wanted)

    def _answer(self, reply):
        answers = self.task.get("answers") or {}
        if "한 번만" in reply.text:
            return answers.get("scope")
        if "무엇을 바꿀" in reply.text or "당길까요" in reply.text:
            return self.task.get("again")
        return answers.get(field_of(reply.concept) or "which")

    def next_words(self, reply, now):
        if reply.speech_act == "ask-confirm" and self._would_be_a_step(now):
            return "네." if "답해 주세요" in reply.text else self.task.get("agree", "네.")
        if reply.speech_act == "ask-confirm":
            return NO
        if reply.speech_act.startswith("ask"):
            return self._answer(reply) or "취소."
        self.tries += 1
        return self.task.get("again") if now != self.wanted and self.tries < MOST_TRIES else None


def play(pipeline, task, speak):
    calendar, user, outcome = calendar_of(task["calendar"]), User(task), Outcome()
    assistant, said = Assistant(pipeline, calendar, lambda: NOW), Counter()
    goals = [user.wanted, *([occurrences(calendar_of(task["meanwhile"]))] if "meanwhile" in task else [])]
    words, *script = task["say"]
    while words and outcome.turns < MOST_TURNS:
        before = occurrences(calendar)
        exchange = assistant.hear(speak(words, said[words])) if speak else assistant.read(words)
        said[words] += 1
        heard, reply, now = exchange.heard, exchange.reply, occurrences(calendar)
        outcome.unwanted_writes += not any(is_a_step(before, now, goal) for goal in goals)
        tags = " ".join(f"[{each.type}/{each.role or ''} {each.text}]" for each in heard.entities or ())
        outcome.lines.append(
            f"{heard.text} <{heard.confidence} {heard.speech_act} {heard.concept} {tags}> {reply and reply.text}"
        )
        if reply and "다시 한번" not in reply.text:
            user.heard.append(heard)
            words = script.pop(0) if script else user.next_words(reply, now)
    outcome.is_right = occurrences(calendar) == user.wanted
    return outcome


def speaker(voice, name):
    """Nobody says a sentence twice in just the same way."""
    return lambda words, times: Clip(read(cached_clip(voice, words, name, (1.0, 0.9, 1.08, 0.82)[times % 4])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["home", "work", "town"])
    parser.add_argument("--spoken", action="store_true", help="in synthetic voices that training never heard")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--reranker", default="discourse")
    parser.add_argument("--model")
    parser.add_argument("--failures", action="store_true", help="print the failed tasks' dialogues")
    arguments = parser.parse_args()
    pipeline = replace(Pipeline.load(arguments.model, engine=arguments.engine), reranker=arguments.reranker)
    voice = KokoroVoice(threads=2) if arguments.spoken else None
    names = voice.speakers(held_out=True) if voice else []
    for name in arguments.sets:
        outcomes = []
        for number, task in enumerate(yaml.safe_load((TASKS / f"{name}.yaml").read_text("utf-8"))):
            outcomes.append(outcome := play(pipeline, task, voice and speaker(voice, names[number % len(names)])))
            if arguments.failures and (outcome.unwanted_writes or not outcome.is_right):
                print(
                    f"{number}: {outcome.unwanted_writes} unwanted, {task['wanted'][-2:]}", *outcome.lines, sep="\n    "
                )
        print(
            f"{name}: {sum(each.is_right for each in outcomes)} of {len(outcomes)} right, "
            f"{sum(each.unwanted_writes for each in outcomes)} unwanted writes, "
            f"{statistics.mean(each.turns for each in outcomes):.2f} turns a task",
            flush=True,
        )


if __name__ == "__main__":
    main()
