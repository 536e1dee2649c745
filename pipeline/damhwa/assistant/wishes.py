"""What a request for a change asks for: which of its values are new, and what is to be done with them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from damhwa.assistant import cues
from damhwa.assistant.asking import WHOLE_DAY
from damhwa.assistant.calendar.entry import DAY, HOUR, Entry
from damhwa.assistant.details import NAMES, Details, span_of
from damhwa.assistant.moves import Adjustment, as_an_amount, said_move
from damhwa.assistant.spans import between
from damhwa.core.turns import Entity, Turn, field_of

_TO = cues.cue("로 으로 라고 이라고")
_LEADING_UP = (("date", "time"), ("date", "place"), ("time", "place"), ("time", "duration"))
_TAKEN_BACK = ("from", "not")
_REMINDING_HOUR = 9 * HOUR  # of the day before an all-day event


def leads_of(details: Details, *, is_all_day: bool) -> tuple[timedelta, ...]:
    spans = {span for lead in details.leads if (span := span_of(lead.lead, datetime.min)) is not None}
    return tuple(sorted(span - _REMINDING_HOUR if is_all_day and span >= DAY else span for span in spans))


@dataclass
class Wish:
    new: Details = field(default_factory=Details)
    move: Adjustment | None = None
    adds: bool = False
    """Whether a person or a reminder comes beside those that the entry has."""
    removes: bool = False
    silences: bool = False
    """Whether its reminders go."""

    @classmethod
    def of(cls, turn: Turn, entities: Sequence[Entity]) -> "Wish":
        new, move = Details(), None
        for entity in entities:
            if not cues.says(turn, cues.REMINDING) and (amount := as_an_amount(entity)):
                entity, move = amount
            new.update([replace(entity, role=None) if entity.role == "until" else entity])
        if cues.says(turn, cues.ALL_DAY):
            new.update([WHOLE_DAY])
        return cls(new, move or said_move(turn, new), cues.says(turn, cues.JOINING), cues.says(turn, cues.LEAVING))

    @classmethod
    def in_answer(cls, answer: Turn, entities: Sequence[Entity]) -> "Wish":
        """Every value is new, unless the answer marks some as such."""
        offered = [each for each in entities if each.role not in _TAKEN_BACK]
        return cls.of(answer, new_values(answer, offered) if any(each.role == "to" for each in offered) else offered)

    def correct(self, later: "Wish", now: datetime) -> None:
        names_a_moment = "time" in later.new or "date" in later.new
        if names_a_moment and self.move in (
            Adjustment.EARLIER,
            Adjustment.LATER,
            Adjustment.LONGER,
            Adjustment.SHORTER,
        ):
            self.new, self.move = self.new.without("duration"), None
        if later.move in (Adjustment.EARLIER, Adjustment.LATER) and "duration" in later.new:
            self.new = self.new.without("time" if "T" in later.new.value("duration") else "date")
        self.new, self.move = self.new.merged(later.new, now), later.move or self.move

    def _people(self, entry: Entry) -> str:
        own, named = [name for name in entry.person.split(", ") if name], self.new.word("person").split(", ")
        if self.removes:
            return ", ".join(name for name in own if not any(each in name for each in named))
        return ", ".join(dict.fromkeys(own + named if self.adds else named))

    def reworded(self, entry: Entry) -> Entry:
        new, leads = self.new, leads_of(self.new, is_all_day=entry.is_all_day)
        if self.silences:
            return replace(entry, leads=())
        return replace(
            entry,
            title=new.word("content") or entry.title,
            place=new.word("place") if "place" in new else entry.place,
            person=self._people(entry) if "person" in new else entry.person,
            leads=tuple(sorted({*leads, *entry.leads})) if self.adds else leads or entry.leads,
        )


def new_values(turn: Turn, entities: Sequence[Entity]) -> list[Entity]:
    """In 내일 회의를 모레 3시로 바꿔 줘, what leads up to 로 is new, and the rest says which entry is meant."""
    new: list[Entity] = []
    for entity in reversed(entities):
        leads_up = (
            new and (entity.type, new[0].type) in _LEADING_UP and between(turn, entity, new[0]) in ("", "날", "의")
        )
        is_marked = entity.role in ("to", "before") or entity.type == "duration" or as_an_amount(entity)
        describes_it = [each.tag for each in cues.after(turn, entity)[-1:]] == ["ETM"]  # 17일로 잡힌 회의
        is_old = entity.role in (*_TAKEN_BACK, "start") or describes_it
        if not is_old and (is_marked or leads_up or cues.is_followed_by(turn, entity, _TO, within=2)):
            new.insert(0, entity)
    asked = field_of(turn.concept or "")
    if new or asked == "content":
        return new
    own = [entity for entity in entities if entity.type == asked and entity.role not in _TAKEN_BACK]
    is_set_apart = own and (own[-1] != entities[0] or asked in NAMES)  # 회의는 금요일에 할게
    return own[-1:] if is_set_apart else []
