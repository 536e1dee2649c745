"""One stretch of speech under Whisper: its texts, their scores, and whether they can be believed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from damhwa.asr import KOREAN_SCORE, LANGUAGE, SUGGESTED, distinct
from damhwa.asr.registry import WHISPER
from damhwa.asr.whisper.coverage import Coverage
from damhwa.asr.whisper.decoder import KOREAN, Branch, Decoder
from damhwa.asr.whisper.encoder import Sound
from damhwa.asr.whisper.timing import token_starts
from damhwa.audio import RATE, Samples
from damhwa.audio.speech import is_distinct
from damhwa.core.turns import Hypothesis, Word
from damhwa.korean.text import has_hangul, syllables

_ENGLISH = "en"
_TOKENS_A_SECOND, _SYLLABLES_A_SECOND = 11, 12  # nobody talks faster, so a text that does is a loop
# Whisper's guess at the language is often wrong for a word or two, or for an accent. Its text must bear it out.
_NOT_KOREAN, _FLUENT = -4.0, -0.35
_SHORTEST_ENGLISH, _SHORTEST_FOREIGN = 0.7, 2.5  # seconds; Japanese and Hindi can spell any few Korean words
# Whisper finds words in any noise. Where nobody is plainly speaking, they must be likely, and long or fill it.
_LIKELY, _MOST_MISSED, _SHORTEST_INDISTINCT, _LONG_ENOUGH = -0.6, 0.3, 0.5, 3.0


@dataclass(frozen=True)
class EncodedSpeech:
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

    def _pieces(self, branch: Branch) -> tuple[Word, ...]:
        starts = token_starts(branch.gazes, self.samples).tolist()
        return tuple(
            Word(self.decoder.text(branch.tokens[first:last]), starts[first], starts[last])
            for first, last in pairwise(self.decoder.word_bounds(branch.tokens))
        )

    def hypotheses(self, branches: Sequence[Branch]) -> list[Hypothesis]:
        korean = {KOREAN_SCORE: round(self.languages[KOREAN], 3)}
        details = [{"mean_score": round(self.mean_score(branch), 3)} | korean for branch in branches]
        pieces = [self._pieces(branch) if branch is branches[0] else () for branch in branches]
        return distinct(
            Hypothesis(self.text(branch), round(branch.score, 3), WHISPER, extra, own)
            for branch, extra, own in zip(branches, details, pieces, strict=True)
        )

    def scores(self, texts: Sequence[str], prompt: str = "") -> list[float]:
        start = self.decoder.start(KOREAN, prompt)
        return self.decoder.score(self.sound, start, texts, self.coverage.penalty) if texts else []

    def scored(self, suggestions: dict[str, str]) -> list[Hypothesis]:
        """Each text is given with where it came from."""
        hypotheses = []
        for text, score in zip(suggestions, self.scores(list(suggestions)), strict=True):
            mean = score / (len(self.decoder.tokens(text)) + 1)
            details = {"mean_score": round(mean, 3), SUGGESTED: suggestions[text]}
            hypotheses.append(Hypothesis(text, round(score, 3), WHISPER, details))
        return hypotheses

    def is_credible(self, branch: Branch) -> bool:
        seconds, missed = self.coverage.seconds, self.coverage.missed_seconds(branch.places)
        fills = seconds >= _SHORTEST_INDISTINCT and missed <= _MOST_MISSED * seconds
        return (fills or seconds - missed >= _LONG_ENOUGH) and self.mean_score(branch) > _LIKELY

    @property
    def sounds_korean(self) -> bool:
        return self.languages[KOREAN] > _NOT_KOREAN

    def foreign(self) -> Hypothesis | None:
        """The words, if they are plainly in another language. As Korean, Whisper might translate them."""
        language = max(self.languages, key=self.languages.__getitem__)
        shortest = _SHORTEST_ENGLISH if language == _ENGLISH else _SHORTEST_FOREIGN
        if self.sounds_korean or self.coverage.seconds < shortest:
            return None
        best = next(iter(self.search(language)), None)
        if best is None or self.mean_score(best) < _FLUENT or has_hangul(self.text(best)):
            return None
        if self.coverage.cut(best.places) is not None:  # the rest may be Korean
            return None
        details = {"mean_score": round(self.mean_score(best), 3), LANGUAGE: language}
        return Hypothesis(self.text(best), round(best.score, 3), WHISPER, details, self._pieces(best))
