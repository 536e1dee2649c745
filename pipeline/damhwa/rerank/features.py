"""What a ranker knows about each candidate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from damhwa.asr import PROMPTED_SCORE, SPLICED
from damhwa.asr.ngram import NGrams
from damhwa.asr.registry import ENGINES, VOSK, WHISPER, ScoreScale
from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, Entity, Hypothesis, SemanticForm
from damhwa.korean.morphemes import analyse
from damhwa.korean.pronunciation import sounds
from damhwa.korean.text import letters
from damhwa.rerank.candidates import EARLIER, OTHER, REPAIRED, Candidate, Lists, first_list, kind_of, own_texts
from damhwa.rerank.close_calls import OWN_SUBJECT, close_calls, keeps_new_words
from damhwa.rerank.paper import TERMS
from damhwa.runtime.numerics import log_softmax
from damhwa.slu.names import Names
from damhwa.slu.parser import Parse, SemanticParser
from damhwa.slu.utterance import Utterance
from damhwa.slu.values import RESOLVERS, has_value

_SCALES = {name: engine.scale for name, engine in ENGINES.items() if engine.scale}
_GIVEN_SCALE = ScoreScale(1.0, 4.0, float)
GROUPS = {
    "recognizer": (*(f"{name} {part}" for name in _SCALES for part in ("score", "first")), "given score", "given rank"),
    "agreement": (
        *(f"{nearness} {name}" for nearness in ("near", "near sure") for name in _SCALES),
        "near given",
        "near vosk, in domain",
        "spelled as whisper",
        "in both",
        "spliced",
    ),
    "prompt": ("prompted score", "near prompted"),
    "language": ("domain wording", "domain wording, in domain", "korean wording", "length"),
    "understanding": ("slu confidence", "other subject"),
    "entities": ("valid values", "invalid values", "known names", "unknown names"),
    "personal": ("listed names", "listed entities", "repaired", "repair distance"),
    "paper": TERMS,
    "state": ("fits the state", "has what was asked for"),
    "history": ("mentioned entities", "echoes the dialogue", "near last attempt", "from last attempt"),
}
# Which way a feature may count. Free weights learn quirks of the TTS loop, such as a liking for improbable acts.
AGAINST = ("spliced", "invalid values", "unknown names", "repaired", "repair distance")
EITHER_WAY = ("length", "other subject", "from last attempt")
DISCOURSE_GROUPS = ("paper", "state", "history")
FEATURES = tuple(name for names in GROUPS.values() for name in names)

_SUPPORT = ("has what was asked for", "mentioned entities", "listed entities")
_FARTHEST = 12  # sounds; beyond this, texts are simply different
_USUAL_WORDING = -3.5  # log probability of a letter; the domain's turns score above this, other speech below


@dataclass(frozen=True)
class Pool:
    """One turn's candidates, understood and described."""

    kind: str
    candidates: list[Candidate]
    parses: list[Parse]
    features: np.ndarray
    evidence: dict[str, float]
    """About the turn as a whole, for the confidence."""
    is_close: np.ndarray
    """Which candidates the sound leaves open."""
    first_list: list[Hypothesis]
    is_answer: bool

    def column(self, name: str) -> np.ndarray:
        return self.features[:, FEATURES.index(name)]

    @property
    def paper_terms(self) -> np.ndarray:
        return np.column_stack([self.column(term) for term in TERMS])


def _gaps(name: str, heard: Sequence[Hypothesis]) -> np.ndarray:
    """Each score less the best. Another recognizer's scale is unknown, so its gaps are measured in its own spread."""
    if any(hypothesis.score is None for hypothesis in heard) or len({hypothesis.engine for hypothesis in heard}) > 1:
        return np.zeros(len(heard))
    scores = np.array([hypothesis.score for hypothesis in heard], float)
    gaps = scores - scores.max()
    return np.asarray(gaps / (np.abs(gaps).mean() or 1) if name == OTHER else gaps)


def _distances(said: Sequence[str], heard: Sequence[Hypothesis]) -> np.ndarray:
    others = [sounds(letters(hypothesis.text)) for hypothesis in heard]
    return np.asarray(process.cdist(said, others, scorer=Levenshtein.distance), float)


