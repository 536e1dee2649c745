"""Parts of the day, and how context decides between 오전 and 오후. Times are minutes from midnight."""

import re
from dataclasses import dataclass
from datetime import datetime

from damhwa.korean.lexicon import NO_WORDS, Lexicon, pattern_of
from damhwa.korean.when.tense import is_about_past

HOUR = 60
NOON = 12 * HOUR
MIDNIGHT = 24 * HOUR


@dataclass(frozen=True)
class DayPart:
    """The hours that a part of the day covers, and the earliest of the twelve hours that may follow its name."""

    start: int
    end: int
    earliest: int

    def place(self, minutes: int) -> int:
        """Put a time from a twelve-hour dial in this part. 밤 1시 comes out beyond MIDNIGHT."""
        return (minutes - self.earliest * HOUR) % NOON + self.earliest * HOUR


DAY_PARTS = {
    name: part
    for names, part in {
        "오전": DayPart(0, 12, earliest=0),
        "새벽 새벽녘": DayPart(0, 6, earliest=0),
        "아침": DayPart(6, 10, earliest=1),
        "이른아침 아침일찍 오전일찍": DayPart(5, 8, earliest=1),
        "늦은아침 늦은오전 아침늦게 오전늦게": DayPart(10, 12, earliest=1),
        "점심 점심시간": DayPart(12, 14, earliest=7),
        "낮 한낮 대낮": DayPart(11, 17, earliest=7),
        "오후": DayPart(12, 18, earliest=12),
        "이른오후 오후일찍": DayPart(12, 15, earliest=12),
        "늦은오후 오후늦게": DayPart(16, 18, earliest=12),
        "저녁 저녁시간": DayPart(18, 21, earliest=15),
        "초저녁 이른저녁 저녁일찍": DayPart(17, 19, earliest=15),
        "늦은저녁 저녁늦게": DayPart(20, 22, earliest=15),
        "밤 야간": DayPart(21, 24, earliest=18),
        "늦은밤 밤늦게 한밤 한밤중 밤중 심야": DayPart(22, 24, earliest=18),
        "종일 하루종일 온종일": DayPart(0, 24, earliest=7),
    }.items()
    for name in names.split()
}

# The day's parts and its routine, with the hours in which each settles a time. A domain adds its own cues.
# They are narrow on purpose: "오전 것을 3시로" is not 03:00.
_CUES = [
    ("새벽", 0, 7),
    ("아침|기상(?!청)|일어나|일어날|조찬|조식|출근|등교|등원", 4, 12),
    ("오전", 5, 12),
    ("점심|오찬|런치|브런치", 10, 15),
    ("낮잠|낮(?![추춰췄게은아])|하교|하원", 12, 18),
    ("오후", 12, 23),
    ("저녁|퇴근|만찬|석식|디너", 16, 23),
    (r"(?:(?<![가-힣])|(?<=오늘)|(?<=내일)|(?<=요일))밤(?![가-힣])|밤에|야식|취침|심야", 19, 27),
]
_NOT_TAKEN_BACK = r"(?!\s*(?:말고|[이가은는]?\s*아니))"
_TODAY = re.compile("오늘|이따")
_NEAR = re.compile(r"([01]\d|2[0-4]):([0-5]\d)(?:/([01]\d|2[0-4]):([0-5]\d))?")
_CLOSE = 3 * HOUR  # an event moved by this much stays in its half of the day
_FAIRLY_CLOSE = 5 * HOUR  # and by this much, if that is an ordinary hour for one
_ORDINARY_HOURS = range(7 * HOUR, 22 * HOUR + 1)
_USUAL_DAY_START = 8 * HOUR  # a bare 7시 is more often dinner than breakfast
_EARLY_DAY_START = 5 * HOUR


@dataclass(frozen=True)
class Clues:
    """What is known about a time besides its own words."""

    now: datetime
    sentence: str = ""
    near: str | None = None
    lexicon: Lexicon = NO_WORDS

    def readings(self, minutes: int) -> list[int]:
        """The one reading of a time on a twelve-hour dial that context settles, or both, the likelier first."""
        both = self._by_likelihood(minutes)
        return self._by_cues(both) or self._by_near(both) or both

    def _by_likelihood(self, minutes: int) -> list[int]:
        morning = minutes % NOON
        is_early = re.search(pattern_of(self.lexicon.early_cues), self.sentence)
        day_start = _EARLY_DAY_START if is_early else _USUAL_DAY_START
        has_passed = morning < self.now.hour * HOUR + self.now.minute
        is_too_late = has_passed and _TODAY.search(self.sentence) and not is_about_past(self.sentence, self.lexicon)
        return [morning + NOON, morning] if morning < day_start or is_too_late else [morning, morning + NOON]

    def _by_cues(self, both: list[int]) -> list[int]:
        own = [(pattern_of(words), *hours.split("-")) for hours, words in self.lexicon.hour_cues.items()]
        windows = [
            range(int(start) * HOUR, int(end) * HOUR)
            for cue, start, end in (*_CUES, *own)
            if re.search(f"(?:{cue}){_NOT_TAKEN_BACK}", self.sentence)
        ]
        cued = [time for time in both if any(time in hours or time + MIDNIGHT in hours for hours in windows)]
        return cued if len(cued) == 1 else []

    def _by_near(self, both: list[int]) -> list[int]:
        near = _NEAR.fullmatch(self.near or "")
        if not near:
            return []
        start = int(near[1]) * HOUR + int(near[2])
        end = int(near[3]) * HOUR + int(near[4]) if near[3] else start
        for part in DAY_PARTS.values():
            # After 오후, "11시" is 오후 11시, although 11:00 is nearer to that span.
            if (start, end) == (part.start * HOUR, part.end * HOUR) and end - start <= NOON:
                return [NOON] if (end, both[0]) == (NOON, NOON) else [part.place(both[0]) % MIDNIGHT]

        def distance(time: int) -> int:
            is_inside = (time - start) % MIDNIGHT <= (end - start) % MIDNIGHT
            return 0 if is_inside else min((start - time) % MIDNIGHT, (time - end) % MIDNIGHT)

        nearer, farther = sorted(both, key=distance)
        reach = _FAIRLY_CLOSE if nearer in _ORDINARY_HOURS else _CLOSE
        return [nearer] if distance(nearer) <= reach and distance(farther) > _CLOSE else []
