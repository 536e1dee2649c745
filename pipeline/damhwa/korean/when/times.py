"""Time spans: clock times, parts of the day, times counted from now, ranges and choices."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import accumulate

from damhwa.korean.lexicon import Lexicon
from damhwa.korean.when.day_parts import DAY_PARTS, HOUR, MIDNIGHT, NOON, Clues
from damhwa.korean.when.repetition import read_clock_repetition
from damhwa.korean.when.spans import (
    CHOICE,
    EARLIER,
    LATER,
    NUMBER,
    WITHIN,
    compact,
    final_wordings,
    inherit,
    number,
    range_ends,
    trim,
)
from damhwa.korean.when.value import Value, from_readings
from damhwa.korean.when.words import any_of

# A start and an end in minutes from midnight, equal for a clock time. The small hours of 밤 lie beyond MIDNIGHT.
_Minutes = tuple[int, int]

_PART = f"(?P<part>{any_of(DAY_PARTS)})(?:때|에)?"
_NAMED_TIMES = {"정오": NOON, "자정": MIDNIGHT}
_LATIN_PARTS = {"a": "오전", "p": "오후"}
_DIAL = (
    f"(?:정각)?(?:(?P<hour>{NUMBER}|공)시(?:정각|(?P<half>반)|(?P<minute>{NUMBER})(?:분(?:{NUMBER}초)?)?)?"
    r"|(?P<digital_hour>\d\d?)(?::(?P<digital_minute>\d\d)(?::[0-5]\d)?|(?=[ap])))"
)
_CLOCK = re.compile(rf"(?:{_PART})*(?:(?P<named>정오|자정)|{_DIAL}(?:(?P<latin>[ap])(?:\.?m)?)?)")
_DAY_PART = re.compile(f"(?:이번)?{_PART}(?:마다)?")
_LENGTH = (
    f"(?=(?:{NUMBER}|반)(?:시간|분|초))(?:(?P<hours>{NUMBER})시간)?(?P<half>(?<=시간)반|반시간)?"
    f"(?:(?P<minutes>{NUMBER})분)?(?:(?P<seconds>{NUMBER})초)?(?:쯤|정도|만)?"
)
_SHIFT = re.compile(f"{_LENGTH}(?:{LATER}|{WITHIN}|(?P<back>{EARLIER}))")
_DURATION = re.compile(f"{_LENGTH}(?:간|동안)?")
_STRETCH = re.compile(f"(?:(?P<back>지난|최근)|앞으로|향후|다음){_LENGTH}(?:간|동안)?")
_NOW = re.compile("지금(?:당장|바로)?|당장|현재|방금")
_FROM_NOW = re.compile("^(?:지금(?:으로)?부터|앞으로)")
_OPEN_ENDED = re.compile(f"(?P<base>.+?)(?:(?P<onward>이후|후|넘어서?|지나서)|{EARLIER})")
_HOUR = re.compile(rf"{NUMBER}시(?!간)|\d\d?:")
_LATE_MORNING = re.compile("(?:오전|아침)(?:[89]|1[01]|여덟|아홉|열한?)시")
_EARLY_AFTERNOON = re.compile("(?:12|[123]|열두|한|두|세)시")
# What a correction or a choice can start with, and inherit the larger units before it.
_UNITS = [_HOUR, re.compile(f"(?:{NUMBER}분|반)$")]


def resolve_time(
    span: str, now: datetime, *, sentence: str = "", near: str | None = None, lexicon: Lexicon | None = None
) -> Value | None:
    """The value of a time span, or None unless all of it is understood.

    An hour without 오전 or 오후 is settled by cue words in `sentence`, or else by `near`, an earlier time value
    for the same event. If neither settles it, the less likely reading is among the alternatives.
    """
    clues = Clues(now, sentence, near, lexicon or Lexicon.of())
    for text in final_wordings(compact(span), _complete):
        # 한 is the hour in 한시, and "about" in 한세시.
        for wording in dict.fromkeys([text, text.removeprefix("한")]):
            with suppress(ValueError, OverflowError):
                if rule := read_clock_repetition(wording):
                    return Value(rule)
                relative = _from_now(wording, now) or _stretch(wording, now)
                if value := relative or from_readings(map(_written, _choices(wording, clues))):
                    return value
    return None


def falls_on_next_day(span: str) -> bool:
    """Whether a time lies after the midnight that ends the day named with it, as in 금요일 밤 1시 or 오늘 자정."""
    for text in final_wordings(compact(span), _complete):
        with suppress(ValueError):
            if readings := _choices(text, Clues(datetime.min)):
                return readings[0][0] >= MIDNIGHT
    return False


def _complete(earlier: str, later: str) -> str:
    if later in ("오전", "오후") and (hour := _HOUR.search(earlier)):
        return later + earlier[hour.start() :]
    # 오전 11시 아니 1시 has moved on past noon, not back into the night.
    if _LATE_MORNING.match(earlier) and _EARLY_AFTERNOON.match(later):
        return later
    return inherit(earlier, later, _UNITS)


def with_shared_hours(spans: Sequence[str]) -> list[str]:
    """A list of times, each with what those before say for it: 오후 한 시와 두 시."""
    return list(accumulate((trim(compact(span)) for span in spans), _complete))


def _written(reading: _Minutes) -> str:
    start, end = ("{:02}:{:02}".format(*divmod(minutes % MIDNIGHT, HOUR)) for minutes in reading)
    if reading[0] == reading[1]:
        return start
    # 24:00 is no time to most parsers, and an end of 00:00 sorts before its start.
    return f"{start}/{'23:59' if end == '00:00' else end}"


def _seconds(length: re.Match[str]) -> int:
    hours, minutes, seconds = (number(length[unit] or "0") for unit in ("hours", "minutes", "seconds"))
    return (hours * HOUR + minutes + (30 if length["half"] else 0)) * 60 + seconds


def _signed_seconds(shift: re.Match[str]) -> int:
    return -_seconds(shift) if shift["back"] else _seconds(shift)


def _from_now(text: str, now: datetime) -> Value | None:
    if shift := _SHIFT.fullmatch(_FROM_NOW.sub("", text)):
        now += timedelta(seconds=_signed_seconds(shift))
    elif not _NOW.fullmatch(text):
        return None
    return Value(f"{now:%H:%M}", date=now.date().isoformat())


def _stretch(text: str, now: datetime) -> Value | None:
    """앞으로 두 시간, or 지난 삼십 분."""
    stretch = _STRETCH.fullmatch(text)
    if not stretch or not 0 < (minutes := _seconds(stretch) // 60) < MIDNIGHT:
        return None
    first = now - timedelta(minutes=minutes) if stretch["back"] else now
    start = first.hour * HOUR + first.minute
    return Value(_written((start, start + minutes)), date=first.date().isoformat())


def _choices(text: str, clues: Clues) -> list[_Minutes]:
    readings: list[_Minutes] = []
    previous = ""
    for option in map(trim, CHOICE.split(text)):
        previous = _complete(previous, option)
        found = _single(previous, clues) or _range(previous, clues) or _open_ended(previous, clues)
        if not found:
            return []
        readings += found
    return readings


def _single(text: str, clues: Clues) -> list[_Minutes]:
    if said := _DAY_PART.fullmatch(text):
        part = DAY_PARTS[said["part"]]
        return [(part.start * HOUR, part.end * HOUR)]
    return [(time, time) for time in _clock(text, clues) or _shifted(text, clues)]


def _clock(text: str, clues: Clues) -> list[int]:
    said = _CLOCK.fullmatch(text)
    if not said:
        return []
    if said["named"]:
        return [_NAMED_TIMES[said["named"]]]
    numeral = (said["hour"] or said["digital_hour"]).replace("공", "0")
    hour, minute = number(numeral), 30 if said["half"] else number(said["minute"] or said["digital_minute"] or "0")
    if hour > 24 or minute >= HOUR:
        return []
    time = hour * HOUR + minute
    part = said["part"] or _LATIN_PARTS.get(said["latin"])
    if not part:
        is_24_hour = not 1 <= hour <= 12 or numeral.startswith("0")
        return [time] if is_24_hour else clues.readings(time)
    placed = DAY_PARTS[part].place(time)
    if said["part"] == "오전" and hour == 12:  # midnight by the book, but often said for noon
        return [placed, time]
    return [placed] if hour <= 12 or (placed - time) % MIDNIGHT == 0 else []


def _shifted(text: str, clues: Clues) -> list[int]:
    """세 시 십 분 전, or 정오 한 시간 뒤."""
    for cut in range(1, len(text)):
        if (shift := _SHIFT.fullmatch(text, cut)) and (times := _clock(trim(text[:cut]), clues)):
            shifted = (time + _signed_seconds(shift) // 60 for time in times)
            return [time % MIDNIGHT if time < 0 else time for time in shifted]
    return []


def _open_ended(text: str, clues: Clues) -> list[_Minutes]:
    """오후 세 시 이후, or 점심 전."""
    said = _OPEN_ENDED.fullmatch(text)
    if not said:
        return []
    starts = [start for start, _ in _single(said["base"], clues)]
    if said["onward"]:
        return [(start % MIDNIGHT, MIDNIGHT) for start in starts]
    return [(0, start % MIDNIGHT or MIDNIGHT) for start in starts]


def _range(text: str, clues: Clues) -> list[_Minutes]:
    for opening, closing in range_ends(text):
        if _NOW.fullmatch(opening):
            starts = [clues.now.hour * HOUR + clues.now.minute]
        else:  # 2~4시 says its unit once
            starts = [start for start, _ in _single(opening, clues) or _single(f"{opening}시", clues)]
        if duration := _DURATION.fullmatch(closing):
            minutes = _seconds(duration) // 60
            return [(start, start + minutes) for start in starts if minutes < MIDNIGHT]
        # The start settles the end, so the end needs no clues of its own.
        ends = [end for _, end in _single(closing, Clues(clues.now))]
        if starts and ends:
            ranges = [(start, start + min((end - start - 1) % MIDNIGHT + 1 for end in ends)) for start in starts]
            # A settled end settles the start in turn: 2시부터 오후 4시.
            return [min(ranges, key=lambda times: times[1] - times[0])] if len(ends) == 1 else ranges
    return []
