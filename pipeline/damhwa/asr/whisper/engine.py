"""Whisper's n-best lists: of all the speech, of nothing else, and scored by the sound alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from damhwa.asr import KOREAN_SCORE, LANGUAGE, PROMPTED, RESCORED, SPLICED, SUGGESTED, Biasing, distinct
from damhwa.asr.registry import WHISPER, Setup
from damhwa.asr.splices import Alignment
from damhwa.asr.whisper import ENCODER, STAND_INS
from damhwa.asr.whisper.coverage import Coverage
from damhwa.asr.whisper.decoder import KOREAN, Branch, Decoder
from damhwa.asr.whisper.encoder import Encoder, Sound
from damhwa.asr.whisper.folder import whisper_folder
from damhwa.audio import RATE, Samples
from damhwa.audio.speech import is_distinct
from damhwa.dialogue import Hypothesis
from damhwa.korean.digits import write_digits
from damhwa.korean.text import has_hangul, letters, syllables

_ENGLISH = "en"
_TOKENS_A_SECOND, _SYLLABLES_A_SECOND = 11, 12  # nobody talks faster, so a text that does is a loop
_MOST_CUTS_DEEP = 4
_COST_OF_A_PART = 1.0  # what a text pays merely for beginning and ending
_MOST_SPLICES = 10
# Whisper's guess at the language is often wrong for a word or two, or for an accent. Its text must bear it out.
_NOT_KOREAN, _FLUENT = -4.0, -0.35
_SHORTEST_ENGLISH, _SHORTEST_FOREIGN = 0.7, 2.5  # seconds; Japanese and Hindi can spell any few Korean words
# Whisper finds words in any noise. Where nobody is plainly speaking, they must be likely, and long or fill it.
_LIKELY, _MOST_MISSED, _SHORTEST_INDISTINCT, _LONG_ENOUGH = -0.6, 0.3, 0.5, 3.0


@dataclass(frozen=True)
class _Hearing:
    """One stretch of sound, encoded once."""

    samples: Samples
    sound: Sound
    decoder: Decoder

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.samples)

    @cached_property
    def is_distinct(self) -> bool:
        return is_distinct(self.samples)

    @cached_property
    def languages(self) -> dict[str, float]:
        return self.decoder.languages(self.sound)

    def search(self, language: str = KOREAN, prompt: str = "") -> list[Branch]:
        seconds, start = len(self.samples) / RATE, self.decoder.start(language, prompt)
        found = self.decoder.search(self.sound, start, int(_TOKENS_A_SECOND * seconds) + 8, self.coverage.penalty)
        return [branch for branch in found if syllables(self.text(branch)) <= _SYLLABLES_A_SECOND * seconds + 2]

    def text(self, branch: Branch) -> str:
        return self.decoder.text(branch.tokens)

    def mean_score(self, branch: Branch) -> float:
        return (branch.score + self.coverage.penalty(branch.places)) / (len(branch.tokens) + 1)

    def hypotheses(self, branches: Sequence[Branch]) -> list[Hypothesis]:
        korean = {KOREAN_SCORE: round(self.languages[KOREAN], 3)}
        details = [{"mean_score": round(self.mean_score(branch), 3)} | korean for branch in branches]
        return distinct(
            Hypothesis(self.text(branch), round(branch.score, 3), WHISPER, extra)
            for branch, extra in zip(branches, details, strict=True)
        )

    def scored(self, suggestions: dict[str, str]) -> list[Hypothesis]:
        """Each text is given with where it came from."""
        texts, start = list(suggestions), self.decoder.start(KOREAN)
        scores = self.decoder.score(self.sound, start, texts, self.coverage.penalty) if texts else []
        hypotheses = []
        for text, score in zip(texts, scores, strict=True):
            mean = score / (len(self.decoder.tokens(text)) + 1)
            details = {"mean_score": round(mean, 3), SUGGESTED: suggestions[text]}
            hypotheses.append(Hypothesis(text, round(score, 3), WHISPER, details))
        return hypotheses

    def is_credible(self, branch: Branch) -> bool:
        seconds, missed = self.coverage.seconds, self.coverage.missed_seconds(branch.places)
        fills = seconds >= _SHORTEST_INDISTINCT and missed <= _MOST_MISSED * seconds
        return (fills or seconds - missed >= _LONG_ENOUGH) and self.mean_score(branch) > _LIKELY

    def foreign(self) -> Hypothesis | None:
        """The words, if they are plainly in another language. As Korean, Whisper might translate them."""
        language = max(self.languages, key=self.languages.__getitem__)
        shortest = _SHORTEST_ENGLISH if language == _ENGLISH else _SHORTEST_FOREIGN
        if self.languages[KOREAN] > _NOT_KOREAN or self.coverage.seconds < shortest:
            return None
        best = next(iter(self.search(language)), None)
        if best is None or self.mean_score(best) < _FLUENT or has_hangul(self.text(best)):
            return None
        if self.coverage.cut(best.places) is not None:  # the rest may be Korean
            return None
        details = {"mean_score": round(self.mean_score(best), 3), LANGUAGE: language}
        return Hypothesis(self.text(best), round(best.score, 3), WHISPER, details)


def _joined(first: list[Hypothesis], second: list[Hypothesis]) -> list[Hypothesis]:
    def pair(one: Hypothesis, other: Hypothesis) -> Hypothesis:
        text, score = f"{one.text} {other.text}", round((one.score or 0) + (other.score or 0), 3)
        lengths = [len(one.text), len(other.text)]
        means = {name: np.average([one.extra[name], other.extra[name]], weights=lengths) for name in one.extra}
        return Hypothesis(text, score, WHISPER, {name: round(float(mean), 3) for name, mean in means.items()})

    pairs = [pair(one, other) for one in first for other in second] or first or second
    return distinct(sorted(pairs, key=lambda hypothesis: -(hypothesis.score or 0)))


class Whisper:
    def __init__(
        self,
        name: str | None = None,
        threads: int = 1,
        domain_prompt: str = "",
        is_own_subject: Callable[[str], bool] = bool,
    ) -> None:
        folder = whisper_folder(name)
        self._encoder = Encoder(folder / ENCODER, threads, np.load(folder / STAND_INS))
        self._decoder = Decoder(folder, threads)
        self._domain_prompt, self._is_own_subject = domain_prompt, is_own_subject

    def _hear(self, samples: Samples) -> _Hearing:
        return _Hearing(samples, self._encoder.encode(samples), self._decoder)

    def _whole(self, hearing: _Hearing, depth: int = 0) -> list[Hypothesis]:
        """Where the best text leaves speech out, each side of that place is heard by itself, if that does better."""
        branches = hearing.search()
        if not hearing.is_distinct and not (branches and hearing.is_credible(branches[0])):
            return []
        heard, cut = hearing.hypotheses(branches), hearing.coverage.cut(branches[0].places if branches else ())
        if cut is None or depth == _MOST_CUTS_DEEP:
            return heard
        parts, score = [], _COST_OF_A_PART
        for part in map(self._hear, (hearing.samples[:cut], hearing.samples[cut:])):
            parts.append(own := self._whole(part, depth + 1))
            score += (own[0].score or 0) if own else -part.coverage.penalty(())
        is_better = not heard or score > (heard[0].score or 0)
        return (is_better and _joined(*parts)) or heard

    def _suggestions(self, hearing: _Hearing, own: list[Hypothesis], biasing: Biasing) -> dict[str, str]:
        """What the domain, the dialogue and other recognizers would have it say."""
        prompt = " ".join(filter(None, [biasing.prompt, ", ".join(biasing.words), self._domain_prompt]))
        # A second search is slow, and adds little to rivals that know the domain, unless there are names to spell.
        is_prompted = prompt and (biasing.words or not biasing.rivals)
        prompted = [hearing.text(branch) for branch in hearing.search(prompt=prompt)] if is_prompted else []
        hears_korean = hearing.languages[KOREAN] > _NOT_KOREAN  # or else its Latin letters only spell an accent
        alignments = [Alignment(own[0].text, rival, keeps_latin=hears_korean) for rival in biasing.rivals]
        offered = [
            *((alignment.respelled(), RESCORED) for alignment in alignments),
            *((text, PROMPTED) for text in prompted),
            *((text, SPLICED) for alignment in alignments[:1] for text in alignment.splices()[:_MOST_SPLICES]),
        ]
        known, new = {"", *(letters(hypothesis.text) for hypothesis in own)}, {}
        for text, source in offered:
            if letters(text) not in known:
                known.add(letters(text))
                new[text] = source
        return new

    def recognize(self, samples: Samples, biasing: Biasing) -> list[Hypothesis]:
        """Its own texts first, heard with no prompt. In a turn of the domain's subject, suggested ones follow."""
        hearing = self._hear(samples)
        if hearing.is_distinct and (foreign := hearing.foreign()):
            return [foreign]
        own = self._whole(hearing)
        if own and (biasing.words or any(map(self._is_own_subject, (own[0].text, *biasing.rivals[:2])))):
            own += hearing.scored(self._suggestions(hearing, own, biasing))
        return list(map(self._with_digits, own))

    def _with_digits(self, hypothesis: Hypothesis) -> Hypothesis:
        """On the domain's subject, dates and times are written as Vosk's are. Any other text stays as it is."""
        in_digits = write_digits(hypothesis.text)
        is_changed = in_digits != hypothesis.text and self._is_own_subject(hypothesis.text)
        return replace(hypothesis, text=in_digits) if is_changed else hypothesis


def load(setup: Setup) -> Whisper:
    return Whisper(setup.whisper, setup.threads, setup.domain_prompt, setup.is_own_subject)
