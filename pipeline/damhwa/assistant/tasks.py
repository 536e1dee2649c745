"""Searching, adding, changing and deleting entries by dialogue."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta, tzinfo

from damhwa.assistant import edits, phrases
from damhwa.assistant.agenda import Agenda, Entry
from damhwa.assistant.calendar_file import CalendarFile
from damhwa.assistant.details import Details, old_and_new
from damhwa.assistant.phrases import attach
from damhwa.assistant.talk import DroppedError, Reply, Task, confirm, says
from damhwa.dialogue import Entity, Turn, field_of, task_of
from damhwa.korean.when import is_about_past

_DAY, _HOUR, _YEAR = timedelta(days=1), timedelta(hours=1), timedelta(days=366)
_UNDO_STEPS = 20
_ALL = r"(^| )(다|전부|모두|모든|전체|싹)( |$)|앞으로"
_ORDINALS = ("첫 ?(번째|째)|처음|1번|앞의", "두 ?번째|둘째|2번", "세 ?번째|셋째|3번", "네 ?번째|넷째|4번")
_FIELDS = {"date": "날짜|요일", "time": "시간|시각", "place": "장소", "person": "사람", "content": "내용|제목|이름"}
_ASK_NEW = {
    "date": "언제로 바꿀까요?",
    "time": "몇 시로 바꿀까요?",
    "place": "장소를 어디로 바꿀까요?",
    "person": "누구로 바꿀까요?",
    "content": "내용을 무엇으로 바꿀까요?",
}


def _is_alarm(concept: str) -> bool:
    return concept.startswith("alarm")


def _noun(concept: str) -> str:
    return "알람" if _is_alarm(concept) else "일정"


def _mentions(entries: Sequence[Entry]) -> tuple[Entity, ...]:
    words = (
        (kind, text)
        for e in entries[: phrases.MOST_LISTED]
        for kind, text in (("content", e.title), ("place", e.place), ("person", e.person))
    )
    return tuple(Entity(kind, text) for kind, text in words if text and text not in ("약속", "알람"))


class Tasks:
    def __init__(self, file: CalendarFile, zone: tzinfo, clock: Callable[[], datetime]) -> None:
        self._file, self._clock, self._agenda = file, clock, Agenda(file.read(), zone)
        self._focus: list[Entry] = []
        """What 그 약속 means: the entries that came up last."""
        self._history: deque[tuple[str, edits.Edits]] = deque(maxlen=_UNDO_STEPS)

    @property
    def agenda(self) -> Agenda:
        if (calendar := self._file.read()) is not self._agenda.calendar:
            self._agenda = replace(self._agenda, calendar=calendar)
        return self._agenda

    def _commit(self, changes: edits.Edits, what: str, focus: Entry | None) -> None:
        self._file.apply(changes)
        self._history.append((what, changes))
        nearby = self.agenda.between(focus.start, focus.start + _DAY) if focus else []
        self._focus = [entry for entry in nearby if entry.uid in changes][:1]

    def _pointed(self, turn: Turn, details: Details) -> Details:
        if self._focus and "date" not in details.entities and says(turn, "그 ?날"):
            details.update([Entity("date", "그날", value=self._focus[0].start.date().isoformat())])
        return details

    def _find(self, details: Details, concept: str, *, past: bool = False) -> list[Entry]:
        """With no day named, a series counts once: by its next occurrence, or its last if the question looks back."""
        now, days = self._clock(), details.days
        today = datetime.combine(now, time())
        span = (
            (datetime.combine(days[0], time()), datetime.combine(days[1], time()) + _DAY)
            if days
            else (now - _YEAR, now)
            if past
            else (today, now + _YEAR)
        )
        found = [
            entry
            for entry in self.agenda.between(*span)
            if entry.is_alarm == _is_alarm(concept) and details.fits(entry)
        ]
        if days:
            return found
        nearest_last = found if past else sorted(found, key=lambda entry: (entry.end < now, entry.start), reverse=True)
        return sorted(
            {entry.uid: entry for entry in nearest_last}.values(), key=lambda entry: entry.start, reverse=past
        )

    def _in_focus(self, concept: str) -> list[Entry]:
        """As the calendar has them now."""
        return [
            e
            for e in self._focus
            if e.is_alarm == _is_alarm(concept) and e in self.agenda.between(e.start, e.start + _DAY)
        ]

    def search(self, turn: Turn) -> Reply:
        concept, now = turn.concept or "", self._clock()
        details, asked = self._pointed(turn, Details.of(turn.entities or ())), field_of(concept)
        if "date" in details.entities and not details.value("date"):
            return Reply(
                f"{attach(details.word('date'), '이')} 언제인지 모르겠어요. 날짜로 다시 물어봐 주세요.",
                "inform",
                concept,
            )
        is_follow_up = not details and (asked or says(turn, "그 ?(약속|일정|알람|거)|방금"))
        found = (is_follow_up and self._in_focus(concept)) or self._find(
            details, concept, past=is_about_past(turn.text or "")
        )
        self._focus = found[: phrases.MOST_LISTED]
        if not found:
            about = " ".join(entity.text for entity in details.entities.values()) or "등록된"
            return Reply(f"{about} {attach(_noun(concept), '은')} 없어요.", "response", concept)
        entry = found[0]
        if len(found) == 1 and asked in ("date", "time", "place", "person"):
            answer = {"place": entry.place, "person": entry.person}.get(
                asked, phrases.when(entry, now, as_series=not details.days)
            )
            about = {"place": f"{entry.title} 장소는", "person": f"{entry.title}에 함께할 사람은"}.get(
                asked, attach(phrases.name(entry), "은")
            )
            text = f"{about} {attach(answer, '이에요') if answer else '적혀 있지 않아요'}."
        else:
            text = f"{attach(phrases.listed(found, now), '이')} 있어요."
        return Reply(text, "response", concept, _mentions(found))

    def _ask_when(self, details: Details, task: str, questions: dict[str, str], needs_date: bool) -> Task[bool]:
        """Ask until there is a day and an hour. Returns whether the entry lasts all day instead."""
        while True:
            if (needs_date or "date" in details.entities) and not details.has_one_date:
                kind = "date"
            elif details.days and details.days[0] != details.days[1] and not details.has_hour:
                return True
            elif not details.has_hour or details.hour_is_ambiguous:
                kind = "time"
            else:
                return False
            question = "오전인가요, 오후인가요?" if kind == "time" and details.hour_is_ambiguous else questions[kind]
            answer = yield Reply(question, "ask-ref", f"{task}-{kind}")
            if kind == "time" and not _is_alarm(task) and says(answer, "종일"):
                return True
            details.merge(self._pointed(answer, Details.of(answer.entities or ())), self._clock())

    def _clash(self, entry: Entry) -> str:
        if entry.is_alarm or entry.is_all_day:
            return ""
        others = [
            e
            for e in self.agenda.between(entry.start, entry.end)
            if not (e.is_alarm or e.is_all_day or e.uid == entry.uid)
        ]
        return f"{attach(phrases.listed(others, self._clock()), '과')} 겹쳐요. " if others else ""

    def add(self, turn: Turn) -> Task[Reply]:
        task, details = task_of(turn.concept or ""), self._pointed(turn, Details.of(turn.entities or ()))
        is_alarm, is_doubtful = _is_alarm(task), turn.status != "ok" or turn.speech_act != "request"
        if is_alarm and self._focus and not details.word("date") and details.word("time").endswith("전"):
            details = details.relative_to(self._focus[0])  # 그 약속 30분 전에
        while not is_alarm and not any(map(details.word, ("content", "person", "place"))):
            answer = yield Reply("어떤 일정인가요?", "ask-ref", f"{task}-content")
            details.update(
                answer.entities or [Entity("content", re.sub(r"(이?야|이?요|이에요|예요)?\W*$", "", answer.text or ""))]
            )
        questions = {
            "date": "날짜는 언제인가요?",
            "time": "몇 시에 알람을 맞출까요?" if is_alarm else "몇 시로 잡을까요?",
        }
        kind_of_plan = "예약" if says(turn, "예약") else "약속"
        is_all_day = not is_alarm and says(turn, "종일") and details.has_one_date
        while True:
            is_all_day = (is_all_day and not details.has_hour) or (
                yield from self._ask_when(details, task, questions, not is_alarm)
            )
            now = self._clock()
            first = datetime.combine(details.first_day(now), time())
            last = datetime.combine(details.days[1], time()) if details.days else first
            start, end = (
                (first, last + _DAY) if is_all_day else details.timed(first.date(), timedelta() if is_alarm else _HOUR)
            )
            title = details.word("content") or (
                "알람" if is_alarm else f"{details.word('place')} {kind_of_plan}".strip()
            )
            entry = Entry(
                start,
                end + (last - first) * (not is_all_day),
                title,
                details.word("place"),
                details.word("person"),
                is_all_day,
                is_alarm,
                rule=details.rule,
            )
            what = attach(phrases.described(entry, now, as_series=True), "을")
            warning = self._clash(entry) or ("이미 지난 시간이에요. " if entry.end < now else "")
            if (warning or is_doubtful) and (corrected := (yield from confirm(f"{warning}{what} 등록할까요?", task))):
                details.merge(Details.of(corrected), now)
                continue
            self._commit(edits.addition(entry, self.agenda), f"{what} 등록한 것", entry)
            return Reply(f"{what} {'맞췄어요' if is_alarm else '등록했어요'}.", "accept", task, _mentions([entry]))

    def _choose(self, turn: Turn, details: Details, *, may_be_many: bool) -> Task[list[Entry]]:
        """The entry that the user means; several only if they ask for all."""
        task = task_of(turn.concept or "")
        noun, wants_all = _noun(task), may_be_many and says(turn, _ALL)
        found = self._find(details, task) if details or wants_all else self._in_focus(task) or self._find(details, task)
        while len(found) != 1 and not (found and wants_all):
            now = self._clock()
            if not found:
                question = f"그런 {attach(noun, '은')} 찾지 못했어요. 어떤 {noun}인가요?"
            elif len(found) > phrases.MOST_LISTED:
                question = f"어떤 {noun}인가요?"
            else:
                question = f"{phrases.listed(found, now)} 중에 어느 것인가요?"
            answer = yield Reply(question, "ask-ref", task, _mentions(found))
            more, wants_all = Details.of(answer.entities or ()), may_be_many and says(answer, _ALL)
            patterns = zip(
                (*_ORDINALS[: len(found)], "마지막|뒤의|나중"), (*found[: len(_ORDINALS)], *found[-1:]), strict=False
            )
            if chosen := [entry for pattern, entry in patterns if says(answer, pattern) and not more.days]:
                found = chosen[:1]
            elif more:
                details.update(more.entities.values())
                found = self._find(details, task) or self._find(more, task)
        self._focus = found
        return found

    def _means_series(self, turn: Turn, details: Details, entry: Entry, verb: str) -> Task[bool]:
        if not entry.recurrence_id or (details.days and not says(turn, "앞으로")):
            return False
        if details.rule or says(turn, _ALL + "|반복"):
            return True
        question = (
            f"반복되는 {_noun(turn.concept or '')}이에요. {phrases.day(entry.start, self._clock())} 한 번만 {verb}?"
        )
        while (answer := (yield Reply(question, "ask-if", task_of(turn.concept or "")))).speech_act not in (
            "confirm",
            "reject",
        ) and not says(answer, _ALL + "|번만"):
            pass
        return says(answer, _ALL) or (answer.speech_act == "reject" and not says(answer, "번만"))

    def delete(self, turn: Turn) -> Task[Reply]:
        task, details = task_of(turn.concept or ""), self._pointed(turn, Details.of(turn.entities or ()))
        if (kind := field_of(turn.concept or "")) in ("place", "person"):
            details.entities.pop(kind, None)
            return (yield from self.modify(turn, (details, Details.of([Entity(kind, "")]))))
        while True:
            entries = yield from self._choose(turn, details, may_be_many=True)
            whole = (
                not details.days
                if len(entries) > 1
                else (yield from self._means_series(turn, details, entries[0], "삭제할까요"))
            )
            now = self._clock()
            what = attach(
                phrases.described(entries[0], now, as_series=whole)
                if len(entries) == 1
                else phrases.listed(entries, now),
                "을",
            )
            what += " 모두" * (whole or len(entries) > 1)
            changes = edits.removal(entries, self.agenda, whole_series=whole)
            corrected = yield from confirm(f"{what} 삭제할까요?", task)
            if not corrected:
                self._commit(changes, f"{what} 삭제한 것", None)
                return Reply(f"{what} 삭제했어요.", "accept", task)
            details.update(corrected)

    def _ask_changes(self, task: str, kind: str, new: Details) -> Task[None]:
        while not new:
            answer = yield Reply(_ASK_NEW.get(kind, "무엇을 바꿀까요?"), "ask-ref", f"{task}-{kind}" if kind else task)
            new.update((old_and_new(answer)[1] or Details.of(answer.entities or ())).entities.values())
            kind = next((name for name, words in _FIELDS.items() if says(answer, words)), kind)

    def _changed(self, entry: Entry, new: Details, task: str) -> Task[Entry]:
        start, end, is_all_day = entry.start, entry.end, entry.is_all_day
        if "date" in new.entities or "time" in new.entities:
            new.entities = new.relative_to(entry).entities
            known = Details(dict(new.entities))
            if "time" not in new.entities:
                known.update([Entity("time", "", value=f"{entry.start:%H:%M}")])
            yield from self._ask_when(known, task, _ASK_NEW, needs_date=False)
            day = known.days[0] if known.days else start.date()
            is_all_day = is_all_day and not known.word("time")
            start, end = known.timed(day, _HOUR if entry.is_all_day and not is_all_day else end - start)
            new.update(entity for entity in known.entities.values() if entity.text)
        words = {
            name: new.word(kind)
            for name, kind in (("title", "content"), ("place", "place"), ("person", "person"))
            if kind in new.entities
        }
        return replace(entry, start=start, end=end, is_all_day=is_all_day, **words)  # type: ignore[arg-type]

    def modify(self, turn: Turn, given: tuple[Details, Details] | None = None) -> Task[Reply]:
        task, (old, new) = f"{(turn.concept or '').partition('-')[0]}-modify", given or old_and_new(turn)
        (entry,) = yield from self._choose(turn, self._pointed(turn, old), may_be_many=False)
        yield from self._ask_changes(task, field_of(turn.concept or ""), new)
        if new.rule:
            return Reply("반복 주기는 바꿀 수 없어요. 지우고 새로 등록해 주세요.", "reject", task)
        while True:
            changed, now = (yield from self._changed(entry, new, task)), self._clock()
            keeps_days = (changed.start.date(), changed.is_all_day) == (entry.start.date(), entry.is_all_day)
            whole = keeps_days and (yield from self._means_series(turn, old, entry, "바꿀까요"))
            before, after = (phrases.described(each, now, as_series=whole) for each in (entry, changed))
            what = f"{attach(before, '을')} {attach(after, '으로')}"
            changes = edits.change(entry, changed, self.agenda, whole_series=whole)
            corrected = yield from confirm(
                f"{self._clash(changed) if changed.start != entry.start else ''}{what} 바꿀까요?", task
            )
            if not corrected:
                self._commit(changes, f"{what} 바꾼 것", changed)
                return Reply(
                    f"{attach(after, '으로')} 바꿨어요.",
                    "accept",
                    task,
                    _mentions([changed]),
                )
            new.merge(Details.of(corrected), now)

    @property
    def has_focus(self) -> bool:
        return len(self._focus) == 1

    def amend(self, turn: Turn) -> Task[Reply]:
        """Put the turn's values on the entry that came up last."""
        concept = "alarm-modify" if self._focus[0].is_alarm else "timetable-modify"
        return self.modify(replace(turn, concept=concept), (Details(), Details.of(turn.entities or ())))

    def undo(self, task: str) -> Task[Reply]:
        if not self._history:
            return Reply("되돌릴 것이 없어요.", "inform", task)
        what, changes = self._history[-1]
        if (yield from confirm(f"{what}을 되돌릴까요?", task)):
            raise DroppedError
        self._history.pop()
        self._file.apply({uid: edit.reversed for uid, edit in changes.items()})
        return Reply("되돌렸어요.", "accept", task)
