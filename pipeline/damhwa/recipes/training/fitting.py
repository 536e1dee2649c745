"""Training: the SLU and language models from text, and the rerankers from decoded lists."""

import logging
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from damhwa.asr import PROMPTED
from damhwa.asr.registry import STOCK_VOSK, WHISPER
from damhwa.asr.whisper.folder import public_name, whisper_name
from damhwa.audio.degrade import Acoustics
from damhwa.core.context import Context, in_context
from damhwa.core.turns import Hypothesis, Turn, dialogues
from damhwa.corpus.domain import Domain
from damhwa.inference.model import Settings, check_model_folder, read_settings, save_model, understanding_arrays
from damhwa.korean.text import letters
from damhwa.recipes.training.decoding import WHISPER_TURNS, Decoding
from damhwa.recipes.training.encoding import EncoderPlan
from damhwa.recipes.training.material import FOLDS, TEXT_PAIRS, Material, fold_of, without_collection
from damhwa.recipes.training.paper_models import Judged, fit_rankers, judged_by_damhwa, judged_by_the_paper
from damhwa.rerank.candidates import (
    OTHER,
    POOL_KINDS,
    Lists,
    all_candidates,
    is_foreign,
    lists_by_family,
    own_texts,
    suggestion,
)
from damhwa.rerank.features import FeatureExtractor
from damhwa.rerank.ranking import Outcome, PoolWeights
from damhwa.runtime.downloads import WHISPER_SMALL, vosk_folder
from damhwa.runtime.errors import InputError
from damhwa.runtime.packed import Packed
from damhwa.runtime.resources import DEFAULT_MODEL
from damhwa.runtime.workers import Workers
from damhwa.slu.names import Names
from damhwa.slu.paper import PaperParser
from damhwa.slu.samples import Example

log = logging.getLogger(__name__)

_MOST_TURNS_A_FOLD, _MOST_TEXT_A_FOLD = 1300, 20_000  # the rankers have few weights, and gain nothing from more
_ENCODER, _TEXT = "encoder", "text"
_TEXT_FOR_PROMPTS = 5000
_FEWEST_POOLS = 200
# So that the ranker learns how far context and personal words can be trusted.
_WRONG_CONTEXT_SHARE, _NAMES_SHARE, _NAMES_LISTED = 0.1, 0.5, 500


def _pooled(turn: Turn) -> Lists:
    """Beside other lists, stock Vosk's is there for the paper's models alone."""
    heard = [each for each in turn.hypotheses or () if not is_foreign(each)]
    return lists_by_family([each for each in heard if each.engine != STOCK_VOSK] or heard)


def _has_stock_list(turn: Turn) -> bool:
    return any(each.engine == STOCK_VOSK for each in turn.hypotheses or ())


def _pools_of(turn: Turn, dice: random.Random) -> Iterator[Lists]:
    """The turn's lists as each engine setting would have them, and as another recognizer's."""
    lists = _pooled(turn)
    yield lists
    if len(lists) > 1:
        for name, heard in lists.items():  # alone, an engine has no other's texts to score
            yield {name: [each for each in heard if suggestion(each) in (None, PROMPTED)]}
        has_scores, heard = dice.random() < 0.6, own_texts(lists[dice.choice(sorted(lists))])
        yield {OTHER: [Hypothesis(each.text, each.score if has_scores else None) for each in heard]}


