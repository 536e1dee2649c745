"""The entries that one request speaks of: 월요일하고 수요일 3시 is two, and 민수랑 지영이랑 회의 is one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product
from math import prod

from damhwa.assistant import cues
from damhwa.assistant.details import NAMES, Details, is_rule, slot_of
from damhwa.assistant.repetitions import as_one_rule
from damhwa.assistant.spans import is_listed
from damhwa.assistant.talk import DeclinedError
from damhwa.assistant.wording import Phrase
from damhwa.core.turns import Entity, Turn

_LISTABLE = ("date", "time", "content")
_MOST_ENTRIES = 14
_TOO_MANY = Phrase("한 번에 {0}건까지만 다룰 수 있어요.", "I can take at most {0} at a time.")(_MOST_ENTRIES)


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
    found: list[Details] = []
    for at, own in enumerate(groups):
        choices = dict(own)
        for other in (*reversed(groups[:at]), *groups[at + 1 :]):
            is_same_event = "content" not in own or "content" not in other
            choices = {slot: each for slot, each in other.items() if slot == "date" or is_same_event} | choices
        if len(found) + prod(map(len, choices.values())) > _MOST_ENTRIES:
            raise DeclinedError(_TOO_MANY)
        found += [Details.of([*chosen, *shared]) for chosen in product(*choices.values())]
    return found
