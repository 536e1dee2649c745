"""Score date and time values on Duckling's Korean corpus, as JSON Lines of `text`, `reference` and `expected`.

Every row counts, including those on which Duckling's conventions differ from ours. Values are compared to
the minute, or to the day where ours names no time. A time without a date is taken at its next occurrence.
"""

import argparse
import json
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from pathlib import Path
from time import perf_counter

from dateutil.relativedelta import relativedelta  # type: ignore[import-untyped,unused-ignore]

from damhwa.korean.when import Value, falls_on_next_day, resolve_date, resolve_time

Interval = tuple[datetime, datetime]  # the end is excluded; a clock time is its own end
DAY = timedelta(days=1)
CLOCK_GRAINS = {"minute": timedelta(minutes=1), "hour": timedelta(hours=1)}
CALENDAR_GRAINS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}


def readings(value: Value) -> list[str]:
    return [reading for reading in (value.value, *value.alternatives) if not reading.startswith("FREQ")]


def days(reading: str) -> Interval:
    ends = reading.split("/")
    return datetime.fromisoformat(ends[0]), datetime.fromisoformat(ends[-1]) + DAY


def times(reading: str, day: date) -> Interval:
    ends = reading.replace("/23:59", "/00:00").split("/")
    start, end = (datetime.combine(day, time.fromisoformat(clock)) for clock in (ends[0], ends[-1]))
    return start, end + DAY if end < start else end


def resolve(text: str, now: datetime) -> Iterator[Interval]:
    """The readings of an expression, likeliest first. A mixed one is cut into a date and a time wherever that works."""
    if clock := resolve_time(text, now):
        for reading in readings(clock):
            start, end = times(reading, date.fromisoformat(clock.date) if clock.date else now.date())
            yield (start + DAY, end + DAY) if end < now and not clock.date else (start, end)
    elif day := resolve_date(text, now):
        yield from map(days, readings(day))
    else:
        for cut in range(len(text) - 1, 0, -1):
            if (day := resolve_date(text[:cut], now)) and (clock := resolve_time(text[cut:], now)):
                for start, _ in map(days, readings(day)):
                    on = start.date() + falls_on_next_day(text[cut:]) * DAY
                    yield from (times(reading, on) for reading in readings(clock))
                return


def to_the_minute(moment: str) -> datetime:
    return datetime.fromisoformat(moment).replace(second=0)


def matches(found: Interval, expected: dict[str, str]) -> bool:
    grain = expected["grain"]
    start, end = found
    if expected["type"] == "interval":
        # Duckling ends a range of clock times one grain after the time that was said.
        ends = (end, end + CLOCK_GRAINS.get(grain, timedelta()))
        return to_the_minute(expected["from"]) == start and to_the_minute(expected["to_exclusive"]) in ends
    moment = to_the_minute(expected["value"])
    if expected["type"] == "before":
        return end == moment
    if grain in CALENDAR_GRAINS:
        return found == (moment, moment + CALENDAR_GRAINS[grain])
    if end - start == DAY:
        return start.date() == moment.date()
    return start == moment and (end == moment or expected["type"] == "after")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the rows whose first reading is not Duckling's")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.corpus.read_text(encoding="utf-8").splitlines() if line.strip()]
    if not rows:
        parser.error(f"{arguments.corpus} has no rows")

    counts = dict.fromkeys(["correct", "among the alternatives", "another value", "no value"], 0)
    seconds = 0.0
    for row in rows:
        started = perf_counter()
        found = list(resolve(row["text"], datetime.fromisoformat(row["reference"])))
        seconds += perf_counter() - started
        hits = [matches(interval, row["expected"]) for interval in found]
        if any(hits):
            outcome = "correct" if hits[0] else "among the alternatives"
        else:
            outcome = "another value" if found else "no value"
        counts[outcome] += 1
        if arguments.misses and outcome != "correct":
            ours = " to ".join(f"{moment:%Y-%m-%d %H:%M}" for moment in found[0]) if found else "-"
            print(outcome, row["text"], ours, " ".join(map(str, row["expected"].values())), sep="\t")
    for outcome, count in counts.items():
        print(f"{outcome}: {count}/{len(rows)} ({count / len(rows):.1%})")
    print(f"{1000 * seconds / len(rows):.2f} ms an expression")


if __name__ == "__main__":
    main()
