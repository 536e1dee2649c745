"""Whisper's n-best lists: of all the speech, of nothing else, and scored by the sound alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from damhwa.asr import LANGUAGE, PROMPTED, PROMPTED_SCORE, RESCORED, SPLICED, Biasing, distinct
from damhwa.asr.registry import WHISPER, Setup
from damhwa.asr.splices import Alignment
from damhwa.asr.whisper import ENCODER, STAND_INS
from damhwa.asr.whisper.decoder import Decoder
from damhwa.asr.whisper.encoder import Encoder
from damhwa.asr.whisper.folder import whisper_folder
from damhwa.asr.whisper.speech import EncodedSpeech
from damhwa.audio import RATE, Samples
from damhwa.core.turns import Hypothesis
from damhwa.korean.digits import write_digits
from damhwa.korean.text import has_hangul, letters

_MOST_CUTS_DEEP = 4
_COST_OF_A_PART = 1.0  # what a text pays merely for beginning and ending
_MOST_SPLICES = 10
_WORTH_A_PROMPT = 2.0  # of doubt; 1 mends a few more letters, and searches twice on half as many turns again


def _joined(first: list[Hypothesis], second: list[Hypothesis], second_start: float) -> list[Hypothesis]:
    second = [replace(each, pieces=tuple(piece.later_by(second_start) for piece in each.pieces)) for each in second]

    def pair(one: Hypothesis, other: Hypothesis) -> Hypothesis:
        text, score = f"{one.text} {other.text}", round((one.score or 0) + (other.score or 0), 3)
        lengths = [len(one.text), len(other.text)]
        means = {name: np.average([one.extra[name], other.extra[name]], weights=lengths) for name in one.extra}
        extra = {name: round(float(mean), 3) for name, mean in means.items()}
        return Hypothesis(text, score, WHISPER, extra, one.pieces + other.pieces)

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
        self._latest: tuple[EncodedSpeech, list[Hypothesis]] | None = None

    def _hear(self, samples: Samples) -> EncodedSpeech:
        return EncodedSpeech(samples, self._encoder.encode(samples), self._decoder)

    def _whole(self, speech: EncodedSpeech, depth: int = 0) -> list[Hypothesis]:
        """Where the best text leaves speech out, each side of that place is heard by itself, if that does better."""
        branches = speech.search()
        if not speech.is_distinct and not (branches and speech.is_credible(branches[0])):
            return []
        heard, cut = speech.hypotheses(branches), speech.coverage.cut(branches[0].places if branches else ())
        if cut is None or depth == _MOST_CUTS_DEEP:
            return heard
        parts, score = [], _COST_OF_A_PART
        for part in map(self._hear, (speech.samples[:cut], speech.samples[cut:])):
            parts.append(own := self._whole(part, depth + 1))
            score += (own[0].score or 0) if own else -part.coverage.penalty(())
        is_better = not heard or score > (heard[0].score or 0)
        return (is_better and _joined(parts[0], parts[1], cut / RATE)) or heard

    def _suggestions(
        self, speech: EncodedSpeech, own: list[Hypothesis], rivals: Sequence[str], prompt: str
    ) -> dict[str, str]:
        """What the domain, the dialogue and other recognizers would have it say."""
        prompted = [speech.text(branch) for branch in speech.search(prompt=prompt)] if prompt else []
        # Where the speech does not sound Korean, or has no Hangul at all, Latin letters only spell an accent.
        keeps_latin = speech.sounds_korean and has_hangul(own[0].text)
        alignments = [Alignment(own[0].text, rival, keeps_latin=keeps_latin) for rival in rivals]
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

    def _prompt(self, own: list[Hypothesis], biasing: Biasing) -> str:
        """A long one loses its beginning, so the user's names come last."""
        if not biasing.words and (own[0].score or 0) > -_WORTH_A_PROMPT:
            return ""
        words = ", ".join(biasing.words) + "." if biasing.words else ""
        return " ".join(filter(None, [self._domain_prompt, biasing.prompt, words]))

    def _with_suggestions(self, speech: EncodedSpeech, own: list[Hypothesis], biasing: Biasing) -> list[Hypothesis]:
        prompt = self._prompt(own, biasing)
        heard = own + speech.scored(self._suggestions(speech, own, biasing.rivals, prompt))
        if not prompt:
            return heard
        scores = speech.scores([each.text for each in heard], prompt)
        return [
            replace(each, extra={**each.extra, PROMPTED_SCORE: round(score, 3)})
            for each, score in zip(heard, scores, strict=True)
        ]

    def _unprompted(self, samples: Samples) -> tuple[EncodedSpeech, list[Hypothesis]]:
        """The last sound is kept, as a comparison of rerankers asks for it with one biasing after another."""
        if (latest := self._latest) and latest[0].samples is samples:
            return latest
        speech = self._hear(samples)
        foreign = speech.is_distinct and speech.foreign()
        self._latest = latest = speech, [foreign] if foreign else self._whole(speech)
        return latest

    def recognize(self, samples: Samples, biasing: Biasing) -> list[Hypothesis]:
        """Its own texts first, heard with no prompt. In a turn of the domain's subject, suggested ones follow."""
        speech, heard = self._unprompted(samples)
        if not heard or LANGUAGE in heard[0].extra:
            return heard
        if biasing.words or any(map(self._is_own_subject, (heard[0].text, *biasing.rivals[:2]))):
            heard = self._with_suggestions(speech, heard, biasing)
        return list(map(self._with_digits, heard))

    def _with_digits(self, hypothesis: Hypothesis) -> Hypothesis:
        """On the domain's subject, dates and times are written as Vosk's are. Any other text stays as it is."""
        in_digits = write_digits(hypothesis.text)
        is_changed = in_digits != hypothesis.text and self._is_own_subject(hypothesis.text)
        return replace(hypothesis, text=in_digits) if is_changed else hypothesis


def load(setup: Setup) -> Whisper:
    return Whisper(setup.whisper, setup.threads, setup.domain_prompt, setup.is_own_subject)
