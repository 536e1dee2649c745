"""Adding events, alarms and reminders."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from damhwa.assistant import cues, phrases
from damhwa.assistant.asking import WHOLE_DAY, ask_when, is_all_day
from damhwa.assistant.calendar.draft import Draft
from damhwa.assistant.calendar.entry import DAY, HOUR, Entry
from damhwa.assistant.changes import remind
from damhwa.assistant.details import BOUNDS, NAMES, Details, is_rule, span_of
from damhwa.assistant.planner import Planner, is_alarm, mentions
from damhwa.assistant.reading import are_all_meant
from damhwa.assistant.repetitions import first_day, ruled_out_weekdays, weekly_rule, whole_rule
from damhwa.assistant.talk import Reply, Task, confirm, is_sure
from damhwa.assistant.titles import as_a_title, with_a_subject, with_whole_titles, without_background
from damhwa.assistant.wishes import leads_of
from damhwa.assistant.wording import Phrase, joined, quoted
from damhwa.core.turns import Entity, Turn, task_of

_ASK_DAY = Phrase("날짜는 언제인가요?", "On which day?")
_ASK_HOUR, _ASK_RING = (
    Phrase("몇 시로 잡을까요?", "At what time?"),
    Phrase("몇 시에 알람을 맞출까요?", "For what time?"),
)


def _with_its_days(details: Details, now: datetime) -> Details:
    """Without a repetition, a start is the day, and with an end or a length in days it is a stretch."""
    if details.rule:
        return details
    first = details.bound("start") or (details.days[0] if details.days else None)
    length = span_of(details.value("duration"), now) if "T" not in details.value("duration") else None
    last = details.bound("until") or (first + length - DAY if first and length else None)
    first = first or last
    if not first or (not last and "start" not in details):
        return details
    plain = details.without(*BOUNDS, *(["duration"] if length else []))
    plain.update([Entity("date", "부터 까지", value=f"{first}/{max(first, last or first)}")])
    return plain


def _with_what_goes_without_saying(turn: Turn, details: Details) -> Details:
    """평일 7시 is every weekday, and an entry that was asked for as a reminder rings."""
    filled = details.copy()
    if details.word("date") in ("평일", "주중") and (weekly := weekly_rule(details.entities["date"])):
        filled.update([weekly])
    if not details.leads and cues.says(turn, cues.REMINDING):
        filled.update([Entity("time", "", role="before", lead="PT0S")])
    if not details.has_hour and not is_alarm(turn.concept or "") and cues.says(turn, cues.ALL_DAY):
        filled.update([WHOLE_DAY])
    return filled


def _new_entry(details: Details, plan: str, now: datetime) -> Entry:
    """`plan` is what to call an entry that has no content: 알람, 약속 or 예약."""
    details = _with_its_days(details, now)
    rings, day = plan == phrases.ALARM, first_day(details, now)
    midnight, days = datetime.combine(day, time()), (details.days[1] - day).days + 1 if details.days else 1
    rule = whole_rule(details, day) if details.rule else ""
    if whole_days := is_all_day(details) and not rings:
        start, end = midnight, midnight + days * DAY
    else:
        length = span_of(details.value("duration"), now) if "T" in details.value("duration") else None
        start, end = details.timed(day, length or HOUR)
        if days > 1:  # an hour over several days is that hour on each
            daily = details.without("duration")
            daily.update(
                [Entity("date", "", value="FREQ=DAILY"), Entity("date", "", value=details.value("date"), role="until")]
            )
            rule = whole_rule(daily, day)
    place, leads = details.word("place"), leads_of(details, is_all_day=whole_days)
    title = details.word("content") or f"{place} {plan}".strip()
    if rings:
        start = end = start - (leads[0] if leads else timedelta())
    return Entry(
        start, end, title, place, details.word("person"), whole_days, rings, rule=rule, leads=() if rings else leads
    )


def _left_out(details: Details) -> list[Entity]:
    """What was said, and has no place in the entry."""
    unread = [details.entities[slot] for slot in ("duration", *BOUNDS) if slot in details and not details.value(slot)]
    unread += [lead for lead in details.leads if not lead.lead]
    is_exception = details.rule and not ruled_out_weekdays(details)
    return unread + [each for each in details.ruled_out if each.type == "date" and is_exception]


def _warnings(planner: Planner, entries: Sequence[Entry], wanted: Sequence[Details]) -> Phrase:
    left_out = joined(map(quoted, dict.fromkeys(each.text for details in wanted for each in _left_out(details))))
    omission = left_out and Phrase("{0:은} 반영할 수 없어요.", "I cannot take {0} into account.")(left_out)
    is_past = any(entry.end < planner.clock() for entry in entries)
    past = Phrase("이미 지난 시간이에요.", "That time has passed.") if is_past else Phrase()
    return omission + (planner.clash(entries) or past)


def _ask_title(planner: Planner, wanted: list[Details], task: str) -> Task[tuple[list[Details], bool]]:
    is_plain = True
    while not all(any(slot in details for slot in NAMES) for details in wanted):
        answer = yield Reply(Phrase("어떤 일정인가요?", "What is the event?"), "ask-ref", f"{task}-content")
        answer = with_whole_titles(answer)
        has_a_subject = any(each.tag == "JKS" for each in cues.outside(answer))
        is_aside = (answer.speech_act or "").startswith("ask") or (has_a_subject and cues.is_a_remark(answer))
        more = Details() if is_aside else planner.read(answer)[0]
        is_tagged = any(slot in more for slot in NAMES)
        if title := as_a_title(answer):
            is_plain = is_sure(answer) and more.word("content") == title.text
            more = more if is_tagged and "content" not in more else Details.of([title])
        elif is_tagged:
            is_plain = is_sure(answer) and not any(slot in wanted[0] for slot in more.entities)
        else:
            continue
        wanted = [details.merged(more, planner.clock()) for details in wanted]
    return wanted, is_plain


def _event_to_remind_of(planner: Planner, turn: Turn, details: Details) -> Entry | None:
    """A reminder is for an event that the calendar has, or that has just come up."""
    if not any(each.lead for each in details.leads):
        return None
    if details.entities:
        found = planner.find(planner.query(details.without("duration")), "timetable")
        is_named = any(slot in details for slot in NAMES) or not is_alarm(turn.concept or "")
        return found[0] if found and is_named else None
    return next(iter(planner.current(planner.focus)), None)


def _corrected(planner: Planner, wanted: list[Details], answer: Turn) -> list[Details]:
    """아니 7시 말고 8시 corrects only the entries that have 7시."""
    answers, now = planner.read(with_whole_titles(answer)), planner.clock()
    wrong = {(each.type, each.value or each.text) for each in answers[0].ruled_out}

    def is_meant(details: Details) -> bool:
        return any((each.type, each.value or each.text) in wrong for each in details.entities.values())

    meant = [details for details in wanted if is_meant(details)] or wanted
    merged = [details.merged(each, now) for details in meant for each in answers]
    return [details for details in wanted if details not in meant] + merged


def add(planner: Planner, turn: Turn) -> Task[Reply]:
    task, rings = task_of(turn.concept or ""), is_alarm(turn.concept or "")
    turn = with_a_subject(with_whole_titles(without_background(turn, rings=rings)))
    wanted = planner.read(turn)
    if event := _event_to_remind_of(planner, turn, wanted[0]):
        if not rings:
            return (yield from remind(planner, turn, event, wanted[0]))
        day, hour = Entity("date", "", value=f"{event.start:%F}"), Entity("time", "", value=f"{event.start:%H:%M}")
        wanted[0].update([day, hour])
    if any("time" in details and is_rule(details.entities["time"]) for details in wanted):
        return Reply(
            Phrase("하루보다 짧은 간격으로는 반복할 수 없어요.", "I cannot repeat within a day."), "reject", task
        )
    wanted = [_with_what_goes_without_saying(turn, details) for details in wanted]
    is_plain = is_sure(turn) and turn.speech_act == "request" and are_all_meant(turn, len(wanted))
    is_plain &= not cues.says(turn, cues.MAY_I)
    if not rings:
        wanted, was_plain = yield from _ask_title(planner, wanted, task)
        is_plain &= was_plain and all("content" in details or "person" in details for details in wanted)
    plan = phrases.ALARM if rings else "예약" if cues.says(turn, cues.BOOKING) else phrases.PLAN
    questions = {"date": _ASK_DAY, "time": _ASK_RING if rings else _ASK_HOUR}
    while True:
        wanted = [_with_its_days(details, planner.clock()) for details in wanted]
        wanted, was_plain = yield from ask_when(planner, wanted, task, questions, needs_date=not rings)
        now = planner.clock()
        entries = sorted({_new_entry(details, plan, now) for details in wanted}, key=lambda entry: entry.start)
        what = joined(phrases.described(entry, now, as_series=True, with_end=True) for entry in entries)
        reminders = phrases.reminders(entries[0], now, entries[0].leads)
        warnings = _warnings(planner, entries, wanted)
        if is_plain and was_plain and not warnings:
            break
        with_reminders = reminders and Phrase("알림은 {0}에 울려요.", "The reminder is {0}.")(reminders)
        question = warnings + with_reminders + Phrase("{0:을} 등록할까요?", "Shall I add {0}?")(what)
        if not (correction := (yield from confirm(question, task, entries))):
            break
        wanted = _corrected(planner, wanted, correction)
        is_plain &= was_plain and is_sure(correction) and correction.speech_act in ("reject", "confirm", "response")
    draft = Draft(planner.agenda)
    for entry in entries:
        draft.add(entry)
    planner.commit(draft, Phrase("{0:을} 등록한 것", "adding {0}")(what), entries)
    done = (
        Phrase("{0:을} 맞췄어요.", "I have set {0}.") if rings else Phrase("{0:을} 등록했어요.", "I have added {0}.")
    )(what)
    promise = reminders and Phrase("{0}에 알려 드릴게요.", "I will remind you {0}.")(reminders)
    return Reply(done + promise, "accept", task, mentions(entries))
