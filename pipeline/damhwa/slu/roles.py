"""Entities' roles, such as `from` and `to` in a change, told from the words around each."""

from collections.abc import Sequence
from dataclasses import replace

from damhwa.core.turns import Entity, task_of
from damhwa.slu.entities import Span
from damhwa.slu.linear import Classifiers
from damhwa.slu.samples import Sample, located
from damhwa.slu.utterance import Utterance

_NO_ROLE = ""


def _features(utterance: Utterance, spans: Sequence[Span], own: Span, act: str, concept: str) -> list[str]:
    def word(morpheme_start: int, form: str) -> str:
        return next((f"<{span.type}>" for span in spans if span.start <= morpheme_start < span.end), form)

    morphemes, task = utterance.analysis.morphemes, task_of(concept).partition("-")[2]
    before = [word(m.start, m.form) for m in morphemes if m.end <= own.start][::-1]
    after = list(dict.fromkeys(word(m.start, m.form) for m in morphemes if m.start >= own.end))
    inside = [m.form for m in morphemes if own.start <= m.start < own.end]
    same_type = [span for span in spans if span.type == own.type]
    order = f"{any(span.start < own.start for span in same_type)}{any(span.start > own.start for span in same_type)}"
    rest = utterance.letters[own.end :]
    run_end = own.end  # 모레 3시로: the particle of the last entity in a run is for all of them
    for span in spans:
        run_end = span.end if span.start == run_end and span.type != own.type else run_end
    local = [
        f"o{order}",
        f"t{own.type}",
        f"c{concept.endswith(own.type)}{act}",
        f"i{inside[-1:]}",
        f"b{before[:1]}",
        *(f"a{after[:size]}" for size in (1, 2, 3)),
        *(f"l{rest[:size]}" for size in (1, 2, 3)),
        *(f"r{utterance.letters[run_end : run_end + size]}" for size in (1, 2)),
        f"e{own.type}{any(mark in utterance.letters for mark in ('매', '마다', '격주'))}{rest[:2]}",
    ]
    return [*local, *(f"{task}/{name}" for name in local), *(f"w{form}" for form in after), f"{task}{order}{rest[:1]}"]


def fit_roles(samples: Sequence[Sample]) -> Classifiers | None:
    """A template without roles says nothing of them, where there are sentences that do."""
    marked = [each for each in samples if each.spans and each.is_fully_marked and not each.turn.parts]
    has_role = [any(entity.role for entity in each.turn.entities or ()) for each in marked]
    if not any(has_role):
        return None
    trusts_all = not any(each.turn.is_written_out and own for each, own in zip(marked, has_role, strict=True))
    rows, roles, sources = [], [], []
    for sample, own in zip(marked, has_role, strict=True):
        turn, entities = sample.turn, sample.turn.entities or ()
        if (own or trusts_all or turn.is_written_out) and len(entities) == len(sample.spans):
            for span, entity in zip(sample.spans, entities, strict=True):
                rows.append(_features(sample.utterance, sample.spans, span, turn.speech_act or "", turn.concept or ""))
                roles.append(entity.role or _NO_ROLE)
                sources.append(turn.source)
    return Classifiers.fit(rows, {"role": roles}, sources)


def with_roles(
    roles: Classifiers, entities: Sequence[Entity], utterance: Utterance, act: str, concept: str
) -> tuple[Entity, ...]:
    places = located(entities, utterance)
    found = {
        entity: roles.likeliest(_features(utterance, list(places), span, act, concept), "role")
        for span, entity in places.items()
    }
    return tuple(replace(entity, role=found.get(entity) or None) for entity in entities)
