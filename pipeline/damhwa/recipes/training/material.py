"""The text that a model learns from, and what must be kept out of it."""

import gc
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from damhwa.asr import GENERAL
from damhwa.asr.ngram import NGrams
from damhwa.asr.vosk.class_lm import ClassLM
from damhwa.asr.vosk.stock_files import common_words
from damhwa.core.context import in_context
from damhwa.core.turns import Turn
from damhwa.corpus.domain import Domain
from damhwa.corpus.general import general_examples
from damhwa.corpus.generation import Generator
from damhwa.inference.model import graph_state
from damhwa.korean.lexicon import Lexicon
from damhwa.korean.text import letters
from damhwa.runtime.downloads import vosk_folder
from damhwa.runtime.errors import InputError
from damhwa.slu.accounting import frame_words
from damhwa.slu.parser import SemanticParser
from damhwa.slu.parts import fit_splitter
from damhwa.slu.roles import fit_roles
from damhwa.slu.samples import Example, Sample, samples_of
from damhwa.slu.understanding import Understander
from damhwa.slu.variation import Variation

TEXT_PAIRS = 60_000
"""How much unspoken dialogue is generated beside a corpus: text is cheap, and breadth of wording decides accuracy."""
FOLDS = 2
_RARE = 0.003  # of an entity type's mentions
_WORDING_ORDER = 4
_VARIANTS = 2
_GENERAL_SHARE = 0.3  # of the weight of a domain's own phrasings; more would drown a small one's tasks


def fold_of(turn: Turn) -> int:
    """A fold's lists come from a graph, and are read by an SLU, that learned from the other folds alone."""
    return turn.source // 64 % FOLDS  # the lower bits already choose the classifiers' trial set


@contextmanager
def without_collection() -> Iterator[None]:
    """The garbage collector would walk the material's million small, long-lived objects again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@dataclass(frozen=True)
class Material:
    examples: list[Example]
    general: list[Example]
    """What every domain is given. The words are the SLU's to know, but say nothing of what is likely."""
    kinds: Mapping[str, str]
    lexicon: Lexicon

    @classmethod
    def gather(
        cls, domain: Domain, corpus: Sequence[Turn], text_pairs: int, seed: int, *, everything: bool = False
    ) -> "Material":
        """The corpus's training turns and more from the domain. `everything` holds nothing back for a test."""
        generator = Generator(domain, "all" if everything else "train", f"text {seed}")
        text = generator.turns(text_pairs, with_written=False)
        written = [turn for dialogue in generator.written() for turn in dialogue]
        examples = [
            (turn, context)
            for turns in (list(corpus), written, list(text))
            for turn, context in in_context(turns)
            if turn.text and turn.form and (everything or turn.split != "test")
        ]
        if not any(turn.speaker == "user" for turn, _ in examples):
            raise InputError("there are no tagged user turns to learn from")
        tags, own = domain.tags, [example for example in examples if example[0].speaker == "user"]
        material = cls(
            examples, list(general_examples(own, tags.speech_acts, tags.concepts)), tags.entities, domain.lexicon
        )
        return material if everything else material.without([turn for turn in corpus if turn.split == "test"])

    def without(self, turns: Iterable[Turn]) -> "Material":
        """Without these user turns' phrasings, and without any sentence that has the same words as one of them."""
        held = [turn for turn in turns if turn.speaker == "user"]
        sources, sentences = {turn.source for turn in held}, {letters(turn.text or "") for turn in held}
        kept = [
            (turn, context)
            for turn, context in self.examples
            if turn.speaker == "system" or not (turn.source in sources or letters(turn.text or "") in sentences)
        ]
        return replace(self, examples=kept)

    def for_fold(self, fold: int, corpus: Sequence[Turn]) -> "Material":
        """What a model may know when it hears this fold. Some rare names go too, as real users bring new ones."""
        names = Counter(
            e.key for turn, _ in self.examples for e in turn.entities or () if self.kinds.get(e.type) == "name"
        )
        totals = Counter(kind for kind, _ in names.elements())
        hidden = {
            key
            for key, count in names.items()
            if count < _RARE * totals[key[0]] and zlib.crc32(key[1].encode()) % FOLDS == fold
        }
        rest = self.without(turn for turn in corpus if fold_of(turn) == fold)
        kept = [
            (turn, context)
            for turn, context in rest.examples
            if (turn.speaker == "system" or fold_of(turn) != fold)
            and not any(e.key in hidden for e in turn.entities or ())
        ]
        if not any(turn.speaker == "user" for turn, _ in kept):
            raise InputError("there are too few different phrasings to hold some out for training the rerankers")
        return replace(self, examples=kept)

    @property
    def user_examples(self) -> list[Example]:
        return [example for example in self.examples if example[0].speaker == "user"]

    @property
    def _name_types(self) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind == "name"]

    def class_lm(self, *, steered: bool = True) -> ClassLM:
        examples = self.user_examples
        states = [graph_state(context, self.kinds) if steered else GENERAL for _, context in examples]
        return ClassLM.fit([turn for turn, _ in examples], states, common_words(vosk_folder()), self._name_types)

    @cached_property
    def samples(self) -> list[Sample]:
        """A sentence that is written out comes with other values too, as a template does."""
        own, general = ({turn.source for turn, _ in examples} for examples in (self.user_examples, self.general))
        weight = min(1, _GENERAL_SHARE * len(own) / max(1, len(general)))
        samples = [*samples_of(self.examples), *(replace(each, weight=weight) for each in samples_of(self.general))]
        written = [each for each in samples if each.turn.is_written_out and each.turn.speaker == "user"]
        variation = Variation(samples)
        return samples + [variation.with_other_values(each) for each in written for _ in range(_VARIANTS)]

    @property
    def user_samples(self) -> list[Sample]:
        return [sample for sample in self.samples if sample.turn.speaker == "user"]

    def parser(self) -> SemanticParser:
        return SemanticParser.fit(self.examples, self.samples, self._name_types, self.lexicon)

    def understander(self) -> Understander:
        parser, samples = self.parser(), self.user_samples
        return Understander(
            parser, self.kinds, fit_roles(samples), fit_splitter(samples, parser), frozenset(frame_words(samples))
        )

    def wording(self) -> NGrams:
        turns = [turn for turn, _ in self.user_examples]
        texts, sources = [letters(turn.text or "") for turn in turns], [turn.source for turn in turns]
        return NGrams.fit(texts, _WORDING_ORDER, sources, damping=0.4)
