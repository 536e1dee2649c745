"""Sound as it arrives from a microphone: partial text while the user speaks, and a turn when they stop."""

from collections.abc import Iterator

import soxr

from damhwa.audio import RATE, Samples
from damhwa.audio.speech import Segmenter
from damhwa.inference.clips import Clip
from damhwa.service.session import Exchange, Session

END_OF_TURN_SECONDS = 0.7
"""A shorter pause answers sooner, but cuts off people who stop to think."""
_PARTIAL_EVERY = round(0.5 * RATE)


class LiveTurns:
    def __init__(self, session: Session, rate: int) -> None:
        self._session, self._rate = session, rate
        self.reset()

    def reset(self) -> None:
        """Forget what has been heard of the current turn."""
        self._resampler = soxr.ResampleStream(self._rate, RATE, 1)
        self._segmenter, self._glimpsed = Segmenter(END_OF_TURN_SECONDS, level=False), 0

    def push(
        self, block: Samples, *, is_behind: bool = False, is_last: bool = False
    ) -> Iterator[str | tuple[Clip, Exchange]]:
        """A caller with more sound waiting gets no partial text, so that it catches up."""
        finished = self._segmenter.push(self._resampler.resample_chunk(block, is_last))
        for segment in finished + (self._segmenter.finish() if is_last else []):
            self._glimpsed, clip = 0, Clip(segment.samples, is_trimmed=True)
            yield clip, self._session.hear(clip)
        if is_last:
            self.reset()
        elif (
            not is_behind
            and (speech := self._segmenter.speech_so_far) is not None
            and len(speech) >= self._glimpsed + _PARTIAL_EVERY
        ):
            self._glimpsed = len(speech)
            yield self._session.partial(Clip(speech, is_trimmed=True))
