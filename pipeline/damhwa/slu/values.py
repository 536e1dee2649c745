"""The values of a form's dates and times."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from damhwa.core.context import Context
from damhwa.core.turns import Entity, SemanticForm
from damhwa.korean.lexicon import Lexicon
from damhwa.korean.when import is_about_past, resolve_date, resolve_time


def with_values(
    form: SemanticForm, text: str, kinds: Mapping[str, str], lexicon: Lexicon, now: datetime, context: Context
) -> SemanticForm:
    """`kinds` says which entity types are dates and which are times. A span that names none keeps no value."""
    # An hour may borrow its half of the day from earlier in the turn, or from the question that it answers.
    question = context.open_question
    earlier = list(question.entities) if question and question.speech_act.startswith("ask") else []
    entities: list[Entity] = []
    for entity in form.entities:
        value = None
        if kinds.get(entity.type) == "date":
            value = resolve_date(entity.text, now, past=is_about_past(text, lexicon))
        elif kinds.get(entity.type) == "time":
            same_type = [other for other in (*earlier, *entities) if other.type == entity.type]
            settled = [other.value for other in same_type if other.value and not other.alternatives]
            near = settled[-1] if settled else None
            value = resolve_time(entity.text, now, sentence=text, near=near, lexicon=lexicon)
        if value:
            entity = replace(entity, value=value.value, alternatives=value.alternatives, date=value.date)
        entities.append(entity)
    return replace(form, entities=tuple(entities))
