"""Single turns for the report: what was confused, and what the ranker fixed and broke."""

import base64
import io
import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from damhwa.audio import RATE
from damhwa.audio.reading import read
from damhwa.audio.speech import WHOLE_SECONDS
from damhwa.core.turns import Entity, Turn
from damhwa.korean.text import compose, letters, spoken
from damhwa.recipes.evaluation.contest import FIRST, Trial
from damhwa.recipes.evaluation.errors import Attempt
from damhwa.recipes.evaluation.metrics import COMPARED
from damhwa.recipes.evaluation.tables import Table
from damhwa.rerank.registry import DISCOURSE
from damhwa.runtime.errors import InputError

log = logging.getLogger(__name__)

_MOST_EXAMPLES, _MOST_CONFUSIONS = 20, 10
_NOTHING = "∅"


class MarkedText(NamedTuple):
    """A part of a text or of a form. An empty, wrong one stands where letters were left out."""

    text: str
    is_wrong: bool


@dataclass(frozen=True)
class Version:
    """One system's text and form for a turn."""

    system: str
    text: list[MarkedText]
    form: list[MarkedText]


@dataclass(frozen=True)
class ChangedTurn:
    reference: Turn
    prompt: str
    audio: str | None
    """A data URL."""
    versions: list[Version]


@dataclass(frozen=True)
class Changes:
    verb: str
    count: int
    examples: list[ChangedTurn]


def _said(reference: Turn) -> str:
    return reference.spoken or reference.text or ""


def _misheard_words(said: str, heard: str) -> Iterator[tuple[str, str]]:
    """Each run of wrong words with the words that were said. Spacing alone is no confusion."""
    right, written = spoken(said).split(), spoken(heard).split()
    for _, start, end, own_start, own_end in SequenceMatcher(None, right, written, autojunk=False).get_opcodes():
        wanted, got = " ".join(right[start:end]), " ".join(written[own_start:own_end])
        if letters(wanted) != letters(got):
            yield wanted, got


def _commonest(title: str, pairs: Iterable[tuple[str | None, str | None]]) -> Table:
    counts = Counter((wanted or _NOTHING, got or _NOTHING) for wanted, got in pairs if wanted != got)
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:_MOST_CONFUSIONS]
    return Table(title, ["reference", "result", "times"], [[*pair, str(count)] for pair, count in ranked])


def confusions(trials: Sequence[Trial]) -> list[Table]:
    """The discourse ranker's commonest mistakes, of each kind that it made."""

    def pairs(*, tagged: bool) -> Iterator[tuple[Turn, Attempt]]:
        return ((trial.reference, trial.systems[DISCOURSE]) for trial in trials if trial.reference.form or not tagged)

    misheard = (words for said, result in pairs(tagged=False) for words in _misheard_words(_said(said), result.text))
    found = [
        _commonest("Speech acts", ((said.speech_act, result.speech_act) for said, result in pairs(tagged=True))),
        _commonest("Concepts", ((said.concept, result.concept) for said, result in pairs(tagged=True))),
        _commonest("Words", misheard),
    ]
    return [table for table in found if table.rows]


def _spellings(text: str) -> Iterator[tuple[str, range]]:
    """Each part of a written text with its place in `letters(text)`: 15 has two letters there, a space none."""
    for change, start, end, first, last in SequenceMatcher(None, text, letters(text), autojunk=False).get_opcodes():
        if change == "equal":
            yield from ((character, range(at, at + 1)) for at, character in enumerate(text[start:end], first))
        else:
            for part in re.findall(r"\w+|\W+", text[start:end]):
                yield part, range(first, last) if part[0].isalnum() else range(0)


def marked(text: str, said: str) -> list[MarkedText]:
    """`text` as written, with the letters marked that the error rate counts: 3시 for 세 시 is right."""
    edits = Levenshtein.editops(letters(text), letters(said))
    wrong = {edit.src_pos for edit in edits if edit.tag != "insert"}
    gaps = {edit.src_pos for edit in edits if edit.tag == "insert"}
    pieces = []
    for part, places in _spellings(compose(text)):
        if places and places.start in gaps:
            pieces.append(MarkedText("", True))
        pieces.append(MarkedText(part, bool(wrong.intersection(places) or gaps.intersection(places[1:]))))
    if len(letters(text)) in gaps:
        pieces.append(MarkedText("", True))
    runs = groupby(pieces, key=lambda piece: piece.is_wrong)
    return [MarkedText("".join(piece.text for piece in run), is_wrong) for is_wrong, run in runs]


def _form(result: Attempt, reference: Turn) -> list[MarkedText]:
    entities, wanted = [Entity(kind, text) for kind, text in result.entities], reference.form
    tags = ((result.speech_act, reference.speech_act), (result.concept, reference.concept))
    pieces = [MarkedText(tag, bool(wanted and tag != right)) for tag, right in tags if tag]
    pieces += [MarkedText(f"{e.type}: {e.text}", bool(wanted and e.key not in wanted.key[2])) for e in entities]
    types = {entity.type for entity in entities}
    return pieces + [MarkedText(f"no {kind}", True) for kind in sorted(wanted.entity_types - types if wanted else ())]


def _audio_url(turn: Turn) -> str | None:
    """MP3, since every browser plays it, and Ogg's random stream number would change the file at each run."""
    import soundfile

    if not turn.audio:
        return None
    start, encoded = turn.start or 0, io.BytesIO()
    try:
        samples = read(turn.audio, start, min(turn.end or math.inf, start + WHOLE_SECONDS))
    except InputError as error:
        log.warning("The report goes without the audio of row %s: %s", turn.id, error)
        return None
    if not len(samples):
        return None
    # A system's own libsndfile may be built without MP3.
    encoding, media_type = ("MP3", "mpeg") if "MP3" in soundfile.available_formats() else ("FLAC", "flac")
    soundfile.write(encoded, samples.clip(-1, 1), RATE, format=encoding)
    return f"data:audio/{media_type};base64,{base64.b64encode(encoded.getvalue()).decode()}"


def _example(trial: Trial) -> ChangedTurn:
    reference = trial.reference
    versions = [
        Version(system, marked(trial.systems[system].text, _said(reference)), _form(trial.systems[system], reference))
        for system in COMPARED
    ]
    return ChangedTurn(reference, trial.prompt, _audio_url(reference), versions)


def changes(trials: Sequence[Trial], kind: str) -> Iterator[Changes]:
    """The turns whose form, or without tags whose text, became right or stopped being right."""

    def is_right(result: Attempt) -> bool:
        return not (result.errors.wrong_forms if kind == "ser" else result.errors.letter_errors)

    for verb, better, worse in (("fixed", DISCOURSE, FIRST), ("broke", FIRST, DISCOURSE)):
        own = [
            at for at, trial in enumerate(trials) if is_right(trial.systems[better]) > is_right(trial.systems[worse])
        ]
        # Evenly spread, so that the examples are not all from the first dialogues and voices.
        shown = min(len(own), _MOST_EXAMPLES)
        yield Changes(verb, len(own), [_example(trials[own[at * len(own) // shown]]) for at in range(shown)])
