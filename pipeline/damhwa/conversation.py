"""One dialogue's history, and the results that it shapes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from damhwa.audio import RATE
from damhwa.audio.reading import Audio, blocks
from damhwa.audio.speech import WHOLE_SECONDS, Segment, whole_or_cut
from damhwa.context import Context
from damhwa.dialogue import Hypothesis, SemanticForm, Status, Turn
from damhwa.engines import Clip
from damhwa.errors import InputError
from damhwa.korean.text import compose, letters
from damhwa.listener import Listener
from damhwa.rerank.choice import Choice
from damhwa.slu.values import with_values
from damhwa.workers import ahead

MAX_LETTERS, MAX_HYPOTHESES = 2000, 200
# Below this confidence a result is `unsure`. Higher makes `ok` safer, and rarer.
OK_CONFIDENCE = 0.6


def _checked(text: str) -> str:
    if len(text) > 4 * MAX_LETTERS or len(letters(text)) > MAX_LETTERS:
        raise InputError(f"a turn's text is longer than the limit of {MAX_LETTERS:,} letters")
    return compose(text).strip()


def _status(confidence: float) -> Status:
    return "ok" if confidence >= OK_CONFIDENCE else "unsure"


def one_turn(audio: Audio, rate: int = RATE, start: float = 0, end: float | None = None) -> Clip:
    if not isinstance(sound := whole_or_cut(blocks(audio, rate, start, end)), np.ndarray):
        raise InputError(
            f"longer than one turn's limit of {WHOLE_SECONDS} s; a long recording is transcribed in segments"
        )
    return Clip(sound)


class Conversation:
    """One dialogue. Each turn, the system's or the user's, becomes context for the next."""

    def __init__(self, listener: Listener, now: datetime | None = None) -> None:
        self.listener, self.now, self.context = listener, now, Context()

    def _valued(self, row: Turn, text: str, form: SemanticForm) -> Turn:
        now = row.now or self.now or datetime.now()
        return replace(row, text=text).meaning(
            with_values(form, text, self.listener.model.settings.kinds, now, self.context)
        )

    def system(self, text: str, form: SemanticForm | None = None, *, asks_to_repeat: bool | None = None) -> Turn:
        """Add the system's words. Without a `form`, they are analysed for one."""
        text, understander = _checked(text), self.listener.model.describer.understander
        if form is None and not letters(text):
            return Turn(speaker="system", text=text)
        if asks_to_repeat is None:
            asks_to_repeat = (form is None or form.speech_act == "ask-ref") and understander.asks_to_repeat(text)
        turn = self._valued(Turn(speaker="system"), text, form or understander.read(text, self.context, "system").form)
        self.context = self.context.after(turn, asks_to_repeat=asks_to_repeat)
        return turn

    def follow(self, row: Turn) -> None:
        """Take from a turn file's row what the system said: the row itself, or its `prompt`."""
        if row.speaker == "system":
            self.system(row.text or "", row.form, asks_to_repeat=row.is_marked("repeat") or None)
        elif row.prompt:
            self.system(row.prompt)

    def _result(self, heard: Sequence[Hypothesis], choice: Choice | None, row: Turn) -> Turn:
        if choice is None:
            return replace(row, text="", status="no-speech", confidence=0.0)
        pool, best = choice.pool, choice.order[0]
        ranked = []
        for index in choice.order:
            candidate, form = pool.candidates[index], pool.readings[index].form
            details = {
                "was": index + 1,
                "ranker_score": round(float(choice.scores[index] - choice.scores[best]), 3),
                "speech_act": form.speech_act,
                "concept": form.concept,
                "entities": [{"type": e.type, "text": e.text, "start": e.start, "end": e.end} for e in form.entities],
            }
            own = [h for h in heard if letters(h.text) == candidate.letters] or [
                Hypothesis(candidate.text, None, candidate.origin)
            ]
            ranked += [
                replace(hypothesis, text=candidate.text, extra={**hypothesis.extra, **details}) for hypothesis in own
            ]
        result = replace(
            self._valued(row, pool.candidates[best].text, pool.readings[best].form),
            status=_status(choice.confidence),
            confidence=round(choice.confidence, 3),
            engine="+".join(sorted({hypothesis.engine for hypothesis in heard if hypothesis.engine})) or None,
            reasons=choice.reasons,
            hypotheses=tuple(ranked),
        )
        self.context = self.context.after(result)
        return result

    def understand(self, text: str, row: Turn | None = None) -> Turn:
        """Add a user's typed turn. The result keeps `row`'s id and other fields, here and below."""
        text, row, names = _checked(text), row or Turn(), self.listener.names
        if not letters(text):
            return self._result((), None, row)
        reading = self.listener.model.describer.understander.read(
            text, self.context, personal=names.dictionary if names else None
        )
        result = replace(
            self._valued(row, text, reading.form),
            status=_status(reading.confidence),
            confidence=round(reading.confidence, 3),
        )
        self.context = self.context.after(result)
        return result

    def rerank(self, hypotheses: Sequence[Hypothesis | str], row: Turn | None = None) -> Turn:
        """Add a user's turn as any recognizer heard it, best first."""
        if len(hypotheses) > MAX_HYPOTHESES:
            raise InputError(f"more than the limit of {MAX_HYPOTHESES} hypotheses")
        given = (Hypothesis(each) if isinstance(each, str) else each for each in hypotheses)
        heard = [replace(each, text=text) for each in given if letters(text := _checked(each.text))]
        return self._result(heard, self.listener.choose(heard, self.context), row or Turn())

    def hear(self, clip: Clip, row: Turn | None = None) -> Turn:
        return self._result(*self.listener.hear(clip, self.context), row or Turn())

    def _prepared(self, segment: Segment) -> tuple[Segment, Clip]:
        self.listener.prepare(clip := Clip(segment.samples, is_trimmed=True))
        return segment, clip

    def segments(self, audio: Audio, row: Turn | None = None, *, rate: int = RATE) -> Iterator[Turn]:
        """Add a recording: one turn if it is short, else one for each stretch of speech."""
        row = row or Turn()
        offset = row.start or 0.0
        sound = whole_or_cut(blocks(audio, rate, offset, row.end))
        if isinstance(sound, np.ndarray):
            end = row.end or round(offset + len(sound) / RATE, 3)
            yield self.hear(Clip(sound), replace(row, start=offset, end=end) if end > offset else row)
            return
        number = 0
        for number, (segment, clip) in enumerate(ahead(self._prepared, sound, self.listener.engines.threads), 1):
            start, end = round(offset + segment.start, 3), round(offset + segment.end, 3)
            yield self.hear(clip, replace(row, id=f"{row.id}#{number}", start=start, end=end))
        if not number:
            yield self._result((), None, row)

    def transcribe(self, audio: Audio, *, rate: int = RATE) -> Turn:
        return self.hear(one_turn(audio, rate))
