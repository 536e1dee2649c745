"""The calendar's vocabulary, shared by single dates and repetitions."""

import re
from collections.abc import Iterable

from damhwa.korean.when.periods import LAST
from damhwa.korean.when.spans import NUMBER, number


def _by_word(distances: dict[int, str]) -> dict[str, int]:
    return {word: distance for distance, words in distances.items() for word in words.split()}


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first."""
    return "|".join(sorted(words, key=len, reverse=True))


RELATIVE_DAYS = _by_word(
    {
        -3: "그끄제 그끄저께",
        -2: "그제 그제께 그저께 엊그제 엊그저께",
        -1: "어제 어저께 어젯 작일",
        0: "오늘 금일 지금",
        1: "내일 낼 명일",
        2: "모레 내일모레 낼모레 내일모래 낼모래",
        3: "글피",
        4: "그글피",
    }
)
_STEPS = _by_word(
    {
        -2: "지지난 저저번 전전",
        -1: "지난 지난번 저번",
        0: "이번 요번",
        1: "다음 다음번 담 오는 다가오는 돌아오는",
        2: "다다음 다담 다음다음 담담",
        3: "다다다음 다다담",
    }
)
RELATIVE_WEEKS = {f"{word}주": step for word, step in _STEPS.items()} | _by_word(
    {-1: "전주", 0: "금주 이번한주", 1: "차주 내주 다음한주"}
)
RELATIVE_MONTHS = {f"{word}달": step for word, step in _STEPS.items()} | _by_word(
    {-1: "전달 전월", 0: "이번한달 이달 금월 당월", 1: "내달 익월 내월 새달"}
)
RELATIVE_QUARTERS = {f"{word}분기": step for word, step in _STEPS.items()}
RELATIVE_YEARS = {f"{word}해": step for word, step in _STEPS.items()} | _by_word(
    {-2: "재작년", -1: "작년 전년", 0: "올해 올 금년 이번년도 이번연도", 1: "내년 명년 다음년도", 2: "내후년 후년"}
)
DAY_COUNTS = {"하루": 1, "이틀": 2, "사흘": 3, "나흘": 4, "닷새": 5, "엿새": 6, "이레": 7, "여드레": 8, "아흐레": 9}
DAY_COUNTS |= {f"열{word}": 10 + count for word, count in DAY_COUNTS.items()} | {
    f"{twenty}{word}": 20 + count for twenty in ("스무", "스물") for word, count in DAY_COUNTS.items()
}
DAY_COUNTS |= {"열흘": 10, "보름": 15, "스무날": 20}
_CLIPPED_MONTHS = {"정": 1, "유": 6, "시": 10}
_ORDINALS = {"첫": 1, "마지막": LAST}

WEEKDAYS = "월화수목금토일"
# The first and last weekday of each part of a week.
WEEK_PARTS = {
    **{name: (index, index) for index, letter in enumerate(WEEKDAYS) for name in (letter, f"{letter}요일")},
    **dict.fromkeys(["주초", "초", "초반"], (0, 1)),
    "중반": (2, 3),
    "후반": (3, 4),
    **dict.fromkeys(["평일", "주중"], (0, 4)),
    **dict.fromkeys(["주말", "말", "토일"], (5, 6)),
}

WEEKDAY = f"[{WEEKDAYS}]요일"
MONTH = f"(?:{NUMBER}|{any_of(_CLIPPED_MONTHS)})월(?!요일)"
DAY = f"{NUMBER}일"
DAY_COUNT = f"{any_of(DAY_COUNTS)}|{DAY}"
ORDINAL = f"(?:(?:첫|{NUMBER})번?째|첫|마지막)"
_ORDINAL_ENDING = re.compile("번?째$")


def month_number(word: str) -> int:
    """The value of a match of MONTH."""
    numeral = word.removesuffix("월")
    return _CLIPPED_MONTHS.get(numeral) or number(numeral)


def day_number(word: str) -> int:
    """The value of a match of DAY or DAY_COUNT."""
    return DAY_COUNTS.get(word) or number(word.removesuffix("일"))


def ordinal_number(word: str) -> int:
    """The value of a match of ORDINAL. Raises ValueError beyond the five weeks that a month can have."""
    numeral = _ORDINAL_ENDING.sub("", word)
    ordinal = _ORDINALS.get(numeral) or number(numeral)
    if ordinal == 0 or ordinal > 5:
        raise ValueError(f"no such week of a month: {word}")
    return ordinal
