"""A result cut into subtitles that can be read: short, and broken between phrases."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from damhwa.core.turns import Turn, Word
from damhwa.korean.phrasing import break_costs

LINE_LETTERS, LONGEST_SECONDS = 20, 7.0
_SHORTEST_SECONDS, _LINGER_SECONDS = 1.0, 0.4
# Costs, on the scale of a break's: from 0 after a sentence to 10 inside a phrase.
_COST_OF_A_CUE, _COST_OF_A_FLASH, _COST_OF_A_SECOND_OF_PAUSE, _COST_OF_AN_UNEVEN_LETTER = 2.5, 3.0, 5.0, 0.15
_LINE_BREAK_SHARE = 0.25  # the eye crosses a line break, while a new cue hides what came before


class Cue(NamedTuple):
    start: float
    end: float
    lines: tuple[str, ...]


def _shared_out(texts: Sequence[str], start: float, end: float) -> Iterator[Word]:
    """Each text with its share of the time, by its length."""
    bounds = list(accumulate(map(len, texts), initial=0))
    times = [start + (end - start) * bound / bounds[-1] for bound in bounds]
    return (Word(text, *own) for text, own in zip(texts, pairwise(times), strict=True))


def _words(turn: Turn) -> Iterator[Word]:
    """None longer than a line. Where the text was edited after it was timed, its letters share the time."""
    texts = (turn.text or "").split()
    is_timed = turn.words and [word.text for word in turn.words] == texts
    for word in turn.words if turn.words and is_timed else _shared_out(texts, turn.start or 0, turn.end or 0):
        parts = [word.text[at : at + LINE_LETTERS] for at in range(0, len(word.text), LINE_LETTERS)]
        yield from _shared_out(parts, word.start, min(word.end, word.start + LONGEST_SECONDS))


def _lines(texts: Sequence[str], breaks: Sequence[float]) -> tuple[float, tuple[str, ...]] | None:
    """The cheapest way to fit the words on one or two lines, if there is one."""
    if len(whole := " ".join(texts)) <= LINE_LETTERS:
        return 0, (whole,)
    ways = []
    for at in range(1, len(texts)):
        upper, lower = " ".join(texts[:at]), " ".join(texts[at:])
        if max(len(upper), len(lower)) <= LINE_LETTERS:
            unevenness = _COST_OF_AN_UNEVEN_LETTER * abs(len(upper) - len(lower))
            ways.append((_LINE_BREAK_SHARE * (breaks[at - 1] + unevenness), (upper, lower)))
    return min(ways, default=None)


def _cheapest_cues(words: Sequence[Word]) -> list[Cue]:
    texts = [word.text for word in words]
    breaks = break_costs(texts)
    pauses = [after.start - before.end for before, after in pairwise(words)]
    # For each count of words: the cost of the best cues for them, where the last one begins, and that cue.
    best: list[tuple[float, int, Cue]] = [(0, 0, Cue(0, 0, ()))]
    for last in range(1, len(words) + 1):
        ways: list[tuple[float, int, Cue]] = []
        for first in reversed(range(last)):
            start, end = words[first].start, words[last - 1].end
            fitted = _lines(texts[first:last], breaks[first:last])
            if not fitted or (ways and end - start > LONGEST_SECONDS):
                break
            cost = _COST_OF_A_CUE + fitted[0] + breaks[last - 1] + _COST_OF_A_FLASH * (end - start < _SHORTEST_SECONDS)
            cost += _COST_OF_A_SECOND_OF_PAUSE * max(pauses[first : last - 1], default=0)
            ways.append((best[first][0] + cost, first, Cue(start, end, fitted[1])))
        best.append(min(ways))
    cues, count = [], len(words)
    while count:
        _, count, cue = best[count]
        cues.append(cue)
    return cues[::-1]


def cues_of(turn: Turn) -> Iterator[Cue]:
    """Each stays a little past its last word, within the turn and until the next one."""
    if turn.end is None or not (turn.text or "").strip():
        return
    cues = _cheapest_cues(list(_words(turn)))
    for cue, limit in zip(cues, [*(cue.start for cue in cues[1:]), turn.end], strict=True):
        wanted = max(cue.end + _LINGER_SECONDS, cue.start + _SHORTEST_SECONDS)
        yield cue._replace(end=max(cue.end, min(wanted, limit, cue.start + LONGEST_SECONDS)))
