"""Results as SRT and WebVTT cues."""

import html
from collections.abc import Iterable, Iterator
from typing import TextIO

from damhwa.core.turns import Turn
from damhwa.formats.cues import cues_of


def _clock(seconds: float, decimal_mark: str) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds // 1000:02}{decimal_mark}{milliseconds % 1000:03}"


def _cues(turns: Iterable[Turn], decimal_mark: str) -> Iterator[tuple[str, str]]:
    for turn in turns:
        for cue in cues_of(turn):
            yield f"{_clock(cue.start, decimal_mark)} --> {_clock(cue.end, decimal_mark)}", "\n".join(cue.lines)


def write_srt(file: TextIO, turns: Iterable[Turn]) -> None:
    # SRT has no escapes, and players act on tags in angle brackets and braces.
    harmless = str.maketrans("<>{}", "〈〉()")
    for number, (times, text) in enumerate(_cues(turns, ","), 1):
        file.write(f"{number}\n{times}\n{text.translate(harmless)}\n\n")


def write_vtt(file: TextIO, turns: Iterable[Turn]) -> None:
    file.write("WEBVTT\n\n")
    for times, text in _cues(turns, "."):
        file.write(f"{times}\n{html.escape(text, quote=False)}\n\n")
