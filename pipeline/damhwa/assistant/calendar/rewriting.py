"""A series' VEVENTs without some of its occurrences, or with some of them changed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from damhwa.assistant.calendar.entry import Entry
from damhwa.assistant.calendar.event import Event
from damhwa.assistant.calendar.lines import Component, ContentLine
from damhwa.assistant.calendar.series import BEGINNING, END, Series
from damhwa.assistant.calendar.stamps import Frame, Stamp, written_length
from damhwa.assistant.calendar.writing import rule_line, with_local_times, with_times, with_words

Rewritten = list[Component]
_ONWARD = ";RANGE=THISANDFUTURE"


@dataclass(frozen=True)
class Change:
    """From one occurrence to what it should be, as it applies to the others of its series too."""

    old: Entry
    new: Entry
    sets_the_hour: bool = False
    """Whether each moves to the same hour, and not by the same amount."""

    def reworded(self, entry: Entry) -> Entry:
        names = [name for name in ("title", "place", "person") if getattr(self.old, name) != getattr(self.new, name)]
        gone, added = set(self.old.leads) - set(self.new.leads), set(self.new.leads) - set(self.old.leads)
        leads = tuple(sorted(set(entry.leads) - gone | added))
        return replace(entry, leads=leads, **{name: getattr(self.new, name) for name in names})

    def shift(self, start: datetime) -> timedelta:
        if not self.sets_the_hour:
            return self.new.start - self.old.start
        day = start.date() + (self.new.start.date() - self.old.start.date())
        return datetime.combine(day, self.new.start.time()) - start

    def length(self, own: timedelta) -> timedelta:
        return self.new.length if self.new.length != self.old.length else own

    def usual_shift(self, series: Series, key: datetime, start: Stamp) -> timedelta:
        """For the occurrences that follow `start`, at `key`. A series abroad keeps to that country's summer time."""
        days_on = series.key_of(self.old).date() - key.date()
        return self.shift(series.local(start.wall + days_on, start.frame))

    def shift_at(self, series: Series, key: datetime) -> timedelta:
        """On the occurrence's own clock."""
        start = series.start_at(key)
        if start.frame.is_date:
            return self.new.start.date() - self.old.start.date()
        if key in series.overrides and key not in series.onward:
            return self.shift(series.local(*start))
        since = max((since for since in series.onward if since <= key), default=None)
        usual = series.start_at(since) if since else Stamp(series.first, series.frame)
        to_the_usual_hour = datetime.combine(start.wall, usual.wall.time()) - start.wall
        return self.usual_shift(series, since or series.first, usual) + to_the_usual_hour * self.sets_the_hour

    def length_at(self, series: Series, key: datetime) -> timedelta:
        own = series.length_at(key)
        return self.length(own) if series.start_at(key).frame.is_date == self.old.is_all_day else own


def _own_event(series: Series, key: datetime, parameters: str = "") -> Component:
    """A VEVENT for this occurrence, made from the one that describes it now."""
    event, (start, frame) = series.event_at(key), series.start_at(key)
    component = event.component.with_lines("RECURRENCE-ID", series.frame.line("RECURRENCE-ID", key, parameters))
    for name in ("RRULE", "RDATE", "EXDATE", "EXRULE"):
        component = component.with_lines(name)
    return with_times(component, frame, start, start + series.length_at(key))


def _without_override(series: Series, key: datetime) -> tuple[Rewritten, Rewritten]:
    """The master, if any, and the other occurrences' events. A change from this one on passes to the next."""
    others = [event.component for own, event in series.overrides.items() if own != key]
    if key in series.onward:
        later = (own for own in series.keys_from(key) if own > key)
        heir = next((own for own in later if own not in series.overrides or own in series.onward), None)
        others += [_own_event(series, heir, _ONWARD)] if heir and heir not in series.onward else []
    return [series.master.component] if series.master else [], others


def _skipping(master: Component, series: Series, keys: Iterable[datetime]) -> Component:
    for key in keys:
        master = master.adding(series.frame.line("EXDATE", key))
    return master


def _with_added(master: Component, frame: Frame, added: dict[datetime, timedelta | None]) -> Component:
    def line(key: datetime, length: timedelta | None) -> ContentLine:
        plain = frame.line("RDATE", key, ";VALUE=PERIOD" if length else "")
        return ContentLine.of("RDATE", f"{plain.value}/{written_length(length)}", plain.parameters) if length else plain

    return master.with_lines("RDATE", *(line(*each) for each in added.items()))


def without_one(series: Series, key: datetime) -> Rewritten:
    if not any(series.key_of(entry) != key for entry in series.between(BEGINNING, END)):
        return []
    masters, others = _without_override(series, key)
    return [*(_skipping(master, series, [key]) for master in masters), *others]


def with_one_changed(series: Series, key: datetime, new: Entry) -> Rewritten:
    old, event = series.entry_at(key), series.event_at(key)
    masters, others = _without_override(series, key)
    is_its_own = not series.repeats or (key in series.overrides and key not in series.onward)
    component = with_words(event.component if is_its_own else _own_event(series, key), old, new, event)
    if (old.start, old.end, old.is_all_day) != (new.start, new.end, new.is_all_day):
        component = with_local_times(component, series.start_at(key).frame, series.zones, new)
    return [component, *others] if is_its_own and event is series.master else [*masters, *others, component]


