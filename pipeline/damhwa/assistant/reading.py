"""The entries that one request speaks of: 월요일하고 수요일 3시 is two, and 민수랑 지영이랑 회의 is one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice, pairwise, product

from damhwa.assistant import cues
from damhwa.assistant.details import BOUNDS, COUNT, NAMES, Details, is_rule, slot_of
from damhwa.assistant.repetitions import apart_from_its_stretch, as_one_rule, lunar_rule, weekly_rule
from damhwa.core.turns import Entity, Part, Turn
from damhwa.korean.morphemes import Morpheme, analyse
from damhwa.korean.numbers import read_number
from damhwa.korean.quantities import resolve_duration
from damhwa.korean.when import resolve_date, resolve_time
from damhwa.slu.related import as_lead

_LISTABLE = ("date", "time", "content")
_TIMES = ("번", "회", "차례")
_LASTING, _LONGEST_LENGTH = ("동안", "짜리"), 3  # morphemes
_AND = cues.cue("와 과 랑 이랑 하고 그리고 및 도 나 이나")
_SINCE = cues.cue("부터 에서")


def _belong_together(first: Part, second: Part) -> bool:
    """A reminder belongs to the addition before it, and bare days or hours to the request after them."""
    only_reminds = bool(second.entities) and all(each.role == "before" for each in second.entities)
    is_a_list = (first.text or "").rstrip(", ").endswith(("하고", "랑")) and bool(first.entities)
    ends_in_a_value = is_a_list and first.entities[-1].type in ("date", "time") and first.speech_act != "request"
    return ends_in_a_value or (only_reminds and first.concept == second.concept and first.concept.endswith("add"))


def requests_of(turn: Turn) -> list[Turn]:
    parts: list[Part] = []
    text, starts = turn.text or "", list[int]()
    for part, start in zip(turn.parts or (), turn.part_starts(), strict=False):
        if parts and _belong_together(parts[-1], part):
            whole = text[starts[-1] : start + len(part.text or "")]
            parts[-1] = replace(part, entities=parts[-1].entities + part.entities, text=whole)
        else:
            parts.append(part)
            starts.append(start)
    return list(replace(turn, parts=tuple(parts)).requests_apart()) or [turn]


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
        is_in_a_name = any(
            each.type in NAMES and (each.end or 0) > counter.end for each in _touching(turn.entities, number)
        )
        if count and count > 1 and counter.form in _TIMES and following != ["째"] and not is_in_a_name:
            first = morphemes[at - 1] if at and morphemes[at - 1].form == "총" else number
            yield Entity(COUNT, number.form + counter.form, first.start, counter.end, value=str(count))


def _touching(entities: Iterable[Entity] | None, span: Entity | Morpheme) -> list[Entity]:
    return [
        each for each in entities or () if (each.start or 0) < (span.end or 0) and (span.start or 0) < (each.end or 0)
    ]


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
        starts = (first.start for first in morphemes[max(0, at - _LONGEST_LENGTH) : at])
        lengths = ((start, resolve_duration((turn.text or "")[start:end])) for start in starts)
        for start, length in islice(((start, length) for start, length in lengths if length), 1):
            yield Entity("duration", (turn.text or "")[start:end], start, end, value=length.value)


def _apart_from_its_event(lead: Entity) -> list[Entity]:
    """면접 하루 전 may have been taken for one span."""
    words = lead.text.split() if lead.role == "before" and not lead.lead else []
    for cut in range(1, len(words)):
        if (rest := as_lead(replace(lead, text=" ".join(words[cut:])), ())).lead:
            return [Entity("content", title := " ".join(words[:cut]), lead.start, (lead.start or 0) + len(title)), rest]
    return []


def whole_entities(turn: Turn, now: datetime) -> list[Entity]:
    entities: list[Entity] = []
    for entity in sorted([*(turn.entities or ()), *_missed_lengths(turn)], key=lambda entity: entity.start or 0):
        if entities and (one := _as_one(turn, entities[-1], entity, now)):
            entities[-1] = one
        else:
            entities += (
                _apart_from_its_event(entity)
                or apart_from_its_stretch(entity, now)
                or [lunar_rule(entity, now) or entity]
            )
    if any(each.role in BOUNDS for each in entities):
        entities = [weekly_rule(each) or each for each in entities]
    for count in _counts(turn) if any(map(is_rule, entities)) else ():
        entities = _with_count(entities, count)
    return entities


def _groups(turn: Turn, entities: Sequence[Entity]) -> list[list[Entity]]:
    """A new group begins where a type comes back after another: 월요일 3시랑 | 수요일 5시."""
    groups: list[list[Entity]] = [[]]
    for entity in entities:
        earlier = [each for each in groups[-1] if each.role not in ("before", "not")]
        comes_back = any(slot_of(each) == slot_of(entity) for each in earlier) and earlier[-1].type != entity.type
        is_new = comes_back and entity.type in _LISTABLE and entity.role not in ("before", "not")
        only_says_how_often = is_rule(entity) and "BY" not in (entity.value or "")
        if is_new and not only_says_how_often and (entity.type != "content" or is_listed(turn, earlier[-1], entity)):
            groups.append([])
        groups[-1].append(entity)
    return groups


def is_listed(turn: Turn, first: Entity, second: Entity) -> bool:
    return cues.is_followed_by(turn, first, _AND, within=3) or "," in between(turn, first, second)


def are_all_meant(turn: Turn, count: int) -> bool:
    """Whether so many entries are plainly a list, and no choice or two ends of one thing."""
    joins = sum(is_listed(turn, *pair) for pair in pairwise(turn.entities or ()))
    return not cues.says(turn, cues.OR) and (count == 1 or joins > 0)


def _titles(turn: Turn, contents: Sequence[Entity]) -> list[Entity]:
    """Nouns that are apart but not listed name one event: 보험 만기라서 갱신."""
    titles: list[Entity] = []
    for entity in contents:
        if titles and not is_listed(turn, titles[-1], entity):
            known = titles[-1].text
            titles[-1] = replace(entity, text=known if entity.text in known else f"{known} {entity.text}")
        else:
            titles.append(entity)
    return titles


def _choices(turn: Turn, group: Sequence[Entity]) -> dict[str, list[Entity]]:
    choices: dict[str, list[Entity]] = {}
    for entity in group:
        if entity.role not in ("before", "not"):
            choices.setdefault(slot_of(entity), []).append(entity)
    choices |= as_one_rule(choices.get("date", ()))
    if "content" in choices:
        choices["content"] = _titles(turn, choices["content"])
    if "duration" in choices:  # 4주 동안 … 두 시간씩
        choices["duration"].sort(key=lambda entity: "T" in (entity.value or ""))
        if len(choices["duration"]) > 1 and "T" not in (choices["duration"][0].value or ""):
            choices["period"] = [replace(choices["duration"][0], type="period")]
    for slot in choices.keys() - {*_LISTABLE}:
        texts = dict.fromkeys(each.text for each in choices[slot])
        choices[slot] = [replace(choices[slot][-1], text=", ".join(texts))] if slot in NAMES else choices[slot][-1:]
    return {slot: list({each.value or each.text: each for each in own}.values()) for slot, own in choices.items()}


def each_entry(turn: Turn, entities: Sequence[Entity]) -> list[Details]:
    """What one group leaves out, it shares with its neighbours."""
    groups = [_choices(turn, group) for group in _groups(turn, entities)]
    shared = [entity for entity in entities if entity.role in ("before", "not")]
    found = []
    for at, own in enumerate(groups):
        choices = dict(own)
        for other in (*reversed(groups[:at]), *groups[at + 1 :]):
            is_same_event = "content" not in own or "content" not in other
            choices = {slot: each for slot, each in other.items() if slot == "date" or is_same_event} | choices
        found += [Details.of([*chosen, *shared]) for chosen in product(*choices.values())]
    return found
