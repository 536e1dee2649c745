"""Edits before they are written. Each is expanded again, and stands only if the occurrences are the ones meant."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from enum import Enum, auto

from damhwa.assistant.calendar import rewriting
from damhwa.assistant.calendar.agenda import Agenda
from damhwa.assistant.calendar.document import Edit, Edits
from damhwa.assistant.calendar.entry import DAY, YEAR, Entry
from damhwa.assistant.calendar.event import Event
from damhwa.assistant.calendar.lines import Component
from damhwa.assistant.calendar.rewriting import Change, Rewritten
from damhwa.assistant.calendar.series import BEGINNING, Series
from damhwa.assistant.calendar.stamps import Zones
from damhwa.assistant.calendar.writing import new_event, new_uid, stamped
from damhwa.runtime.errors import DamhwaError

_CHECKED_BEFORE, _CHECKED_AFTER = YEAR, 4 * YEAR  # far enough to meet a leap year
_MOST_STRETCHED = 10  # for a rule with an INTERVAL


class Scope(Enum):
    ONE = auto()
    FROM_NOW = auto()
    ALL = auto()


class InexpressibleError(DamhwaError):
    """No rule that we can write gives just the occurrences that were asked for."""


def _read(components: Rewritten, zones: Zones) -> list[Series]:
    return [Series([Event(component, zones) for component in components])] if components else []


def as_shown(entry: Entry) -> Entry:
    return replace(entry, uid="", rule="", recurrence_id=None, series=None)


def _gives(new: Sequence[Series], old: Series, around: Entry, meant: Callable[[Entry], Entry | None]) -> bool:
    """Whether `new` has just the occurrences that `meant` makes of the old ones."""
    density = max((rule.times_a_day for rule in old.rules), default=1)
    reach = min(1 / density, _MOST_STRETCHED)
    start, end = around.start - _CHECKED_BEFORE * min(reach, 1), around.start + _CHECKED_AFTER * reach
    margin = abs((meant(around) or around).start - around.start) + 2 * DAY

    def counted(entries: Iterable[Entry | None]) -> Counter[Entry]:
        return Counter(as_shown(entry) for entry in entries if entry and start <= entry.start < end)

    found = counted(entry for series in new for entry in series.between(start, end))
    return all(series.is_sound for series in new) and found == counted(
        map(meant, old.between(start - margin, end + margin))
    )


def _changed(entry: Entry, series: Series, change: Change) -> Entry:
    key = series.key_of(entry)
    wall, frame = series.start_at(key)
    wall += change.shift_at(series, key)
    start, end = series.local(wall, frame), series.local(wall + change.length_at(series, key), frame)
    return replace(change.reworded(entry), start=start, end=end)


class Draft:
    """Several additions, changes and removals, to be written together."""

    def __init__(self, agenda: Agenda) -> None:
        self._document = agenda.document
        self._rewritten: dict[Series, list[Series]] = {}
        self._added: list[Component] = []

    def add(self, entry: Entry) -> None:
        self._added.append(new_event(entry, self._document.zones))

    def _series(self, entry: Entry) -> tuple[Series, Series]:
        """As it is in the file, and with the draft's earlier edits."""
        if not entry.series or not (current := self._rewritten.get(entry.series, [entry.series])):
            raise InexpressibleError
        return entry.series, current[0]

    def remove(self, entry: Entry, scope: Scope = Scope.ONE) -> None:
        """What has taken place before the entry stays, unless the scope is ALL."""
        original, series = self._series(entry)
        key = series.key_of(entry)
        if scope is Scope.ALL or not series.repeats:
            self._rewritten[original] = []
            return
        is_one = scope is Scope.ONE
        new = _read(
            rewriting.without_one(series, key) if is_one else rewriting.before(series, entry.start), series.zones
        )

        def meant(other: Entry) -> Entry | None:
            is_gone = series.key_of(other) == key if is_one else other.start >= entry.start
            return None if is_gone else other

        if not _gives(new, series, entry, meant):
            raise InexpressibleError
        self._rewritten[original] = new

    def _change_one(self, series: Series, change: Change) -> list[Series]:
        key = series.key_of(change.old)
        new = _read(rewriting.with_one_changed(series, key, change.new), series.zones)
        if not _gives(new, series, change.old, lambda other: change.new if series.key_of(other) == key else other):
            raise InexpressibleError
        return new

    def _change_from(self, series: Series, change: Change, since: datetime) -> list[Series]:
        """If any occurrence is earlier, the later ones become a series of their own."""
        past = _read(rewriting.before(series, since), series.zones)
        later = _read(rewriting.from_on(series, since), series.zones) if past else [series]

        def meant(other: Entry) -> Entry:
            return _changed(other, series, change) if other.start >= since else other

        for frame in dict.fromkeys([series.frame, series.zones.days if series.frame.is_date else series.zones.here]):
            components = [each for own in later for each in rewriting.with_all_changed(own, change, frame)]
            if _gives(new := past + _read(components, series.zones), series, change.old, meant):
                return new
        raise InexpressibleError

    def change(self, change: Change, scope: Scope = Scope.ONE) -> Entry:
        """Returns the occurrence as the calendar will have it."""
        original, series = self._series(change.old)
        if scope is Scope.ONE or not series.repeats:
            new = self._change_one(series, change)
        else:
            new = self._change_from(series, change, change.old.start if scope is Scope.FROM_NOW else BEGINNING)
        wanted = change.new
        found = (entry for own in reversed(new) for entry in own.between(wanted.start, wanted.start + DAY))
        if not (result := next((entry for entry in found if as_shown(entry) == as_shown(wanted)), None)):
            raise InexpressibleError
        self._rewritten[original] = new
        return result

    def _keeps_its_uid(self, old: Series, new: Series) -> bool:
        """Beside another event of its UID and title, a higher SEQUENCE would pass for that one's revision."""
        others = (event for event, _, _ in self._document.places[old.uid] if event not in old.events)
        return all(event.title != new.title for event in others)

    @property
    def edits(self) -> Edits:
        edits = {component.text("UID"): Edit((), (component,)) for component in self._added}
        for old, new in self._rewritten.items():
            before, own = self._document.components(old.uid), [event.component for event in old.events]
            after = [each for each in (edits[old.uid].after if old.uid in edits else before) if each not in own]
            sequence = max(event.sequence for event in old.events) + 1
            for series in new:
                components = [event.component for event in series.events]
                if series is new[0] and self._keeps_its_uid(old, series):
                    unchanged = [each for each in own if each.text("UID")]
                    after += [each if each in unchanged else stamped(each, old.uid, sequence) for each in components]
                else:
                    uid = new_uid()
                    edits[uid] = Edit((), tuple(stamped(each, uid, 1) for each in components))
            edits[old.uid] = Edit(before, tuple(after))
        return edits


def undoing(edits: Edits, agenda: Agenda) -> Edits:
    """The events come back with a higher SEQUENCE than they have had, or other programs would keep the change."""
    undone, zones = {}, agenda.document.zones
    for uid, edit in edits.items():
        events = {each: Event(each, zones) for each in (*edit.before, *edit.after, *agenda.document.components(uid))}
        back = [each for each in edit.before if each not in edit.after]
        back = back or [each for each in edit.before if events[each].repeats]  # it only loses a changed occurrence
        lowest = min((events[each].sequence for each in back), default=0)
        step = max(event.sequence for event in events.values()) + 1 - lowest  # revisions keep their order
        after = (stamped(each, uid, events[each].sequence + step) if each in back else each for each in edit.before)
        undone[uid] = Edit(edit.after, tuple(after))
    return undone
