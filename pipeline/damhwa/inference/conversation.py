"""One dialogue's history, and the results that it shapes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from damhwa.audio import RATE
from damhwa.audio.reading import Audio, Recording
from damhwa.core.context import Context
from damhwa.core.turns import Hypothesis, SemanticForm, Turn
from damhwa.inference import results
from damhwa.inference.cascade import Cascade, Recognition
from damhwa.inference.clips import Clip, one_turn, turns_of
from damhwa.inference.model import Model
from damhwa.inference.reader import Reader
from damhwa.inference.reranker import Reranker
from damhwa.inference.word_times import timed_words
from damhwa.korean.chat import spelled_out
from damhwa.korean.text import compose, letters, written
from damhwa.runtime.errors import InputError
from damhwa.runtime.workers import ahead
from damhwa.slu.values import with_values

MAX_LETTERS, MAX_HYPOTHESES = 2000, 200


def _checked(text: str) -> str:
    if len(text) > 4 * MAX_LETTERS or len(letters(text)) > MAX_LETTERS:
        raise InputError(f"a turn's text is longer than the limit of {MAX_LETTERS:,} letters")
    return compose(text).strip()


@dataclass(eq=False)
class Conversation:
    """One dialogue, from `Pipeline.conversation`. Each turn, the system's or the user's, is context for the next."""

    _model: Model = field(repr=False)
    _cascade: Cascade = field(repr=False)
    _reranker: Reranker = field(repr=False)
    _reader: Reader = field(repr=False)
    now: datetime | None = None
    context: Context = field(default_factory=Context)

    @property
    def word_times(self) -> bool:
        return self._cascade.word_times

    def _add(self, turn: Turn, *, asks_to_repeat: bool = False) -> Turn:
        """Give the turn's entities their values, and make it the context."""
        if form := turn.form:
            now, settings = turn.now or self.now or datetime.now(), self._model.settings
            turn = turn.meaning(with_values(form, turn.text or "", settings.kinds, settings.lexicon, now, self.context))
        self.context = self.context.after(turn, asks_to_repeat=asks_to_repeat)
        return turn

    def system_form(self, text: str) -> SemanticForm:
        """What the words would mean if the system said them now."""
        return self._model.parser.parse(_checked(text), self.context, "system").form

    def system(self, text: str, form: SemanticForm | None = None, *, asks_to_repeat: bool | None = None) -> Turn:
        """Add the system's words. Without a `form`, they are analysed for one."""
        text = _checked(text)
        turn = Turn(speaker="system", text=text)
        if form is None and not letters(text):
            return turn
        if asks_to_repeat is None:
            may_ask = form is None or form.speech_act == "ask-ref"
            asks_to_repeat = may_ask and self._model.parser.asks_to_repeat(text)
        return self._add(turn.meaning(form or self.system_form(text)), asks_to_repeat=asks_to_repeat)

    def follow(self, row: Turn) -> None:
        """Take from a turn file's row what the system said: the row itself, or its `prompt`."""
        if row.speaker == "system":
            self.system(row.text or "", row.form, asks_to_repeat=row.is_marked("repeat") or None)
        elif row.prompt:
            self.system(row.prompt)

    def _result(self, recognition: Recognition, row: Turn) -> Turn:
        heard, ranking, is_speech = recognition
        if ranking:
            meaning = self._reader.read(ranking.winner.text, self.context, ranking)
            return self._add(results.ranked(row, heard, ranking, meaning))
        if heard or is_speech:  # so that "say that again" does not mean an older turn
            self.context = replace(self.context, last_user=Turn())
        return results.unranked(row, recognition)

    def understand(self, text: str, row: Turn | None = None) -> Turn:
        """Add a user's typed turn. The result keeps `row`'s id and other fields, here and below."""
        text, row = _checked(text), row or Turn()
        if not letters(spelled_out(text)):
            self.context = replace(self.context, last_user=Turn())
            return results.not_korean(row, text)
        return self._add(results.understood(row, text, self._reader.read(text, self.context)))

    def rerank(self, hypotheses: Sequence[Hypothesis | str], row: Turn | None = None) -> Turn:
        """Add a user's turn as any recognizer heard it, best first."""
        if len(hypotheses) > MAX_HYPOTHESES:
            raise InputError(f"more than the limit of {MAX_HYPOTHESES} hypotheses")
        given = (Hypothesis(each) if isinstance(each, str) else each for each in hypotheses)
        cleaned = [replace(each, text=_checked(each.text)) for each in given]
        heard = [each for each in cleaned if letters(each.text)]
        if not heard and (in_another_script := [each for each in cleaned if written(each.text)]):
            return self.understand(in_another_script[0].text, row)
        return self._result(Recognition(heard, self._reranker.rank(heard, self.context)), row or Turn())

    def hear(self, clip: Clip, row: Turn | None = None) -> Turn:
        recognition = self._cascade.recognize(clip, self.context)
        result = self._result(recognition, row or Turn())
        if self.word_times:
            result = replace(result, words=timed_words(result.text or "", recognition.hypotheses, clip))
        # What was lost may have been "don't", or all that was said.
        return replace(result, status="unsure", message=clip.shortfall) if clip.shortfall else result

    def partial_text(self, clip: Clip) -> str:
        """The words of a turn that is still being spoken. The history stays as it is."""
        return self._cascade.partial_text(clip, self.context)

    def _prepared(self, clip: Clip) -> Clip:
        self._cascade.prepare(clip, self.context)
        return clip

    def hear_recording(self, recording: Recording, row: Turn) -> Iterator[Turn]:
        found = turns_of(recording)
        if isinstance(found, Clip):
            end = recording.end or round(found.end, 3)
            yield self.hear(found, replace(row, start=found.start, end=end) if end > found.start else row)
            return
        number = 0
        for number, clip in enumerate(ahead(self._prepared, found, self._cascade.threads), 1):
            part = replace(row, id=f"{row.id}#{number}", start=round(clip.start, 3), end=round(clip.end, 3))
            yield self.hear(clip, part)
        if not number:
            yield self.hear(Clip(np.zeros(0, np.float32), shortfall=recording.shortfall), row)

    def segments(self, audio: Audio, row: Turn | None = None, *, rate: int = RATE) -> Iterator[Turn]:
        """Add a recording: one turn if it is short, else one for each stretch of speech."""
        row = row or Turn()
        return self.hear_recording(Recording(audio, row.start or 0.0, row.end, rate), row)

    def transcribe(self, audio: Audio, *, rate: int = RATE) -> Turn:
        advice = "call segments() in place of transcribe(), for a result for each stretch of speech"
        return self.hear(one_turn(Recording(audio, rate=rate), advice))
