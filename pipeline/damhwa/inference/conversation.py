"""One dialogue's history, and the results that it shapes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from damhwa.audio import RATE
from damhwa.audio.reading import Audio, Recording
from damhwa.audio.speech import WHOLE_SECONDS, Segment, whole_or_cut
from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, Hypothesis, SemanticForm, Status, Turn
from damhwa.inference.cascade import Hearing, Listener
from damhwa.inference.engines import Clip
from damhwa.korean.text import compose, letters
from damhwa.runtime.errors import InputError
from damhwa.runtime.workers import ahead
from damhwa.slu.values import with_values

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
    recording = Recording(audio, start, end, rate)
    if not isinstance(sound := whole_or_cut(iter(recording)), np.ndarray):
        raise InputError(
            f"longer than one turn's limit of {WHOLE_SECONDS} s; a long recording is transcribed in segments"
        )
    return Clip(sound, shortfall=recording.shortfall)


def _clips(recording: Recording, segments: Iterator[Segment]) -> Iterator[tuple[Segment, Clip]]:
    """Each segment waits for the next, as the last one must say whether the file was cut short."""
    held = None
    try:
        for segment in segments:
            if held:
                yield held, Clip(held.samples, is_trimmed=True)
            held = segment
    except InputError:  # what came before the damage still counts
        if held:
            yield held, Clip(held.samples, is_trimmed=True)
        raise
    if held:
        yield held, Clip(held.samples, is_trimmed=True, shortfall=recording.shortfall)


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

    def _result(self, hearing: Hearing, row: Turn) -> Turn:
        heard, choice, is_speech = hearing
        if choice is None and (heard or is_speech):  # so that "say that again" does not mean an older turn
            self.context = replace(self.context, last_user=Turn())
        if choice is None and heard:  # another language
            unranked = replace(row, text=heard[0].text, engine=heard[0].engine, hypotheses=(heard[0],))
            return replace(unranked, concept=NO_CONCEPT, entities=(), status="unsure", confidence=0.0)
        if choice is None:
            return replace(row, text="", status="unsure" if is_speech else "no-speech", confidence=0.0)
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
            return self._result(Hearing(), row)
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
        return self._result(Hearing(heard, self.listener.choose(heard, self.context)), row or Turn())

    def hear(self, clip: Clip, row: Turn | None = None) -> Turn:
        result = self._result(self.listener.hear(clip, self.context), row or Turn())
        # What was lost may have been "don't", or all that was said.
        return replace(result, status="unsure", message=clip.shortfall) if clip.shortfall else result

    def _prepared(self, part: tuple[Segment, Clip]) -> tuple[Segment, Clip]:
        self.listener.prepare(part[1], self.context)
        return part

    def segments(self, audio: Audio, row: Turn | None = None, *, rate: int = RATE) -> Iterator[Turn]:
        """Add a recording: one turn if it is short, else one for each stretch of speech."""
        row = row or Turn()
        offset = row.start or 0.0
        recording = Recording(audio, offset, row.end, rate)
        sound = whole_or_cut(iter(recording))
        if isinstance(sound, np.ndarray):
            end = row.end or round(offset + len(sound) / RATE, 3)
            clip = Clip(sound, shortfall=recording.shortfall)
            yield self.hear(clip, replace(row, start=offset, end=end) if end > offset else row)
            return
        number, parts = 0, ahead(self._prepared, _clips(recording, sound), self.listener.engines.threads)
        for number, (segment, clip) in enumerate(parts, 1):
            start, end = round(offset + segment.start, 3), round(offset + segment.end, 3)
            yield self.hear(clip, replace(row, id=f"{row.id}#{number}", start=start, end=end))
        if not number:
            yield self.hear(Clip(np.zeros(0, np.float32), shortfall=recording.shortfall), row)

    def transcribe(self, audio: Audio, *, rate: int = RATE) -> Turn:
        return self.hear(one_turn(audio, rate))
