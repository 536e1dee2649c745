"""Entities' edges, mended where the tagger cut through a value or a Latin word."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from damhwa.core.turns import Entity
from damhwa.korean.quantities import MONEY, WRITTEN_DIGITS, count_pattern, resolve_number
from damhwa.korean.text import letters
from damhwa.slu.entities import Dictionary
from damhwa.slu.values import WORDED_KINDS, has_value

_LATIN_OR_DIGITS = re.compile(r"[A-Za-z\d]+(?:[&:./+#-][A-Za-z\d]+)*[+#]*")
_EACH, _MOST_CUT_OFF = "마다", 2  # letters
_MOSTLY = 0.8
_OPEN_KINDS = ("name", "value")
_WHOLES = {"money": MONEY, "digits": WRITTEN_DIGITS, **dict.fromkeys(_OPEN_KINDS, _LATIN_OR_DIGITS)}
_TAKING_BACK = re.compile(r"\W*(?:[아어음]\W+)?아니(?:다|야|지)?\W+")  # 화요일 아니 수요일
_PARTICLE = re.compile(r"(?![가-힣])|이|[을를은는가도만요에랑과와로씩입예인으하주줘쯤정짜]")


def _placed(entity: Entity, text: str, start: int, end: int) -> Entity:
    words = text[start:end]
    start += len(words) - len(words.lstrip())
    return replace(entity, text=words.strip(), start=start, end=start + len(words.strip()))


def _overlaps(entity: Entity, match: re.Match[str]) -> bool:
    return (entity.start or 0) < match.end() and match.start() < (entity.end or 0)


def _counter(value: str) -> str | None:
    """Of a known value, whose spaces are lost: 세두름 is not the vague 세두 and 름."""
    spaced = (resolve_number(f"{value[:cut]} {value[cut:]}") for cut in range(len(value), 0, -1))
    return next((found.unit or "" for found in spaced if found), None)


class Edges:
    def __init__(self, kinds: Mapping[str, str], dictionary: Dictionary) -> None:
        """A domain's own counters are those of its values."""
        self._kinds, self._dictionary = kinds, dictionary
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        for name, values in dictionary.values.items():
            if kinds.get(name) in ("number", "value"):
                units = [unit for unit in map(_counter, values) if unit is not None]
                is_a_count = kinds[name] == "number" or len(units) >= _MOSTLY * len(values)
                for unit in filter(None, units if is_a_count else ()):
                    uses[unit][name] += 1
        self._type_of = {unit: own.most_common(1)[0][0] for unit, own in uses.items()}
        self._counts = count_pattern(self._type_of) if self._type_of else None

    def _whole(self, entity: Entity, text: str, others: Sequence[Entity]) -> Entity:
        """It never grows into an entity of another type."""
        kind, start, end = self._kinds.get(entity.type, ""), entity.start or 0, entity.end or 0
        rivals = [other for other in others if other.type != entity.type]
        first = max((other.end or 0 for other in rivals if (other.end or 0) <= start), default=0)
        last = min((other.start or 0 for other in rivals if (other.start or 0) >= end), default=len(text))
        for match in pattern.finditer(text, first, last) if (pattern := _WHOLES.get(kind)) else ():
            if _overlaps(entity, match) and (kind != "money" or has_value(kind, match[0])):
                start, end = min(start, match.start()), max(end, match.end())
        return _placed(entity, text, start, end)

    def _readable(self, entity: Entity, text: str, others: Sequence[Entity]) -> Entity:
        """A date or a time grows by the few letters that give it a value, and takes its 마다."""
        kind, start, end = self._kinds.get(entity.type, ""), entity.start or 0, entity.end or 0
        if kind not in WORDED_KINDS:
            return entity
        limit = min((other.start or 0 for other in others if (other.start or 0) >= end), default=len(text))
        ends = [
            each for each in range(end, min(end + _MOST_CUT_OFF, limit) + 1) if text[end:each] == text[end:each].strip()
        ]
        first_try = [end + len(_EACH)] if text.startswith(_EACH, end, limit) else []
        grown = next((each for each in (*first_try, *ends) if has_value(kind, text[start:each])), end)
        return _placed(entity, text, start, grown)

    def _is_fixed(self, name: Entity, count: re.Match[str]) -> bool:
        """A known name, a value of another kind, or a name that the count is the beginning of."""
        is_open = self._kinds.get(name.type) in _OPEN_KINDS and letters(name.text) not in self._dictionary.types
        return not is_open or (name.start or 0) >= count.start() or (name.end or 0) > count.end()

    def _with_count(self, entities: Sequence[Entity], count: re.Match[str]) -> list[Entity]:
        """The count as one entity. A name gives up its part of it, as 김밥 열 does in 김밥 열두 줄."""
        text, value = count.string, resolve_number(count[0])
        own = [entity for entity in entities if _overlaps(entity, count)]
        counting = [entity.type for entity in own if entity.type in self._type_of.values()]
        names = [entity for entity in own if entity.type not in counting]
        is_plain = (" " in count[0] or count[0][0].isdigit()) and _PARTICLE.match(text, count.end())  # unlike 세대
        if not value or any(self._is_fixed(name, count) for name in names) or not (counting or (names and is_plain)):
            return list(entities)
        kind = counting[0] if counting else self._type_of.get(value.unit or "")
        return [
            *(entity for entity in entities if entity not in own),
            *(_placed(name, text, name.start or 0, count.start()) for name in names),
            *([Entity(kind, count[0], *count.span())] if kind else []),
        ]

    def mended(self, entities: Sequence[Entity], text: str) -> tuple[Entity, ...]:
        found = [self._readable(self._whole(entity, text, entities), text, entities) for entity in entities]
        for count in self._counts.finditer(text) if self._counts else ():
            found = self._with_count(found, count)
        apart: list[Entity] = []
        for entity in sorted(found, key=lambda entity: (entity.start, -(entity.end or 0))):
            done = apart[-1].end or 0 if apart else 0
            if apart and apart[-1].type == entity.type and _TAKING_BACK.fullmatch(text[done : entity.start]):
                apart.pop()
            if text[max(done, entity.start or 0) : entity.end].strip():
                apart.append(_placed(entity, text, max(done, entity.start or 0), entity.end or 0))
        return tuple(apart)