def _past_keys(series: Series, moment: datetime) -> set[datetime]:
    return {series.key_of(entry) for entry in series.between(BEGINNING, moment)}


def _kept_overrides(series: Series, keeps: Callable[[datetime], bool], gone: Iterable[datetime]) -> Iterator[Component]:
    """A change from one occurrence on outlives that occurrence."""
    gone = set(gone)
    for key, event in series.overrides.items():
        if keeps(key) and key not in gone:
            yield event.component
        elif key in series.onward:
            free = (own for own in series.keys_from(key) if own not in gone and own not in series.overrides)
            heir = next((own for own in free if keeps(own) or own > max(gone, default=key)), None)
            if heir and keeps(heir) and series.event_at(heir) is event:
                yield _own_event(series, heir, _ONWARD)


def before(series: Series, moment: datetime) -> Rewritten:
    """Only the occurrences that start before the moment."""
    if not (kept := _past_keys(series, moment)):
        return []
    last = max(kept)
    gone = [entry.recurrence_id for entry in series.fixed if entry.recurrence_id and entry.recurrence_id not in kept]
    for key in series.keys_from(min([last, *series.onward])):
        if key > last:
            break
        gone += [key] if key not in kept and key not in series.overrides else []
    overrides = list(_kept_overrides(series, lambda key: key <= last, gone))
    if not series.master:
        return overrides
    lines = []
    for rule in series.rules:
        number = rule.count_before(last + timedelta(seconds=1))
        ends_sooner = rule.until < last or number == rule.count
        endless = {name: value for name, value in rule.parts.items() if name != "COUNT" or ends_sooner}
        lines.append(rule_line(endless, None if ends_sooner else last, series.frame, series.zones))
    master = series.master.component.with_lines("RRULE", *lines)
    if any(key > last for key in series.added):
        master = _with_added(master, series.frame, {key: own for key, own in series.added.items() if key <= last})
    return [_skipping(master, series, sorted(key for key in gone if key < last)), *overrides]


def from_on(series: Series, moment: datetime) -> Rewritten:
    """Only the occurrences that start at the moment or later."""
    past = _past_keys(series, moment)
    if not series.master:
        return list(_kept_overrides(series, lambda key: key not in past, ()))
    coming = next((key for key in series.keys_from(BEGINNING) if key not in past), series.first)
    in_step = (next(rule.starts_from(coming), None) for rule in series.rules)
    first = min(filter(None, in_step), default=coming)  # the rule counts from one of its own days
    lines = []
    for rule in series.rules:
        left = {"COUNT": str(rule.count - rule.count_before(first))} if rule.count else {}
        if next(rule.starts_from(first), None):
            lines.append(rule_line(rule.parts | left, None, series.frame, series.zones))
    master = with_times(series.master.component, series.frame, first, first + series.master.length)
    added = {key: own for key, own in series.added.items() if key >= coming}
    master = _with_added(master.with_lines("RRULE", *lines), series.frame, added)
    gone = sorted(key for key in past if key >= coming)
    return [_skipping(master, series, gone), *_kept_overrides(series, lambda key: key >= coming, past)]


def _retimed_master(series: Series, master: Event, frame: Frame, moved: Callable[[datetime], datetime]) -> Component:
    """Exceptions and the rule's end name occurrences by their old times, so they move too."""
    lines = [
        rule_line(rule.moved(moved(rule.first)), rule.last_start and moved(rule.last_start), frame, series.zones)
        for rule in series.rules
    ]
    component = master.component.with_lines("RRULE", *lines)
    component = component.with_lines("EXDATE", *(frame.line("EXDATE", moved(key)) for key in sorted(series.skipped)))
    return _with_added(component, frame, {moved(key): own for key, own in series.added.items()})


def with_all_changed(series: Series, change: Change, frame: Frame) -> Rewritten:
    """The rule is written in `frame`: the series' own, unless no rule can say the new days there."""
    shift = (
        change.usual_shift(series, series.first, Stamp(series.first, series.frame)) if series.master else timedelta()
    )

    def moved(key: datetime) -> datetime:
        return frame.wall(Stamp(key + shift, series.frame)) if frame != series.frame else key + shift

    rewritten, keys_move = [], bool(shift) or frame != series.frame
    if master := series.master:
        component = _retimed_master(series, master, frame, moved) if keys_move else master.component
        if keys_move or change.length(master.length) != master.length:
            first = moved(series.first)
            component = with_times(component, frame, first, first + change.length(master.length))
        own = replace(change.old, title=master.title, place=master.place, person=master.person, leads=master.leads)
        rewritten.append(with_words(component, own, change.reworded(own), master))
    for key, event in series.overrides.items():
        entry, (start, own_frame) = series.entry_at(key), series.start_at(key)
        component = with_words(event.component, entry, change.reworded(entry), event)
        if keys_move:
            line = frame.line("RECURRENCE-ID", moved(key), _ONWARD if key in series.onward else "")
            component = component.with_lines("RECURRENCE-ID", line)
        start += (own_shift := change.shift_at(series, key))
        length = change.length_at(series, key)
        is_moved = own_shift or length != event.length
        rewritten.append(with_times(component, own_frame, start, start + length) if is_moved else component)
    return rewritten
