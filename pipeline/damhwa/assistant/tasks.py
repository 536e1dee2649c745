"""Searching, adding, changing and deleting entries by dialogue."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, time, timedelta, tzinfo

from damhwa.assistant import phrases
from damhwa.assistant.calendar import edits
from damhwa.assistant.calendar.agenda import Agenda, Entry
from damhwa.assistant.calendar.file import CalendarFile, ConflictError
from damhwa.assistant.details import Details, holds_all_of, old_and_new
from damhwa.assistant.finder import DAY, POINTER, Finder, is_alarm, mentions, noun
from damhwa.assistant.phrases import attach
from damhwa.assistant.talk import DroppedError, Reply, Task, confirm, says
from damhwa.core.turns import Entity, Turn, field_of, task_of
from damhwa.korean.when import is_about_past

_HOUR, _MORNING = timedelta(hours=1), time(6)
_UNDO_STEPS = 20
_FIELDS = {"date": "날짜|요일", "time": "시간|시각", "place": "장소", "person": "사람", "content": "내용|제목|이름"}
_ASK_NEW = {
    "date": "언제로 바꿀까요?",
    "time": "몇 시로 바꿀까요?",
    "place": "장소를 어디로 바꿀까요?",
    "person": "누구로 바꿀까요?",
    "content": "내용을 무엇으로 바꿀까요?",
}


def _new_entry(details: Details, plan: str, now: datetime, *, is_all_day: bool) -> Entry:
    """`plan` is what to call an entry that has no content: 알람, 약속 or 예약."""
    rings, rule = plan == "알람", details.rule
    first = datetime.combine(details.first_day(now), time())
    stretch = datetime.combine(details.days[1], time()) - first if details.days else timedelta()
    start, end = (first, first + DAY) if is_all_day else details.timed(first.date(), timedelta() if rings else _HOUR)
    if stretch and not is_all_day:  # an hour over several days is that hour on each
        rule, stretch = f"FREQ=DAILY;COUNT={stretch.days + 1}", timedelta()
    place = details.word("place")
    title = details.word("content") or f"{place} {plan}".strip()
    return Entry(start, end + stretch, title, place, details.word("person"), is_all_day, rings, rule=rule)


class Tasks:
    def __init__(self, file: CalendarFile, zone: tzinfo, clock: Callable[[], datetime]) -> None:
        self._file, self._clock, self._finder = file, clock, Finder(file, zone, clock)
        self._history: deque[tuple[str, edits.Edits]] = deque(maxlen=_UNDO_STEPS)

    @property
    def agenda(self) -> Agenda:
        return self._finder.agenda

    @property
    def has_focus(self) -> bool:
        return len(self._finder.focus) == 1

    def _commit(self, changes: edits.Edits, what: str, focus: Entry | None) -> None:
        self._file.apply(changes)
        self._history.append((what, changes))
        nearby = self.agenda.between(focus.start, focus.start + DAY) if focus else []
        self._finder.focus = [entry for entry in nearby if entry.uid in changes][:1]

    def _details(self, turn: Turn) -> Details:
        return self._finder.pointed(turn, Details.of(turn.entities or ()))

    def _sought(self, turn: Turn) -> Details:
        return self._finder.pointed(turn, Details.sought(turn, self._clock().date()))

    def search(self, turn: Turn) -> Reply:
        concept, now, details = turn.concept or "", self._clock(), self._sought(turn)
        if "date" in details.entities and not details.value("date"):
            unknown = attach(details.word("date"), "이")
            return Reply(f"{unknown} 언제인지 모르겠어요. 날짜로 다시 물어봐 주세요.", "inform", concept)
        asked = field_of(concept)
        found = self._finder.in_focus(concept) if not details and (asked or says(turn, POINTER)) else []
        found = self._finder.focus = found or self._finder.find(details, concept, past=is_about_past(turn.text or ""))
        if not found:
            about = " ".join(entity.text for entity in details.entities.values()) or "등록된"
            return Reply(f"{about} {attach(noun(concept), '은')} 없어요.", "response", concept)
        text, entry = f"{attach(phrases.listed(found, now), '이')} 있어요.", found[0]
        answers = {
            "place": (f"{entry.title} 장소", entry.place),
            "person": (f"{entry.title}에 함께할 사람", entry.person),
            **dict.fromkeys(
                ("date", "time"), (phrases.name(entry), phrases.when(entry, now, as_series=not details.days))
            ),
        }
        if len(found) == 1 and asked in answers:
            about, answer = answers[asked]
            text = f"{attach(about, '은')} {attach(answer, '이에요') if answer else '적혀 있지 않아요'}."
        return Reply(text, "response", concept, mentions(found))

    def _ask_when(self, details: Details, task: str, questions: dict[str, str], needs_date: bool) -> Task[bool]:
        """Ask until there is a day and an hour. Returns whether the entry lasts all day instead."""
        while True:
            if (needs_date or "date" in details.entities) and not details.has_one_date:
                kind = "date"
            elif details.days and details.days[0] != details.days[1] and not details.has_hour and not is_alarm(task):
                return True
            elif not details.has_hour or details.hour_is_ambiguous:
                kind = "time"
            else:
                return False
            question = "오전인가요, 오후인가요?" if kind == "time" and details.hour_is_ambiguous else questions[kind]
            answer = yield Reply(question, "ask-ref", f"{task}-{kind}")
            if kind == "time" and not is_alarm(task) and says(answer, "종일"):
                details.entities.pop("time", None)
                return True
            details.merge(self._details(answer), self._clock())

    def _clash(self, entry: Entry) -> str:
        if entry.is_alarm or entry.is_all_day:
            return ""
        during = self.agenda.between(entry.start, entry.end)
        others = [other for other in during if not (other.is_alarm or other.is_all_day or other.uid == entry.uid)]
        return f"{attach(phrases.listed(others, self._clock()), '과')} 겹쳐요. " if others else ""

    def add(self, turn: Turn) -> Task[Reply]:
        task, details, focus = task_of(turn.concept or ""), self._details(turn), self._finder.focus
        rings, is_doubtful = (
            is_alarm(task),
            turn.status != "ok" or turn.speech_act != "request" or not holds_all_of(turn),
        )
        if rings and focus and not details.word("date") and details.word("time").endswith("전"):
            details = details.relative_to(focus[0])  # 그 약속 30분 전에
        while not rings and not any(map(details.word, ("content", "person", "place"))):
            answer = yield Reply("어떤 일정인가요?", "ask-ref", f"{task}-content")
            title = re.sub(r"(이?야|이?요|이에요|예요)?\W*$", "", answer.text or "")
            details.update(answer.entities or [Entity("content", title)])
        questions = {"date": "날짜는 언제인가요?", "time": "몇 시에 알람을 맞출까요?" if rings else "몇 시로 잡을까요?"}
        plan = "알람" if rings else "예약" if says(turn, "예약") else "약속"
        is_all_day = not rings and says(turn, "종일") and details.has_one_date
        while True:
            if not is_all_day or details.has_hour:
                is_all_day = yield from self._ask_when(details, task, questions, needs_date=not rings)
            entry = _new_entry(details, plan, now := self._clock(), is_all_day=is_all_day)
            what = attach(phrases.described(entry, now, as_series=True), "을")
            warning = self._clash(entry) or ("이미 지난 시간이에요. " if entry.end < now else "")
            if (warning or is_doubtful) and (corrected := (yield from confirm(f"{warning}{what} 등록할까요?", task))):
                details.merge(Details.of(corrected), now)
                continue
            self._commit(edits.addition(entry, self.agenda), f"{what} 등록한 것", entry)
            return Reply(f"{what} {'맞췄어요' if rings else '등록했어요'}.", "accept", task, mentions([entry]))

    def delete(self, turn: Turn) -> Task[Reply]:
        task, details = task_of(turn.concept or ""), self._sought(turn)
        if (kind := field_of(turn.concept or "")) in ("place", "person"):
            details.entities.pop(kind, None)
            return (yield from self.modify(turn, (details, Details.of([Entity(kind, "")]))))
        while True:
            entries, by_day = yield from self._finder.choose(turn, details, may_be_many=True)
            agenda, whole = self.agenda, not by_day  # as it is now, so that a change during the questions is noticed
            if len(entries) == 1:
                whole = yield from self._finder.means_series(turn, details, entries[0], "삭제할까요")
            what = attach(phrases.listed(entries, self._clock(), as_series=whole), "을")
            if whole and any(entry.recurrence_id for entry in entries):
                what += " 앞으로 모두"
            corrected = yield from confirm(f"{what} 삭제할까요?", task)
            if not corrected:
                self._commit(edits.removal(entries, agenda, whole_series=whole), f"{what} 삭제한 것", None)
                return Reply(f"{what} 삭제했어요.", "accept", task)
            details.update(corrected)

    def _ask_changes(self, task: str, kind: str, new: Details) -> Task[None]:
        while not new:
            answer = yield Reply(_ASK_NEW.get(kind, "무엇을 바꿀까요?"), "ask-ref", f"{task}-{kind}" if kind else task)
            new.update((old_and_new(answer)[1] or Details.of(answer.entities or ())).entities.values())
            if not new and says(answer, "종일"):
                new.update([Entity("time", "종일")])
            kind = next((name for name, words in _FIELDS.items() if says(answer, words)), kind)

    def _moved(self, entry: Entry, new: Details, task: str) -> Task[Entry]:
        new.entities = new.relative_to(entry).entities
        known = Details(dict(new.entities))
        if "time" not in new.entities:
            known.update([Entity("time", "", value=f"{entry.start:%H:%M}")])
        to_all_day = "종일" in new.word("time") or (yield from self._ask_when(known, task, _ASK_NEW, needs_date=False))
        new.update(entity for entity in known.entities.values() if entity.text)
        first, last = (datetime.combine(day, time()) for day in known.days or (entry.start, entry.start))
        length = entry.end - entry.start
        if to_all_day or (entry.is_all_day and not known.word("time")):
            end = first + length if entry.is_all_day and first == last else last + DAY
            return replace(entry, start=first, end=end, is_all_day=True)
        if known.is_after_midnight and not known.days and (entry.is_all_day or entry.start.time() >= _MORNING):
            first += DAY
        start, end = known.timed(first.date(), _HOUR if entry.is_all_day else length)
        return replace(entry, start=start, end=end, is_all_day=False)

    def modify(self, turn: Turn, given: tuple[Details, Details] | None = None) -> Task[Reply]:
        task, (old, new) = f"{(turn.concept or '').partition('-')[0]}-modify", given or old_and_new(turn)
        (entry,), _ = yield from self._finder.choose(turn, self._finder.pointed(turn, old), may_be_many=False)
        agenda = self.agenda  # as it is now, so that a change during the questions is noticed
        yield from self._ask_changes(task, field_of(turn.concept or ""), new)
        while not new.rule:
            changed = (yield from self._moved(entry, new, task)) if new.word("date") or new.word("time") else entry
            title, place, person = (
                new.word(kind) if kind in new.entities else own
                for kind, own in (("content", entry.title), ("place", entry.place), ("person", entry.person))
            )
            changed, now = replace(changed, title=title, place=place, person=person), self._clock()
            keeps_days = (changed.start.date(), changed.is_all_day) == (entry.start.date(), entry.is_all_day)
            whole = keeps_days and (yield from self._finder.means_series(turn, old, entry, "바꿀까요"))
            before, after = (phrases.described(each, now, as_series=whole) for each in (entry, changed))
            extent = "지난 것까지 모두 " if whole else ""
            what = f"{attach(before, '을')} {extent}{attach(after, '으로')}"
            clash = self._clash(changed) if changed.start != entry.start else ""
            corrected = yield from confirm(f"{clash}{what} 바꿀까요?", task)
            if not corrected:
                self._commit(edits.change(entry, changed, agenda, whole_series=whole), f"{what} 바꾼 것", changed)
                return Reply(f"{attach(after, '으로')} 바꿨어요.", "accept", task, mentions([changed]))
            new.merge(Details.of(corrected), now)
        return Reply("반복 주기는 바꿀 수 없어요. 지우고 새로 등록해 주세요.", "reject", task)

    def amend(self, turn: Turn) -> Task[Reply]:
        """Put the turn's values on the entry that came up last."""
        concept = "alarm-modify" if self._finder.focus[0].is_alarm else "timetable-modify"
        return self.modify(replace(turn, concept=concept), (Details(), Details.of(turn.entities or ())))

    def undo(self, task: str) -> Task[Reply]:
        if not self._history:
            return Reply("되돌릴 것이 없어요.", "inform", task)
        what, changes = self._history[-1]
        if (yield from confirm(f"{what}을 되돌릴까요?", task)):
            raise DroppedError
        try:
            self._file.apply({uid: edit.reversed for uid, edit in changes.items()})
        except ConflictError:  # for good, unlike a full disk
            self._history.pop()
            raise
        self._history.pop()
        return Reply("되돌렸어요.", "accept", task)
