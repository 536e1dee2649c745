"""What date and time spans share: spacing, hedges, numerals, self-corrections, ranges and choices."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from damhwa.korean.numbers import NATIVE, SINO, read_number

NUMBER = rf"(?:\d+|{NATIVE}|{SINO})"
LATER = "뒤|후|이후|있다가?|이따가?|지나서|지나고|지나면"
EARLIER = "전|이전"
WITHIN = "안|내|이내"
CHOICE = re.compile("이나(?!흘)|(?<=[시제레주])나(?!흘)|또는|혹은|아니면")

_LONGEST_SPAN = 120  # characters; bounds the work that any text can cause
# A recognizer's spacing means nothing, except that it keeps two written numbers apart.
_SPACING = re.compile(r"(?<!\d) | (?!\d)")
_DASHES = "\N{TILDE OPERATOR}\N{WAVE DASH}\N{EN DASH}\N{EM DASH}"
_PUNCTUATION = str.maketrans({**dict.fromkeys(",?!…()·'\"", " "), **dict.fromkeys(_DASHES, "~")})
_HEDGES = "쯤|경|(?<![저제])께|정도|무렵|즈음|내내|(?<![주밤])중"
_ENDING = re.compile(rf"(?:{_HEDGES}|사이|까지|부터|에|엔|으로|로|은|는|\.)+$")
_OPENING = re.compile("^(?:약|대략|대충|딱|바로|이따가?)+")
_CORRECTION = re.compile("(?:[이가](?=아니[라고]))?(?:아+|어|음)?(?:아니(?!면)[라고요야다지]?|아냐|아뇨|말고)")
_RANGE_MARK = re.compile("에서부터|부터|에서|[~-]")


def number(word: str) -> int:
    """The value of a match of NUMBER. Raises ValueError for a string of numerals that is no number (삼삼)."""
    value = read_number(word)
    if value is None:
        raise ValueError(f"not a number: {word}")
    return value


def compact(span: str) -> str:
    """The span without spacing and punctuation; empty if it is too long to be a date or a time."""
    text = " ".join(unicodedata.normalize("NFKC", span).lower().translate(_PUNCTUATION).split())
    return _SPACING.sub("", text) if len(text) <= _LONGEST_SPAN else ""


def trim(text: str) -> str:
    """Drop the hedges and particles around an expression: 약세시쯤에 is 세시."""
    return _ENDING.sub("", _OPENING.sub("", text))


def inherit(earlier: str, later: str, units: Sequence[re.Pattern[str]]) -> str:
    """Put before `later` what `earlier` says before the same unit: 다음주월요일 makes 화요일 다음주화요일."""
    # After a range, a single value corrects its end.
    start = 0 if _RANGE_MARK.search(later) else max((mark.end() for mark in _RANGE_MARK.finditer(earlier)), default=0)
    for unit in units:
        if unit.match(later) and (same_unit := unit.search(earlier, start)):
            return earlier[: same_unit.start()] + later
    return later


def final_wordings(text: str, complete: Callable[[str, str], str]) -> list[str]:
    """What stands after any self-corrections: first with the words it inherits, then as it was said."""
    completed = said = ""
    attempts = _CORRECTION.split(text)
    for attempt in filter(None, map(trim, attempts)):
        completed, said = complete(completed, attempt), attempt
    # "세 시 말고" takes a value back and puts none in its place.
    return list(dict.fromkeys([completed, said])) if attempts[-1] else []


def range_ends(text: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a range in two. There may be several, since a hyphen also occurs inside dates."""
    for mark in _RANGE_MARK.finditer(text):
        yield trim(text[: mark.start()]), text[mark.end() :]