def _ranks(candidates: Sequence[Candidate], heard: Sequence[Hypothesis]) -> np.ndarray:
    """Each candidate's place in the list, or the list's length."""
    ranks = {letters(hypothesis.text): rank for rank, hypothesis in reversed(list(enumerate(heard)))}
    return np.array([ranks.get(candidate.heard_as, len(heard)) for candidate in candidates])


def _by_recognizer(lists: Lists, candidates: Sequence[Candidate], evidence: dict[str, float]) -> dict[str, np.ndarray]:
    columns: dict[str, np.ndarray] = {}
    said = [sounds(candidate.heard_as) for candidate in candidates]
    listed_by = np.zeros(len(candidates))
    for name, scored in lists.items():
        title, scale = ("given", _GIVEN_SCALE) if name == OTHER else (name, _SCALES[name])
        gaps = np.r_[_gaps(name, scored), -np.inf].clip(-scale.unlisted_gap)
        columns[f"{title} score"] = gaps[_ranks(candidates, scored)]
        heard = own_texts(scored)  # which come first
        rank, distances = _ranks(candidates, heard), _distances(said, heard)
        listed_by += rank < len(heard)
        by_order = np.log1p(np.arange(len(heard))) if name == OTHER else 0
        chances = np.exp(log_softmax(scale.sharpness * gaps[: len(heard)] - by_order))
        columns[f"near {title}"] = -distances.clip(max=_FARTHEST * 3) @ chances
        if name == OTHER:
            columns["given rank"] = -np.log1p(rank)
            continue
        evidence[f"{name} mean"] = float(heard[0].extra["mean_score"])
        sureness = scale.sureness(evidence[f"{name} mean"])
        columns[f"{name} first"] = rank == 0
        columns[f"near sure {name}"] = -distances[:, 0].clip(max=_FARTHEST) * sureness
        if name == WHISPER:
            spelling = [Levenshtein.distance(candidate.heard_as, letters(heard[0].text)) for candidate in candidates]
            columns["spelled as whisper"] = -np.minimum(spelling, _FARTHEST) * sureness
    return columns | {"in both": listed_by > 1}


def _by_prompt(scored: Sequence[Hypothesis], candidates: Sequence[Candidate]) -> dict[str, np.ndarray]:
    """What Whisper makes of all the texts once it has read the prompt."""
    if not scored or not all(isinstance(each.extra.get(PROMPTED_SCORE), int | float) for each in scored):
        return {}
    scores = np.array([each.extra[PROMPTED_SCORE] for each in scored])
    gaps = np.r_[scores - scores.max(), -np.inf].clip(-_SCALES[WHISPER].unlisted_gap)
    distances = _distances([sounds(candidate.heard_as) for candidate in candidates], scored)
    return {
        "prompted score": gaps[_ranks(candidates, scored)],
        "near prompted": -distances.clip(max=_FARTHEST * 3) @ np.exp(log_softmax(gaps[:-1])),
    }


def _pairs_of_letters(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(len(text) - 1)}


