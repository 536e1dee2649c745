"""Questions about the calendar and the clock."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from damhwa.assistant import cues, phrases
from damhwa.assistant.calendar.agenda import in_order
from damhwa.assistant.calendar.entry import Entry
from damhwa.assistant.details import BOUNDS, NAMES, Details
from damhwa.assistant.free_time import free_time
from damhwa.assistant.planner import Planner, is_alarm, mentions, noun
from damhwa.assistant.search import spared_in
from damhwa.assistant.talk import Reply
from damhwa.assistant.wording import Phrase, joined, quoted
from damhwa.core.turns import Entity, Turn, field_of
from damhwa.korean.text import letters
from damhwa.korean.when import is_about_past

_WHEN = ("date", "time", *BOUNDS)
_THERE_IS, _IT_IS = Phrase("{0:이} 있어요.", "You have {0}."), Phrase("{0:은} {1:이에요}.", "{0} is {1}.")
_NOT_NOTED = Phrase("{0:은} 적혀 있지 않아요.", "{0} is not noted.")


def _list(planner: Planner, entries: Sequence[Entry], *, as_series: bool = False) -> Phrase:
    planner.unsaid = list(entries[phrases.MOST_LISTED :])
    return _THERE_IS(phrases.listed(entries, planner.clock(), as_series=as_series))


def the_rest(planner: Planner) -> Reply:
    rest, concept = planner.unsaid, "alarm-search" if planner.focus[0].is_alarm else "timetable-search"
    if not rest:
        return Reply(Phrase("그게 전부예요.", "That is all."), "response", concept)
    return Reply(_list(planner, rest), "response", concept, mentions(rest))


def _about_one(turn: Turn, entry: Entry, now: datetime, *, as_series: bool) -> Phrase:
    """The field that was asked for, if any."""
    asked, name = field_of(turn.concept or ""), quoted(entry.title)
    if asked == "place":
        about = Phrase("{0} 장소", "The place of {0}")(name)
        return _IT_IS(about, entry.place) if entry.place else _NOT_NOTED(about)
    if asked == "person":
        about = Phrase("{0}에 함께할 사람", "The company for {0}")(name)
        people = ", ".join(dict.fromkeys(filter(None, (entry.person, *entry.attendees))))
        return _IT_IS(about, people) if people else _NOT_NOTED(about)
    if entry.leads and cues.says(turn, cues.cue("알림 알람")):
        return _IT_IS(Phrase("{0} 알림", "The reminder of {0}")(name), phrases.reminders(entry, now, entry.leads))
    wants_end = cues.says(turn, cues.ENDING | cues.LENGTH)
    if asked not in _WHEN and not wants_end:
        return Phrase()
    when = phrases.when(entry, now, as_series=as_series, with_end=wants_end)
    if as_series and entry.rule and not wants_end:
        when = Phrase("{0}, 다음은 {1}", "{0}, next on {1}")(when, phrases.day(entry.start, now))
    lasting = cues.says(turn, cues.LENGTH) and entry.length and phrases.length(entry.length)
    return _IT_IS(phrases.name(entry), Phrase("{0}, {1}", "{0}, {1}")(when, lasting) if lasting else when)


def _find(planner: Planner, turn: Turn, sought: Sequence[Details]) -> list[Entry]:
    concept, past = turn.concept or "", is_about_past(turn.text or "")

    def find(details: Details) -> list[Entry]:
        query = planner.query(details)
        other_table = "timetable" if is_alarm(concept) else "alarm"
        found = planner.find(query, concept, past=past)
        if found or not query.words:
            return found
        return planner.find(query, concept, past=not past) or planner.find(query, other_table)

    found = list(dict.fromkeys(entry for details in sought for entry in find(details)))
    return sorted(found, key=in_order) if len(sought) > 1 else found


def _nothing(turn: Turn, sought: Sequence[Details]) -> Phrase:
    words = dict.fromkeys(entity.text for details in sought for entity in details.entities.values())
    about = " ".join(words)
    none = Phrase("{0} {1:은} 없어요.", "There is no {1} for {0}.")
    return none(quoted(about) or Phrase("등록된", "the coming year"), noun(turn.concept or ""))


def _answer(planner: Planner, turn: Turn, sought: list[Details], found: list[Entry]) -> Phrase:
    now, as_series = planner.clock(), not any(details.days for details in sought)
    if cues.says(turn, cues.HOW_MANY):
        return Phrase("모두 {0}건이에요.", "There are {0} in all.")(len(found)) + _list(
            planner, found, as_series=as_series
        )
    if len(sought) > 1 and len(found) > 1 and cues.says(turn, cues.WHICH_FIRST):
        return Phrase("{0:이} 먼저예요.", "{0} comes first.")(phrases.name(found[0])) + _list(planner, found)
    if len(found) == 1 and (about := _about_one(turn, found[0], now, as_series=as_series)):
        return about
    return _list(planner, found)


def search(planner: Planner, turn: Turn) -> Reply:
    turn, planner.unsaid = spared_in(turn), []
    concept, sought = turn.concept or "", planner.sought(turn)
    if unknown := next((each.word("date") for each in sought if "date" in each and not each.value("date")), None):
        asking = Phrase(
            "{0:이} 언제인지 모르겠어요. 날짜로 다시 물어봐 주세요.", "I do not know when {0} is. Ask with a date."
        )
        return Reply(asking(quoted(unknown)), "inform", concept)
    has_words = any(slot in details for details in sought for slot in NAMES)
    asks_for_room = cues.says(turn, cues.FREE) or (cues.says(turn, cues.CLASH) and "time" in sought[0])
    if asks_for_room and not is_alarm(concept) and not sought[0].rule:
        return Reply(joined((free_time(planner, details) for details in sought), " "), "response", concept)
    is_pointed = not sought[0] and (field_of(concept) or cues.says(turn, cues.POINTER | cues.LENGTH))
    wants_next = not any(slot in sought[0] for slot in _WHEN) and cues.says(turn, cues.NEXT)
    found = planner.current(planner.focus) if is_pointed and not wants_next else []
    found, before = found or _find(planner, turn, sought), Phrase()
    if wants_next:
        found = [entry for entry in found if entry.start >= planner.clock()][:1]
    if not found and has_words and any(slot in sought[0] for slot in _WHEN):
        before, sought = _nothing(turn, sought), [sought[0].without(*_WHEN)]
        found = _find(planner, turn, sought)
    if not found and "person" in sought[0] and "content" in sought[0]:  # any event with them may be "the meeting"
        found = _find(planner, turn, [sought[0].without("content")])
    planner.focus = found
    words = before + _answer(planner, turn, sought, found) if found else before or _nothing(turn, sought)
    return Reply(words, "response", concept, mentions(found))


def about_a_title(planner: Planner, turn: Turn) -> Turn | None:
    """A question that was taken for another subject, as a search, if it names a title that the calendar has."""
    morphemes, text = cues.outside(replace(turn, entities=())), turn.text or ""
    asking = [run[0] for run in cues.runs(morphemes, cues.cue("언제 몇시 며칠 어디 무슨요일"))]
    nouns = [each for each in morphemes if asking and each.end <= asking[0].start and each.tag[0] in "NS"]
    if not nouns or len(letters(words := text[nouns[0].start : nouns[-1].end])) < 2:
        return None
    title = Entity("content", words, nouns[0].start, nouns[-1].end)
    found = planner.find(planner.query(Details.of([title])), "timetable")
    if not any(letters(words) in letters(entry.title) for entry in found):
        return None
    field = "place" if asking[0].form == "어디" else "date"
    return replace(turn, concept=f"timetable-search-{field}", entities=(title,))


def tell_clock(turn: Turn, now: datetime) -> Reply:
    concept, entities = turn.concept or "", turn.entities or ()
    named = next((entity for entity in entities if entity.type == "date"), None)
    if any(entity.type == "place" for entity in entities):
        words = Phrase("다른 곳의 시간은 몰라요. 여기는 {0:이에요}.", "I know only the time here: {0}.")(
            phrases.clock(now)
        )
    elif field_of(concept) == "time":
        words = Phrase("지금은 {0:이에요}.", "It is {0}.")(phrases.clock(now))
    elif not named:
        words = _IT_IS(Phrase("오늘", "Today"), phrases.calendar_day(now, now))
    elif re.fullmatch(r"[\d/-]+", named.value or ""):
        first, *last = (
            phrases.calendar_day(datetime.fromisoformat(day), now) for day in (named.value or "").split("/")
        )
        words = _IT_IS(quoted(named.text), phrases.FROM_TO(first, *last) if last else first)
    else:
        words = Phrase("{0:이} 며칠인지는 모르겠어요.", "I do not know which day {0} is.")(quoted(named.text))
    return Reply(words, "response", concept)
