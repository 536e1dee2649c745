"""Changing entries."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from damhwa.assistant import cues, phrases
from damhwa.assistant.asking import ask_when
from damhwa.assistant.calendar.draft import Draft, InexpressibleError, Scope, as_shown
from damhwa.assistant.calendar.entry import Entry
from damhwa.assistant.calendar.rewriting import Change
from damhwa.assistant.calendar.rules import parts_of
from damhwa.assistant.calendar.series import BEGINNING, usual
from damhwa.assistant.choosing import CHOOSING_AGAIN, ask_scope, choose, said_scope
from damhwa.assistant.details import Details
from damhwa.assistant.moves import Adjustment, is_possible, moved, near_the_entry, said_move
from damhwa.assistant.planner import Planner, mentions
from damhwa.assistant.talk import DeclinedError, Reply, Task, confirm
from damhwa.assistant.titles import as_a_title, with_whole_titles
from damhwa.assistant.wishes import Wish, new_values
from damhwa.assistant.wording import Phrase, joined
from damhwa.core.turns import Entity, Turn, field_of

_ASK_NEW = {
    "": Phrase("무엇을 바꿀까요?", "What shall I change?"),
    "date": Phrase("언제로 바꿀까요?", "To which day?"),
    "time": Phrase("몇 시로 바꿀까요?", "To what time?"),
    "place": Phrase("장소를 어디로 바꿀까요?", "To which place?"),
    "person": Phrase("누구로 바꿀까요?", "With whom instead?"),
    "content": Phrase("내용을 무엇으로 바꿀까요?", "What is its new title?"),
}
_ASK_SIDE = Phrase("앞으로 당길까요, 뒤로 미룰까요?", "Earlier or later?")
_NOT_THE_RULE = Phrase(
    "반복 주기와 기간은 바꿀 수 없어요. 지우고 새로 등록해 주세요.",
    "I cannot change how it repeats. Delete it, and add it anew.",
)
_IMPOSSIBLE = Phrase("시작과 끝이 맞지 않아서 그대로 두었어요.", "Its start and end would not fit, so I left it.")
_ALREADY_SO = Phrase("이미 그렇게 되어 있어요.", "It is already so.")
_FROM_NOW, _WITH_THE_PAST = Phrase("앞으로 모두", "from now on"), Phrase("지난 것까지 모두", "(past ones too)")


class Proposal(NamedTuple):
    old: Entry
    new: Entry
    scope: Scope

    def _has_past(self) -> bool:
        return bool(self.old.series and next(self.old.series.between(BEGINNING, self.old.start), None))

    def reminders(self, now: datetime) -> Phrase:
        return phrases.reminders(self.new, now, [lead for lead in self.new.leads if lead not in self.old.leads])

    @property
    def only_reminds(self) -> bool:
        return self.new.leads != self.old.leads and as_shown(replace(self.new, leads=self.old.leads)) == as_shown(
            self.old
        )

    def result(self, now: datetime) -> Phrase:
        after = phrases.described(self.new, now, as_series=self.scope is not Scope.ONE, with_end=True)
        reminders = self.reminders(now)
        return Phrase("{1}에 알림이 울리는 {0}", "{0}, with a reminder {1}")(after, reminders) if reminders else after

    def report(self, now: datetime) -> Phrase:
        if not self.only_reminds:
            return Phrase("{0:으로} 바꿨어요.", "It is now {0}.")(self.result(now))
        if not self.new.leads:
            return Phrase("{0} 알림을 껐어요.", "{0} has no reminder now.")(phrases.name(self.new))
        return Phrase("{0} {1}에 알려 드릴게요.", "I will remind you of {0} {1}.")(
            phrases.name(self.new), self.reminders(now)
        )

    def summary(self, now: datetime) -> Phrase:
        before = phrases.described(self.old, now, as_series=self.scope is not Scope.ONE)
        if self.only_reminds and not self.new.leads:
            return Phrase("{0} 알림이 울리지 않게", "{0} to have no reminder")(before)
        if self.only_reminds:
            return Phrase("{0} {1}에 알림이 울리게", "{0} to remind you {1}")(before, self.reminders(now))
        extent = _WITH_THE_PAST if self.scope is Scope.ALL and self._has_past() else _FROM_NOW
        into = Phrase("{0:으로}", "to {0}")(self.result(now))
        return Phrase("{0:을}", "{0}")(before) + (extent if self.scope is not Scope.ONE else Phrase()) + into


def _keeps_its_rule(entry: Entry, new: Details) -> bool:
    """One day of the week or the month may become another."""
    asked, own = parts_of(new.rule), parts_of(entry.rule)
    is_single = not any("," in value for value in (*asked.values(), *own.values()))
    return is_single and all(asked.get(name, "1") == own.get(name, "1") for name in ("FREQ", "INTERVAL"))


@dataclass
class Changing:
    planner: Planner
    turn: Turn
    olds: list[Details]
    """Each says which entry is meant."""
    wish: Wish
    scope: Scope | None = None
    passed_over: list[Entry] = field(default_factory=list)

    @property
    def task(self) -> str:
        return f"{(self.turn.concept or '').partition('-')[0]}-modify"

    def _choose(self) -> Task[dict[Entry, Details]]:
        targets: dict[Entry, Details] = {}
        for old in self.olds:
            chosen = yield from choose(self.planner, replace(self.turn, concept=self.task), old, self.passed_over)
            targets |= dict.fromkeys(chosen, old)
        return targets

    def _ask_wish(self) -> Task[None]:
        kind, wish = field_of(self.turn.concept or ""), self.wish
        while not (wish.new or wish.silences):
            answer = yield Reply(_ASK_NEW[kind], "ask-ref", f"{self.task}-{kind}" if kind else self.task)
            title = as_a_title(answer) if kind == "content" else None
            later = Wish(Details.of([title])) if title else Wish.in_answer(answer, self.planner.entities(answer))
            if answer.speech_act != "ask-ref" and not cues.is_a_remark(answer):
                wish.correct(later, self.planner.clock())
                kind = next((name for name, words in cues.FIELDS.items() if cues.says(answer, words)), kind)
        while "duration" in wish.new and not wish.move:
            wish.move = said_move((yield Reply(_ASK_SIDE, "ask-ref", f"{self.task}-time")), wish.new)

    def _changed(self, entry: Entry) -> Task[Entry]:
        new = near_the_entry(self.wish.new, entry, self.wish.move, self.planner.clock())
        if "date" in new or "time" in new:
            own_hour = Entity("time", "", value=f"{entry.start:%H:%M}")
            known = Details.of([own_hour, *new.entities.values()])
            (asked, *_), _ = yield from ask_when(self.planner, [known], self.task, _ASK_NEW, needs_date=False)
            self.wish.new.update(each for each in asked.entities.values() if each not in known.entities.values())
            new = near_the_entry(self.wish.new, entry, self.wish.move, self.planner.clock())
        return self.wish.reworded(moved(entry, new, self.wish.move, self.planner.clock()))

    def _scope(self, entry: Entry, changed: Entry, old: Details, *, is_alone: bool) -> Task[Scope]:
        """A series moves to another day only if the turn says so."""
        if not entry.recurrence_id or entry.is_all_day != changed.is_all_day or not is_alone:
            return Scope.ONE
        if self.scope or self.wish.new.rule:
            return self.scope or Scope.FROM_NOW
        speaks_of_the_series = said_scope(self.turn) or old.rule or "start" in old
        if entry.start.date() != changed.start.date() and not speaks_of_the_series:
            return Scope.ONE
        self.scope = yield from ask_scope(self.planner, self.turn, old, entry, Phrase("바꿀까요", "change"))
        return self.scope

    def _propose(self, draft: Draft, targets: dict[Entry, Details]) -> Task[list[Proposal]]:
        proposals, wish = [], self.wish
        for entry, old in targets.items():
            if entry.series and not entry.series.is_sound:
                raise InexpressibleError
            if wish.new.rule and not _keeps_its_rule(entry, wish.new):
                raise DeclinedError(_NOT_THE_RULE)
            if entry.rule and not entry.is_all_day and wish.move is Adjustment.END and "time" not in wish.new:
                raise DeclinedError(_NOT_THE_RULE)
            if not is_possible(changed := (yield from self._changed(entry))):
                raise DeclinedError(_IMPOSSIBLE)
            scope = yield from self._scope(entry, changed, old, is_alone=len(targets) == 1 or not old.days)
            change = Change(entry, changed, sets_the_hour=wish.new.has_hour and wish.move is not Adjustment.END)
            if changed != entry or (scope is not Scope.ONE and entry != usual(entry)):
                proposals.append(Proposal(entry, draft.change(change, scope), scope))
        if not proposals:
            raise DeclinedError(_ALREADY_SO)
        return proposals

    def _take_correction(self, answer: Turn, targets: dict[Entry, Details]) -> bool:
        """Returns whether another entry is meant."""
        later = Wish.in_answer(answer, self.planner.entities(answer))
        title = later.new.entities.get("content")
        other = Details.of([title] if title and title.role != "to" and "content" not in self.wish.new else [])
        later.new = later.new.without(*other.entities)
        self.scope = said_scope(answer) or self.scope
        self.wish.correct(later, self.planner.clock())
        is_another = not all(map(self.planner.query(other).fits, targets))
        if is_another or (cues.says(answer, cues.ANOTHER) and not later.new):
            self.passed_over += targets
            self.olds, self.scope = [other] if other else self.olds, None
            return True
        return False

    def run(self) -> Task[Reply]:
        planner, targets = self.planner, (yield from self._choose())
        agenda = planner.agenda  # as it is now, so that a change during the questions is noticed
        while True:
            yield from self._ask_wish()
            proposals = yield from self._propose(draft := Draft(agenda), targets)
            now, results = planner.clock(), [proposal.new for proposal in proposals]
            what = joined(proposal.summary(now) for proposal in proposals)
            elsewhere = [new for old, new, _ in proposals if (old.start, old.end) != (new.start, new.end)]
            clash = planner.clash(elsewhere, list(targets))
            question = clash + Phrase("{0} 바꿀까요?", "Shall I change {0}?")(what)
            if not (
                answer := (yield from confirm(question, self.task, results, CHOOSING_AGAIN | cues.EARLIER | cues.LATER))
            ):
                planner.commit(draft, Phrase("{0} 바꾼 것", "changing {0}")(what), results)
                done = joined((each.report(now) for each in proposals), " ")
                return Reply(done, "accept", self.task, mentions(results))
            if self._take_correction(answer, targets):
                targets = yield from self._choose()
                agenda = planner.agenda


def modify(planner: Planner, turn: Turn) -> Task[Reply]:
    if any(each.type == "content" and each.role == "to" for each in turn.entities or ()):
        turn = with_whole_titles(turn)
    entities = planner.entities(turn)
    new = new_values(turn, entities)
    old = [each for each in entities if each not in new and each.type != "duration"]
    # In 3시 말고 4시로, what is ruled out is how the entry stands.
    old = [
        replace(each, role=None) if each.role == "not" and each.type in {one.type for one in new} else each
        for each in old
    ]
    olds = planner.sought(turn, old)
    return Changing(planner, turn, olds, Wish.of(turn, new)).run()


def clear(planner: Planner, turn: Turn, kind: str) -> Task[Reply]:
    """Take the place or a person off an entry."""
    olds = planner.read(turn)
    gone = Details.of([Entity(kind, olds[0].word(kind) if kind == "person" else "")])
    return Changing(planner, turn, [old.without(kind) for old in olds], Wish(gone, removes=True)).run()


def amend(planner: Planner, turn: Turn) -> Task[Reply]:
    """Put the turn's values on what has just been written."""
    wish, entry = Wish.in_answer(turn, planner.entities(turn)), planner.focus[0]
    if wish.new.word("content") in entry.title and "not" not in [
        each.role for each in turn.entities or () if each.type == "content"
    ]:
        wish.new = wish.new.without("content")
    is_new = planner.has_just_added
    turn = replace(turn, concept="alarm" if entry.is_alarm else "timetable")
    return Changing(planner, turn, [Details()], wish, Scope.ALL if is_new else None).run()


def silence(planner: Planner, turn: Turn, entry: Entry) -> Task[Reply]:
    planner.focus = [entry]
    return Changing(planner, replace(turn, concept="timetable"), [Details()], Wish(silences=True), Scope.FROM_NOW).run()


def remind(planner: Planner, turn: Turn, entry: Entry, details: Details) -> Task[Reply]:
    planner.focus = [entry]
    scope = Scope.ONE if details.days else Scope.FROM_NOW
    return Changing(planner, turn, [Details()], Wish(Details(leads=details.leads), adds=True), scope).run()
