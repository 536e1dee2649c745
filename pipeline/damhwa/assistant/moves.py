"""Where a change puts an entry: on another day or hour, earlier or later by an amount, longer or shorter."""

import re
from dataclasses import replace
from datetime import datetime, time, timedelta
from enum import Enum, auto

from damhwa.assistant import cues
from damhwa.assistant.asking import is_all_day
from damhwa.assistant.calendar.entry import DAY, HOUR, Entry
from damhwa.assistant.details import Details, span_of, times_of
from damhwa.assistant.repetitions import first_day
from damhwa.core.turns import Entity, Turn
from damhwa.korean.quantities import resolve_duration
from damhwa.slu.related import moved_within_its_week

_MORNING = time(6)
_OFFSET = re.compile(r"(?!오늘|지금)(?P<length>.*?) ?(?P<side>뒤|후|전날?|앞)")


class Adjustment(Enum):
    EARLIER = auto()
    LATER = auto()
    LONGER = auto()
    SHORTER = auto()
    END = auto()
    """The time is the new end."""
    LENGTH = auto()
    """The duration is the new length."""


_BY_CUE = {
    Adjustment.LONGER: cues.LONGER,
    Adjustment.SHORTER: cues.SHORTER,
    Adjustment.EARLIER: cues.EARLIER,
    Adjustment.LATER: cues.LATER,
}
_AS_A_LENGTH = cues.cue("로 으로 짜리 동안")


def as_an_amount(entity: Entity) -> tuple[Entity, Adjustment] | None:
    """In a change, 한 시간 뒤 and 이틀 전 count from the entry, and not from now."""
    offset = _OFFSET.fullmatch(entity.text) if entity.type in ("date", "time") else None
    if not offset or not (length := resolve_duration(offset["length"] or "하루")):
        return None
    move = Adjustment.LATER if offset["side"] in ("뒤", "후") else Adjustment.EARLIER
    return replace(entity, type="duration", value=length.value, role=None), move


def said_move(turn: Turn, new: Details) -> Adjustment | None:
    """The last cue counts, as the request follows its reason: 늦을 것 같아서 30분 당겨 줘."""
    words = cues.outside(turn)
    places = {run[0].start: move for move, wanted in _BY_CUE.items() for run in cues.runs(words, wanted)}
    move = places[max(places)] if places else None
    amount, moment = new.entities.get("duration"), new.entities.get("time") or new.entities.get("date")
    names_the_end = any(cues.runs(words, cues.ENDING))
    if amount and cues.is_followed_by(turn, amount, _AS_A_LENGTH):
        return Adjustment.LENGTH
    if amount and names_the_end and move in (Adjustment.EARLIER, Adjustment.LATER) and not moment:
        ends = [run[0].start for run in cues.runs(words, cues.ENDING)]
        if max(ends) > (amount.start or 0) or cues.says(turn, cues.cue("끝나는시간 종료시간")):
            return Adjustment.SHORTER if move is Adjustment.EARLIER else Adjustment.LONGER
    if amount:
        return Adjustment.LENGTH if moment else move
    if moment and "/" not in (moment.value or ""):
        ends_then = cues.is_followed_by(turn, moment, cues.ENDING, within=2) or moment.text.endswith("까지")
        if (
            ends_then
            or move in (Adjustment.LONGER, Adjustment.SHORTER)
            or cues.says(turn, cues.cue("끝나는시간 종료시간 종료"))
        ):
            return Adjustment.END
    return move


def near_the_entry(new: Details, entry: Entry, move: Adjustment | None, now: datetime) -> Details:
    """A bare weekday is in the entry's own week, and a bare hour keeps near its own."""
    near = new.copy()
    if day := new.entities.get("date"):
        own_day = Entity("date", "", value=f"{entry.start:%F}")
        if in_its_week := moved_within_its_week(replace(day, role="to"), [own_day], now):
            near.update([replace(day, role=None, value=in_its_week.value, alternatives=())])
    if entry.is_all_day:
        return near
    if move is Adjustment.END and near.hour_is_ambiguous:
        said = near.entities["time"]
        readings = (said.value or "", *said.alternatives)
        soonest = min(
            readings, key=lambda each: (datetime.combine(entry.start, times_of(each)[0]) - entry.start) % DAY or DAY
        )
        near.update([replace(said, value=soonest, alternatives=())])
    near.settle_hour(f"{entry.start:%H:%M}", entry.start)
    return near


def _by_an_amount(entry: Entry, amount: timedelta, move: Adjustment | None) -> Entry:
    if move in (Adjustment.EARLIER, Adjustment.LATER):
        shift = amount if move is Adjustment.LATER else -amount
        return replace(entry, start=entry.start + shift, end=entry.end + shift)
    ends = {Adjustment.LONGER: entry.end + amount, Adjustment.SHORTER: entry.end - amount}
    return replace(entry, end=ends.get(move or Adjustment.LENGTH, entry.start + amount))


def _ending_then(entry: Entry, new: Details) -> Entry:
    day = datetime.combine(new.days[1] if new.days else entry.start, time())
    if entry.is_all_day:
        return replace(entry, end=day + DAY)
    end = datetime.combine(day, times_of(new.value("time"))[0] if new.has_hour else entry.end.time())
    return replace(entry, end=end + DAY if end <= entry.start and end.time() < _MORNING else end)


def _placed(entry: Entry, new: Details, now: datetime) -> Entry:
    named = (first_day(new.without("time"), max(now, entry.start - 3 * DAY)),) * 2 if new.rule else new.days
    first, last = (datetime.combine(day, time()) for day in named or (entry.start, entry.start))
    if is_all_day(new.without("duration")) or (entry.is_all_day and not new.has_hour):
        end = first + entry.length if entry.is_all_day and first == last else last + DAY
        return replace(entry, start=first, end=end, is_all_day=True)
    if not new.has_hour:
        start = datetime.combine(first, entry.start.time())
        return replace(entry, start=start, end=start + entry.length)
    if new.is_after_midnight and not new.days and (entry.is_all_day or entry.start.time() >= _MORNING):
        first += DAY
    start, end = new.timed(first.date(), HOUR if entry.is_all_day else entry.length)
    return replace(entry, start=start, end=end, is_all_day=False)


def moved(entry: Entry, new: Details, move: Adjustment | None, now: datetime) -> Entry:
    if move is Adjustment.END and ("date" in new or "time" in new):
        return _ending_then(entry, new)
    placed = _placed(entry, new, now) if "date" in new or "time" in new else entry
    amount = span_of(new.value("duration"), entry.start)
    return _by_an_amount(placed, amount, move) if amount else placed


def is_possible(entry: Entry) -> bool:
    in_whole_days = entry.start.time() == entry.end.time() == time()
    return (entry.length > timedelta() and in_whole_days) if entry.is_all_day else entry.length >= timedelta()
