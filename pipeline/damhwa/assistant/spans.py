"""A request's entities, joined or taken apart so that each says one thing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from damhwa.assistant import cues
from damhwa.assistant.details import BOUNDS, COUNT, NAMES, Details, is_rule
from damhwa.assistant.repetitions import apart_from_its_stretch, lunar_rule, weekly_rule
from damhwa.core.turns import Entity, Turn
from damhwa.korean.morphemes import Morpheme, analyse
from damhwa.korean.numbers import read_number
from damhwa.korean.quantities import resolve_duration
from damhwa.korean.when import resolve_date, resolve_time
from damhwa.slu.related import as_lead

_TIMES = ("번", "회", "차례")
_LASTING, _LONGEST_LENGTH = ("동안", "짜리"), 3  # morphemes
_AND = cues.cue("와 과 랑 이랑 하고 그리고 및 도 나 이나")
_SEPARATOR = re.compile(r"(?:,|하고|이?랑|[와과]) ")
_SINCE = cues.cue("부터 에서")


def is_listed(turn: Turn, first: Entity, second: Entity) -> bool:
    return cues.is_followed_by(turn, first, _AND, within=3) or "," in between(turn, first, second)


def between(turn: Turn, first: Entity, second: Entity) -> str:
    return (turn.text or "")[first.end : second.start].strip()


def spanning(turn: Turn, first: Entity, last: Entity) -> Entity:
    """`last`, grown back to the start of `first`."""
    return replace(last, text=(turn.text or "")[first.start : last.end], start=first.start)


def _as_one(turn: Turn, first: Entity, second: Entity, now: datetime) -> Entity | None:
    """Two entities in a row that say one thing: a name of several words, or the two ends of a stretch."""
    if first.type != second.type or {"before", "not", "from"} & {first.role, second.role}:
        return None
    gap = between(turn, first, second)
    if first.type == "content" and gap == "," and turn.hypotheses:  # a recognizer's comma is only a pause
        return replace(second, text=f"{first.text} {second.text}", start=first.start)
    if first.type in ("content", "place") and first.role == second.role and not gap:
        return spanning(turn, first, second)
    if first.type == "person" and first.text == second.text:
        return second
    if first.type == "person" and first.role == second.role:
        return replace(second, text=f"{first.text}{', ' if gap else ' '}{second.text}", start=first.start)
    is_a_part_of_the_day = first.type == "time" and first.value and not Details.of([first]).has_hour
    is_its_hour = is_a_part_of_the_day and not is_listed(turn, first, second)
    if is_its_hour and (hour := resolve_time(f"{first.text} {second.text}", now)):
        return replace(second, start=first.start, **vars(hour))
    says_its_end = cues.is_followed_by(turn, second, cues.ENDING, within=2) and not is_listed(turn, first, second)
    runs_on = first.type == "time" and cues.is_followed_by(turn, first, _SINCE)
    is_stretch = says_its_end or runs_on or gap == "~"
    if first.type in ("date", "time") and is_stretch and not any(map(is_rule, (first, second))):
        words = f"{first.text}부터 {second.text}까지"
        if found := (resolve_date if first.type == "date" else resolve_time)(words, now):
            role = "to" if "to" in (first.role, second.role) else None
            return replace(second, text=words, start=first.start, role=role, **vars(found))
    return None


def _counts(turn: Turn) -> Iterator[Entity]:
    morphemes = analyse(turn.text or "").morphemes
    for at, (number, counter) in enumerate(pairwise(morphemes)):
        count = int(number.form) if number.form.isdecimal() else read_number(number.form)
        following = [each.form for each in morphemes[at + 2 : at + 3]]
        names = [each for each in _touching(turn.entities, number) if each.type in NAMES]
        is_in_a_name = any((each.end or 0) > counter.end for each in names)
        if count and count > 1 and counter.form in _TIMES and following != ["째"] and not is_in_a_name:
            first = morphemes[at - 1] if at and morphemes[at - 1].form == "총" else number
            yield Entity(COUNT, number.form + counter.form, first.start, counter.end, value=str(count))


def _touching(entities: Iterable[Entity] | None, span: Entity | Morpheme) -> list[Entity]:
    start, end = span.start or 0, span.end or 0
    return [each for each in entities or () if (each.start or 0) < end and start < (each.end or 0)]


def _with_count(entities: Sequence[Entity], count: Entity) -> list[Entity]:
    """A title or a length that has taken the count in gives it up."""
    wrong = [each for each in _touching(entities, count) if each.type == "duration" or not each.value]
    cut = (replace(each, text=each.text[: max(0, (count.start or 0) - (each.start or 0))].strip()) for each in wrong)
    kept = [each for each in entities if each not in wrong] + [each for each in cut if each.text] + [count]
    return sorted(kept, key=lambda entity: entity.start or 0)


def _missed_lengths(turn: Turn) -> Iterator[Entity]:
    """What stands before 동안 or 짜리 is a length, whether or not the tagger saw it."""
    morphemes = cues.outside(turn)
    for at in (at for at, each in enumerate(morphemes) if at and each.form in _LASTING):
        end = morphemes[at - 1].end
        for first in morphemes[max(0, at - _LONGEST_LENGTH) : at]:
            if length := resolve_duration(words := (turn.text or "")[first.start : end]):
                yield Entity("duration", words, first.start, end, value=length.value)
                break


def _apart_from_its_event(lead: Entity) -> list[Entity]:
    """면접 하루 전 may have been taken for one span."""
    words = lead.text.split() if lead.role == "before" and not lead.lead else []
    for cut in range(1, len(words)):
        if (rest := as_lead(replace(lead, text=" ".join(words[cut:])), ())).lead:
            return [Entity("content", title := " ".join(words[:cut]), lead.start, (lead.start or 0) + len(title)), rest]
    return []


def _items(entity: Entity, now: datetime) -> list[Entity]:
    """6시, 6시 반 may have been taken for one span."""
    if entity.type not in ("date", "time") or entity.value or entity.role:
        return []
    resolve = resolve_date if entity.type == "date" else resolve_time
    words = _SEPARATOR.split(entity.text)
    values = [resolve(each, now) for each in words]
    items = [replace(entity, text=each, **vars(value)) for each, value in zip(words, values, strict=True) if value]
    return items if len(items) == len(words) > 1 else []


def whole_entities(turn: Turn, now: datetime) -> list[Entity]:
    entities: list[Entity] = []
    for entity in sorted([*(turn.entities or ()), *_missed_lengths(turn)], key=lambda entity: entity.start or 0):
        if entities and (one := _as_one(turn, entities[-1], entity, now)):
            entities[-1] = one
        else:
            pieces = _apart_from_its_event(entity) or _items(entity, now) or apart_from_its_stretch(entity, now)
            entities += pieces or [lunar_rule(entity, now) or entity]
    if any(each.role in BOUNDS for each in entities):
        entities = [weekly_rule(each) or each for each in entities]
    for count in _counts(turn) if any(map(is_rule, entities)) else ():
        entities = _with_count(entities, count)
    return entities
