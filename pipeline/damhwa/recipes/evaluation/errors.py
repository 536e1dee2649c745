"""One result's errors against its reference."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from operator import attrgetter

import numpy as np
from rapidfuzz.distance import Levenshtein

from damhwa.core.turns import Turn
from damhwa.korean.morphemes import analyse
from damhwa.korean.text import letters, spoken, written


@dataclass(frozen=True)
class Errors:
    """Counts that add up over turns."""

    word_errors: int
    words: int
    morpheme_errors: int
    morphemes: int
    letter_errors: int
    letters: int
    written_errors: int
    written: int
    tagged: int
    wrong_forms: int
    right_acts: int
    right_concepts: int
    matched_entities: int
    """Counted on both sides, as F1 does."""
    entities: int


# Each rate as a numerator and a denominator.
RATES = {
    "wer": ("word_errors", "words"),
    "morpheme_wer": ("morpheme_errors", "morphemes"),
    "cer": ("letter_errors", "letters"),
    "written_cer": ("written_errors", "written"),
    "ser": ("wrong_forms", "tagged"),
    "act": ("right_acts", "tagged"),
    "concept": ("right_concepts", "tagged"),
    "entity_f1": ("matched_entities", "entities"),
}
_DURATION = "duration"  # the paper has no such type, so a reference need not mark it
ERROR_RATES = ("wer", "morpheme_wer", "cer", "ser")
_COLUMNS = [field.name for field in fields(Errors)]


def _morphemes(text: str) -> list[str]:
    return [morpheme.form for morpheme in analyse(letters(text)).morphemes]


def count_errors(reference: Turn, result: Turn) -> Errors:
    said, heard = reference.spoken or reference.text or "", result.text or ""
    counts = []
    for units in (lambda text: spoken(text).split(), _morphemes, letters):
        counts += [Levenshtein.distance(units(said), units(heard)), len(units(said))]
    as_written = written(reference.text or said)
    counts += [Levenshtein.distance(as_written, written(heard)), len(as_written)]
    if (wanted := reference.form) is None:
        return Errors(*counts, *[0] * 6)
    ours, theirs = wanted.key[2], {entity.key for entity in result.entities or ()}
    if _DURATION not in wanted.entity_types:
        theirs = {key for key in theirs if key[0] != _DURATION}
    act, concept = wanted.speech_act == result.speech_act, wanted.concept == result.concept
    tags = [
        1,
        int(not (act and concept and ours == theirs)),
        int(act),
        int(concept),
        2 * len(ours & theirs),
        len(ours) + len(theirs),
    ]
    return Errors(*counts, *tags)


@dataclass(frozen=True)
class Attempt:
    """What one system made of one turn."""

    errors: Errors
    text: str = ""
    speech_act: str | None = None
    concept: str | None = None
    entities: Sequence[Sequence[str]] = ()
    """Each entity's type and text."""
    status: str | None = None
    confidence: float | None = None
    engine: str | None = None

    @classmethod
    def of(cls, reference: Turn, result: Turn) -> "Attempt":
        entities = [(entity.type, entity.text) for entity in result.entities or ()]
        details = (result.speech_act, result.concept, entities, result.status, result.confidence, result.engine)
        return cls(count_errors(reference, result), result.text or "", *details)


def fewest(options: list[Errors]) -> Errors:
    """The oracle: for each measure, the best that any hypothesis does."""
    best = min(options, key=lambda errors: (errors.wrong_forms, errors.letter_errors))
    least = {
        name: min(getattr(errors, name) for errors in options)
        for name in ("word_errors", "morpheme_errors", "letter_errors", "written_errors")
    }
    return Errors(**vars(best) | least)


def as_table(turns: list[Errors]) -> np.ndarray:
    return np.array(list(map(attrgetter(*_COLUMNS), turns)), float).reshape(-1, len(_COLUMNS))


def rate(name: str, totals: np.ndarray) -> np.ndarray:
    """NaN where there is nothing to count."""
    above, below = (totals[..., _COLUMNS.index(column)] for column in RATES[name])
    return np.asarray(np.divide(above, below, out=np.full(np.shape(above), np.nan), where=below > 0))