@dataclass(frozen=True)
class FeatureExtractor:
    parser: SemanticParser
    wording: NGrams
    """Over the letters of the domain's user turns."""
    kinds: Mapping[str, str]

    def is_own_subject(self, text: str) -> bool:
        scores, _ = self.wording.token_scores([letters(text)])
        return bool(scores.mean() > OWN_SUBJECT)

    def _is_known(self, entity: Entity, names: Names) -> bool:
        if (kind := self.kinds.get(entity.type)) in RESOLVERS:
            return has_value(kind, entity.text)
        name = Utterance(entity.text).letters
        return self.parser.knows(name) or name in names.dictionary.types

    def paper_terms(self, form: SemanticForm, context: Context, names: Names) -> tuple[float, float, float]:
        """The tagger finds entities in any garble, so only those count that a dictionary would have found."""
        known = tuple(entity for entity in form.entities if self._is_known(entity, names))
        return self.parser.priors.paper_terms(replace(form, entities=known), context)

    def _entities(self, entities: Sequence[Entity], names: Names, mentioned: set[str], asked: str) -> dict[str, float]:
        values = [self._is_known(each, names) for each in entities if self.kinds.get(each.type) in RESOLVERS]
        others = [each for each in entities if self.kinds.get(each.type) not in RESOLVERS]
        known = [self._is_known(each, names) for each in others]
        return {
            "valid values": sum(values),
            "invalid values": len(values) - sum(values),
            "listed entities": sum(Utterance(each.text).letters in names.dictionary.types for each in others),
            "known names": sum(known),
            "unknown names": len(known) - sum(known),
            "mentioned entities": sum(entity.key[1] in mentioned for entity in entities),
            "has what was asked for": any(entity.type == asked for entity in entities),
        }

    def extract(self, lists: Lists, candidates: list[Candidate], context: Context, names: Names) -> Pool:
        personal = names.dictionary if names else None
        parses = [self.parser.parse(candidate.text, context, personal=personal) for candidate in candidates]
        evidence: dict[str, float] = {}
        columns = _by_recognizer(lists, candidates, evidence) | _by_prompt(lists.get(WHISPER, ()), candidates)

        texts = [candidate.letters for candidate in candidates]
        scores, owner = self.wording.token_scores(texts)
        wording, lengths = np.bincount(owner, scores), np.array([len(text) for text in texts])
        # Speech on another subject must not be bent toward the domain's words.
        evidence["wording"] = float((wording / (lengths + 1)).max())
        columns["domain wording"], columns["length"] = wording, lengths
        in_domain = 1 / (1 + np.exp(-2 * (wording[0] / (lengths[0] + 1) - _USUAL_WORDING)))
        columns["domain wording, in domain"] = (wording - wording.max()) * in_domain
        if VOSK in lists:
            columns["near vosk, in domain"] = columns["near vosk"] * in_domain
        is_task = np.array([parse.form.concept != NO_CONCEPT for parse in parses])
        is_close = close_calls(lists, candidates, wording, is_task, context)
        if context.earlier_attempts:
            distances = _distances([sounds(text) for text in texts], context.earlier_attempts[:5])
            columns["near last attempt"] = -distances.clip(max=_FARTHEST).mean(axis=1)

        mentioned = {entity.key[1] for entity in context.mentioned}
        recent = _pairs_of_letters(letters(context.prompt)).union(*map(_pairs_of_letters, mentioned))
        features = np.zeros((len(candidates), len(FEATURES)))
        for row, (candidate, parse) in enumerate(zip(candidates, parses, strict=True)):
            said = Utterance(candidate.text).letters
            listed = {at for _, start, end in names.dictionary.matches(said) for at in range(start, end)}
            own = self._entities(parse.form.entities, names, mentioned, context.asked_field) | {
                **dict(zip(TERMS, self.paper_terms(parse.form, context, names), strict=True)),
                "korean wording": analyse(said).score,
                "slu confidence": parse.text_score,
                "other subject": parse.form.concept == NO_CONCEPT,
                "fits the state": parse.fit,
                "echoes the dialogue": len(_pairs_of_letters(texts[row]) & recent),
                "from last attempt": candidate.origin == EARLIER,
                "spliced": candidate.origin == SPLICED,
                "listed names": len(listed),
                "repaired": candidate.origin == REPAIRED,
                "repair distance": candidate.repair_distance,
            }
            features[row, [FEATURES.index(name) for name in own]] = list(own.values())
        for name, column in columns.items():
            features[:, FEATURES.index(name)] = column
        if OTHER in lists:
            support = features[:, [FEATURES.index(name) for name in _SUPPORT]]
            named = [each.text for each in parses[0].form.entities if self.kinds.get(each.type) == "name"]
            new_names = [letters(name) for name in named if not self.parser.knows(letters(name))]
            is_close &= keeps_new_words([*self.parser.new_words(candidates[0].text), *new_names], candidates, support)
        return Pool(
            kind_of(lists), candidates, parses, features, evidence, is_close, first_list(lists), context.is_asked
        )
