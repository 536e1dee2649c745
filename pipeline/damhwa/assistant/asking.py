"""Asking for the day and the hour, until each entry has them."""

import re
from collections.abc import Mapping
from datetime import datetime

from damhwa.assistant import cues
from damhwa.assistant.calendar.rules import frequency, parts_of
from damhwa.assistant.details import Details
from damhwa.assistant.planner import Planner, is_alarm
from damhwa.assistant.talk import Reply, Task, is_sure
from damhwa.assistant.wording import Phrase
from damhwa.core.turns import Entity, Turn
from damhwa.korean.when import resolve_date, resolve_time

WHOLE_DAY = Entity("time", "종일")
_POLITE_ENDING = re.compile(r"(에|으?로)?(이?요|이?야)?\W*$")
_WHICH_HALF = Phrase("오전인가요, 오후인가요?", "In the morning or the afternoon?")


def is_all_day(details: Details) -> bool:
    """Several days, and a day of each year, need no hour."""
    is_long = bool(details.days and details.days[0] != details.days[1]) or details.value("duration")[-1:] in ("D", "W")
    is_yearly = frequency(parts_of(details.rule)) == "YEARLY"
    return "종일" in details.word("time") or ("time" not in details and (is_yearly if details.rule else is_long))


def _missing(details: Details, task: str, *, needs_date: bool) -> str:
    if (needs_date or "date" in details) and not details.has_one_date:
        return "date"
    if is_all_day(details) and not is_alarm(task):
        return ""
    return "time" if not details.has_hour or details.hour_is_ambiguous else ""


def _as_a_value(answer: Turn, kind: str, now: datetime) -> Entity | None:
    """An answer that is a day or an hour and nothing else is one, whatever the tagger made of it."""
    words = _POLITE_ENDING.sub("", answer.text or "")
    found = (resolve_date if kind == "date" else resolve_time)(words, now)
    return Entity(kind, words, **vars(found)) if found else None


def _answers(planner: Planner, answer: Turn, kind: str, task: str) -> list[Details]:
    """Values count only beside the one that was asked for, or in a correction. Anything else may be an aside."""
    if kind == "time" and not is_alarm(task) and cues.says(answer, cues.ALL_DAY):
        return [Details.of([WHOLE_DAY])]
    if not answer.entities and (bare := _as_a_value(answer, kind, planner.clock())):
        return [Details.of([bare])]
    answers = [details for details in planner.read(answer) if details]
    is_meant = answer.speech_act in ("response", "reject", "request") or any(kind in each for each in answers)
    return answers if is_meant and answer.speech_act != "ask-ref" and not cues.is_a_remark(answer) else []


def ask_when(
    planner: Planner, wanted: list[Details], task: str, questions: Mapping[str, Phrase], *, needs_date: bool
) -> Task[tuple[list[Details], bool]]:
    """The entries with their days and hours, and whether the answers were plain: sure, and just what was asked."""
    is_plain = True
    while kinds := [kind for details in wanted if (kind := _missing(details, task, needs_date=needs_date))]:
        kind = kinds[0]
        lacking = [details for details in wanted if _missing(details, task, needs_date=needs_date) == kind]
        question = _WHICH_HALF if kind == "time" and lacking[0].hour_is_ambiguous else questions[kind]
        answer = yield Reply(question, "ask-ref", f"{task}-{kind}")
        if not (answers := _answers(planner, answer, kind, task)):
            continue
        replaces = any(slot != kind and slot in lacking[0] for each in answers for slot in each.entities)
        is_plain &= is_sure(answer) and not replaces and len(lacking) == 1
        is_for_each = len(answers) == len(lacking) > 1
        filled = [
            details.merged(each, planner.clock())
            for at, details in enumerate(lacking)
            for each in (answers[at : at + 1] if is_for_each else answers)
        ]
        wanted = [details for details in wanted if details not in lacking] + filled
    return wanted, is_plain