def _some_new_names(extractor: FeatureExtractor, examples: list[Example], dice: random.Random) -> Names:
    """Most of the examples' names that the SLU has not learned, as a user would list them."""
    entities = (entity for turn, _ in examples for entity in turn.entities or ())
    names = (entity for entity in entities if extractor.kinds.get(entity.type) == "name")
    new = sorted({(name.type, name.text) for name in names if not extractor.parser.knows(letters(name.text))})
    listed = defaultdict(list)
    for kind, text in dice.sample(new, min(_NAMES_LISTED, len(new) * 4 // 5)):
        listed[kind].append(text)
    return Names(listed)


def _outcomes(extractor: FeatureExtractor, examples: list[Example]) -> Iterator[Outcome]:
    dice = random.Random(0)
    some_names, no_names = _some_new_names(extractor, examples, dice), Names()
    for turn, own_context in examples:
        context = dice.choice(examples)[1] if dice.random() < _WRONG_CONTEXT_SHARE else own_context
        names = some_names if dice.random() < _NAMES_SHARE else no_names
        said, form = letters(turn.spoken or turn.text or ""), turn.form
        for lists in _pools_of(turn, dice):
            if form and (candidates := all_candidates(lists, context.earlier_attempts, names)):
                pool = extractor.extract(lists, candidates, context, names)
                errors = np.array([Levenshtein.distance(said, candidate.letters) for candidate in candidates])
                keys, as_said = (
                    [parse.form.key for parse in pool.parses],
                    extractor.parser.parse(turn.text or "", context),
                )
                is_right = np.array([key == form.key for key in keys])
                yield Outcome(pool, errors, is_right, is_right | [key == as_said.form.key for key in keys])


class _Fold(NamedTuple):
    outcomes: list[Outcome]
    judged: Judged
    judged_plainly: Judged
    """By the paper's own SLU."""


@dataclass(frozen=True)
class Training:
    domain: Domain
    corpus: Sequence[Turn]
    text_pairs: int = TEXT_PAIRS
    seed: int = 0
    everything: bool = False
    whisper: str | None = None
    encoder: EncoderPlan = field(default_factory=EncoderPlan)

    def _material(self, text_pairs: int) -> Material:
        return Material.gather(self.domain, self.corpus, text_pairs, self.seed, everything=self.everything)

    @without_collection()
    def _part(self, name: int | str) -> Any:
        """A fold's outcomes; or the encoder; or all else that is learned from the whole text."""
        if isinstance(name, int):
            return self._fold(name)
        material = self._material(self.text_pairs)
        if name == _ENCODER:
            return self.encoder.run(material)
        understander = material.understander()
        paper = PaperParser.fit(material.user_samples, understander.parser.priors)
        return understanding_arrays(understander, material.wording(), paper), material.class_lm()

    def _fold(self, fold: int) -> _Fold:
        examples = [
            (turn, context)
            for turn, context in in_context(self.corpus)
            if turn.hypotheses
            and turn.form
            and turn.split != "test"
            and fold_of(turn) == fold
            and not turn.is_marked("unintelligible")
        ]
        if not examples:
            return _Fold([], [], [])
        examples.sort(key=lambda example: -len(_pooled(example[0])))
        examples = examples[:_MOST_TURNS_A_FOLD]
        material = self._material(min(self.text_pairs, _MOST_TEXT_A_FOLD)).for_fold(fold, self.corpus)
        extractor, judged_plainly = FeatureExtractor(material.parser(), material.wording(), material.kinds), []
        if any(_has_stock_list(turn) for turn, _ in examples):
            paper = PaperParser.fit(material.user_samples, extractor.parser.priors)
            judged_plainly = judged_by_the_paper(examples, paper)
        return _Fold(list(_outcomes(extractor, examples)), judged_by_damhwa(examples, extractor), judged_plainly)

    def _decoded(self, workers: Workers, whisper_turns: int) -> "Training":
        """With lists for the recordings that have none."""

        def is_waiting(turn: Turn) -> bool:
            return bool(turn.audio) and turn.speaker == "user" and turn.hypotheses is None and turn.split != "test"

        if not any(map(is_waiting, self.corpus)):
            return self
        waiting = Packed(turn if is_waiting(turn) else replace(turn, audio=None) for turn in self.corpus)
        with tempfile.TemporaryDirectory() as scratch:
            decoding = Decoding(
                self.domain, Path(scratch), Acoustics(), self.text_pairs, whisper_turns, self.seed, self.whisper
            )
            return replace(self, corpus=Packed(decoding.run(waiting, workers)))

    def _with_tagged_prompts(self) -> "Training":
        """Context is learned from tags, so a prompt or a system row without them is analysed by the domain's SLU."""
        if not any(turn.prompt or (turn.speaker == "system" and turn.text and not turn.form) for turn in self.corpus):
            return self
        material = Material.gather(self.domain, [], _TEXT_FOR_PROMPTS, self.seed)
        parser, turns = material.parser(), []
        for number, positions in enumerate(dialogues(self.corpus)):
            context = Context()
            for row in (self.corpus[position] for position in positions):
                asked = [Turn(speaker="system", text=row.prompt, split=row.split)] if row.prompt else []
                for turn in (*asked, replace(row, prompt=None)):
                    if turn.speaker == "system" and turn.text and not turn.form:
                        marks = {**turn.extra, "repeat": parser.asks_to_repeat(turn.text)}
                        turn = replace(turn, extra=marks).meaning(parser.parse(turn.text, context, "system").form)
                    context = context.after(turn, asks_to_repeat=turn.is_marked("repeat"))
                    turns.append(replace(turn, dialogue=str(number)))
        return replace(self, corpus=turns)

    def _whisper_of_lists(self) -> str:
        """A corpus that does not say is from before there was a choice."""
        names = Counter(
            str(turn.extra.get("whisper", WHISPER_SMALL))
            for turn in self.corpus
            if any(hypothesis.engine == WHISPER for hypothesis in turn.hypotheses or ())
        )
        return names.most_common(1)[0][0] if names else public_name(whisper_name(self.whisper))

    def _check_tags(self) -> None:
        tags = self.domain.tags
        for turn in self.corpus:
            used = [
                (turn.speech_act, tags.speech_acts),
                (turn.concept, tags.concepts),
                *((e.type, tags.entities) for e in turn.entities or ()),
            ]
            if unknown := [tag for tag, known in used if tag is not None and tag not in known]:
                raise InputError(f"row {turn.id}: the {tags.name} domain has no tag {unknown[0]!r}; see --domain")

    def run(self, folder: Path, workers: Workers, whisper_turns: int = WHISPER_TURNS) -> None:
        check_model_folder(folder)
        self._check_tags()
        self.encoder.check()
        vosk_folder()
        decoded = self._with_tagged_prompts()._decoded(workers, whisper_turns)
        parts: dict[Any, Any] = {_ENCODER: decoded._part(_ENCODER)} if self.encoder.takes_all_cores else {}
        parts |= workers.map(decoded._part, [name for name in (_ENCODER, _TEXT, *range(FOLDS)) if name not in parts])
        (arrays, class_lm), (heads, form_chances) = parts[_TEXT], parts[_ENCODER]
        outcomes, judged, judged_plainly = (
            list(chain(*own)) for own in zip(*map(parts.get, range(FOLDS)), strict=True)
        )
        pools, built_in = {}, read_settings(DEFAULT_MODEL)
        for kind in POOL_KINDS:
            own = [outcome for outcome in outcomes if outcome.pool.kind == kind]
            if len(own) < _FEWEST_POOLS:
                # The features mean the same in every domain.
                log.info("Only %d decoded %s lists; keeping the built-in ranker for those", len(own), kind)
                pools[kind] = built_in.pools[kind]
            else:
                pools[kind] = PoolWeights.fit(own)
        tags = self.domain.tags
        settings = Settings(
            tags.name,
            dict(tags.entities),
            list(class_lm.sentences),
            tags.whisper_prompt,
            fit_rankers(judged, built_in.paper),
            pools,
            self.everything,
            decoded._whisper_of_lists(),
            lexicon=self.domain.lexicon,
            form_chances=form_chances,
            paper_conditions=fit_rankers(judged_plainly, built_in.paper_conditions),
        )
        save_model(folder, settings, arrays, class_lm, heads)
