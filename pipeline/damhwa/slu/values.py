"""The values of a form's entities, by their kinds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache

from damhwa.core.context import Context
from damhwa.core.turns import Entity, Part, SemanticForm
from damhwa.korean.lexicon import NO_WORDS, Lexicon
from damhwa.korean.quantities import resolve_digits, resolve_duration, resolve_money, resolve_number
from damhwa.korean.when import Value, is_about_past, resolve_date, resolve_time
from damhwa.slu.related import as_lead, in_full, moved_within_its_week, past_the_month_s_end

WORDED_KINDS = ("date", "time", "duration")
"""Their values need no numeral: 모레, 저녁, 사흘."""
_ANY_DAY = datetime(2024, 1, 1)


@dataclass(frozen=True)
class Surroundings:
    now: datetime
    sentence: str = ""
    lexicon: Lexicon = NO_WORDS
    near: str | None = None
    """An earlier time, whose half of the day an hour may borrow."""


RESOLVERS: dict[str, Callable[[str, Surroundings], Value | None]] = {
    "date": lambda span, around: resolve_date(span, around.now, past=is_about_past(around.sentence, around.lexicon)),
    "time": lambda span, around: resolve_time(
        span, around.now, sentence=around.sentence, near=around.near, lexicon=around.lexicon
    ),
    "number": lambda span, _: resolve_number(span),
    "money": lambda span, _: resolve_money(span),
    "duration": lambda span, _: resolve_duration(span),
    "digits": lambda span, _: resolve_digits(span),
}


@lru_cache(maxsize=4096)
def has_value(kind: str, span: str) -> bool:
    return RESOLVERS[kind](span, Surroundings(_ANY_DAY)) is not None


def _resolved(part: Part, text: str, kinds: Mapping[str, str], around: Surroundings, asked: Sequence[Entity]) -> Part:
    done: list[Entity] = []
    for entity, wording in in_full(part.entities, text, kinds):
        same_type = [other for other in (*asked, *done) if other.type == entity.type and other.role != "before"]
        settled = [other.value for other in same_type if other.value and not other.alternatives]
        own, value = replace(around, near=settled[-1] if settled else None), None
        if resolve := RESOLVERS.get(kinds.get(entity.type, "")):
            shared = past_the_month_s_end(resolve(wording, own), entity, done) if wording != entity.text else None
            value = moved_within_its_week(entity, done, own.now) or shared or resolve(entity.text, own)
        done.append(replace(entity, **vars(value)) if value else entity)
    return replace(
        part, entities=tuple(as_lead(entity, done) if entity.role == "before" else entity for entity in done)
    )


def with_values(
    form: SemanticForm, text: str, kinds: Mapping[str, str], lexicon: Lexicon, now: datetime, context: Context
) -> SemanticForm:
    """`kinds` has each entity type's kind. A span that names no value keeps none."""
    # An hour may borrow its half of the day from earlier in its request, or from the question that it answers.
    question = context.open_question
    asked = question.entities if question and question.speech_act.startswith("ask") else ()
    parts = [
        _resolved(part, text, kinds, Surroundings(now, part.text or text, lexicon), asked) for part in form.requests
    ]
    return SemanticForm.of_parts(parts)
