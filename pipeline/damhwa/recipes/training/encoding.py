"""The encoder, and the confidence in a form, which is learned on wording that neither it nor the SVMs have seen."""

import logging
from dataclasses import dataclass
from importlib.util import find_spec
from typing import NamedTuple

from damhwa.core.turns import Turn
from damhwa.inference.model import Model, read_settings
from damhwa.korean.text import letters
from damhwa.recipes.training.material import Material
from damhwa.runtime.errors import ModelError, UsageError
from damhwa.runtime.resources import DEFAULT_MODEL
from damhwa.runtime.workers import cores
from damhwa.slu.calibration import fit_chance
from damhwa.slu.encoder.frozen import fit_frozen
from damhwa.slu.encoder.heads import Heads
from damhwa.slu.encoder.running import TextEncoder
from damhwa.slu.samples import Example
from damhwa.slu.understanding import FROZEN, SVM, TUNED, reader_name
from damhwa.slu.variation import Variation

log = logging.getLogger(__name__)

EPOCHS = 10
_HELD_OUT_SHARE, _FEWEST_HELD_OUT = 9, 200


class Calibrated(NamedTuple):
    heads: Heads | None
    form_chances: dict[str, dict[str, float]]


def held_out(material: Material) -> list[Example]:
    """One turn of every few phrasings. Templates share their lists and so flatter: they are the last resort."""
    turns = {turn.source: (turn, context) for turn, context in material.user_examples if letters(turn.text or "")}
    examples = [example for source, example in turns.items() if source % _HELD_OUT_SHARE == 0]
    written = [example for example in examples if example[0].is_written_out]
    return next((own for own in (written, examples) if len(own) >= _FEWEST_HELD_OUT), [])


def _is_right(reference: Turn, found: Turn) -> bool:
    tags = [[(part.speech_act, part.concept) for part in turn.parts or ()] for turn in (reference, found)]
    return bool(reference.form and found.form and reference.form.key == found.form.key and tags[0] == tags[1])


@dataclass(frozen=True)
class EncoderPlan:
    encoder: str = FROZEN
    epochs: int = EPOCHS

    @property
    def takes_all_cores(self) -> bool:
        return self.encoder == TUNED

    def check(self) -> None:
        if self.encoder == TUNED and not find_spec("torch"):
            raise UsageError("--encoder tuned needs PyTorch: install damhwa with its [tune] extra")

    def heads(self, material: Material) -> Heads | None:
        samples = material.user_samples
        if self.encoder == TUNED:
            from damhwa.slu.encoder.fine_tuning import fine_tune

            return fine_tune(samples, Variation(samples).as_if_heard, self.epochs, cores())
        try:
            # The published encoder is weak in Korean. The built-in model's does far better, on other subjects too.
            return fit_frozen(samples, Model.load().heads().changes) if self.encoder == FROZEN else None
        except ModelError as error:
            log.warning("Going on without the encoder: %s", error)
            return None

    def run(self, material: Material) -> Calibrated:
        examples = held_out(material)
        rest = material.without(turn for turn, _ in examples)
        heads = self.heads(rest)
        heads = heads and Heads.from_arrays(heads.arrays())  # rounded as they will be stored
        if not examples:
            log.info("Too few phrasings to hold some out; keeping the built-in confidence")
            built_in = read_settings(DEFAULT_MODEL).form_chances
            return Calibrated(heads, {FROZEN: built_in[SVM]} | built_in)
        understander, chances = rest.understander(), {}
        for encoder in (None, TextEncoder(heads)) if heads else (None,):
            found = [understander.understand(turn.text or "", context, encoder=encoder) for turn, context in examples]
            is_right = [
                _is_right(turn, Turn().meaning(each.form)) for (turn, _), each in zip(examples, found, strict=True)
            ]
            chances[reader_name(encoder)] = fit_chance([each.signs for each in found], is_right)
            log.info("%s: %d of %d held-out forms are right", reader_name(encoder), sum(is_right), len(is_right))
        return Calibrated(heads, chances)
