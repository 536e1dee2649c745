"""What a turn is for, given its form and the question that is open."""

from collections.abc import Sequence
from enum import Enum, auto

from damhwa.assistant import cues
from damhwa.assistant.calendar.entry import Entry
from damhwa.assistant.talk import Reply, agrees
from damhwa.assistant.titles import as_a_title
from damhwa.core.turns import NO_CONCEPT, Entity, Turn, field_of, task_of
from damhwa.korean.morphemes import analyse
from damhwa.korean.negation import negations

WRITING = ("add", "modify", "delete")
ASKING = ("request", "ask-ref", "ask-if")
_CANCEL, _THE_REST_ALONE = cues.cue("취소"), cues.cue("나머지")
_LAST_WORD = 3  # morphemes
_QUESTION_ENDINGS = cues.cue("ᆯ까 ᆯ까요 나 나요 니 냐 려나 는지")


class Relation(Enum):
    """Of a turn to the open question."""

    ANSWER = auto()
    CALLING_OFF = auto()
    SIDE_QUESTION = auto()
    ANOTHER_TASK = auto()


def operation_of(concept: str | None) -> str:
    return task_of(concept or NO_CONCEPT).partition("-")[2]


def _of_type(turn: Turn, *types: str) -> list[Entity]:
    return [each for each in turn.entities or () if each.type in types]


def wants_undo(turn: Turn) -> bool:
    return cues.says(turn, cues.UNDO) and not cues.says(turn, cues.FORBIDDING) and not _of_type(turn, "date", "time")


def only_cancels(turn: Turn) -> bool:
    return cues.says_only(turn, _CANCEL)


def forbids(turn: Turn) -> bool:
    """A no that is no correction, or whatever ends in 하지 마."""
    morphemes = analyse(turn.text or "").morphemes
    if any(each.form == "말" and each.tag == "VX" for each in negations(morphemes) if each in morphemes[-_LAST_WORD:]):
        return True
    return turn.speech_act == "reject" and (cues.says(turn, cues.FORBIDDING) or not cues.says(turn, cues.TAKING_BACK))


def only_wonders(turn: Turn) -> bool:
    """3시에 잡아도 될까? asks whether the time is free."""
    is_question = "?" in (turn.text or "") or any(cues.runs(cues.outside(turn)[-2:], _QUESTION_ENDINGS))
    return operation_of(turn.concept) == "add" and is_question and cues.says(turn, cues.MAY_I)


def wants_the_rest(turn: Turn, *, has_more: bool) -> bool:
    operation = operation_of(turn.concept)
    if turn.entities or operation in WRITING or not cues.says(turn, cues.THE_REST):
        return False
    return has_more or operation == "search" or cues.says(turn, _THE_REST_ALONE)


def field_to_clear(turn: Turn) -> str:
    """장소 지워 줘 deletes no event."""
    if operation_of(turn.concept) != "delete" or turn.speech_act != "request":
        return ""
    named = next((kind for kind in ("place", "person") if cues.says(turn, cues.FIELDS[kind])), "")
    asked = field_of(turn.concept or "")
    return named or (asked if asked in ("place", "person") else "")


def amends(turn: Turn, written: Sequence[Entry]) -> bool:
    """Right after writing: 장소는 강남역이야, or 아니 4시."""
    offered = [each for each in turn.entities or () if each.role not in ("not", "from", "before")]
    if not offered or cues.says(turn, cues.FORBIDDING):
        return False
    operation, own_titles = operation_of(turn.concept), " ".join(entry.title for entry in written)
    names_another = any(each.type == "content" and each.text not in own_titles for each in offered)
    if turn.speech_act == "reject" or (cues.says(turn, cues.TAKING_BACK) and operation in ("add", "modify")):
        return not names_another or len(offered) == 1
    adds_a_detail = field_of(turn.concept or "") or (offered[0].type == "person" and cues.says(turn, cues.JOINING))
    return operation == "add" and len(offered) == 1 and bool(adds_a_detail)


def _calls_off(turn: Turn, question: Reply) -> bool:
    # 취소해 줘 is a yes to "shall I delete it?" in one sense and a no in another, so it is the safe one.
    if cues.says_only(turn, cues.CALLING_OFF):
        return True
    if question.act != "ask-ref" or turn.speech_act != "reject" or cues.says(turn, cues.ALL_DAY):
        return False
    is_bare_no = not turn.entities and bool(field_of(question.concept))
    return is_bare_no or cues.says(turn, cues.FORBIDDING | cues.CALLING_OFF)


def _is_a_new_addition(turn: Turn, question: Reply, said_so_far: str) -> bool:
    """A whole request, with a subject and a day of its own, corrects nothing: merged, the two would be nobody's."""
    if {operation_of(turn.concept), operation_of(question.concept)} != {"add"} or field_of(
        question.concept
    ) == "content":
        return False
    titles = _of_type(turn, "content")
    has_own_subject = any(each.text not in said_so_far for each in titles) if titles else cues.says(turn, cues.TABLE)
    has_own_subject |= bool(titles and _of_type(turn, "time")) and question.act == "ask-confirm"
    is_whole = _of_type(turn, "date") and cues.has_a_verb(turn) and (titles or question.act == "ask-confirm")
    return bool(is_whole and has_own_subject) and turn.speech_act != "reject" and not cues.says(turn, cues.TAKING_BACK)


def _is_another_task(turn: Turn, question: Reply) -> bool:
    operation, asked = operation_of(turn.concept), operation_of(question.concept)
    if turn.speech_act not in ASKING or task_of(turn.concept or NO_CONCEPT) in (task_of(question.concept), NO_CONCEPT):
        return False
    if turn.speech_act == "request" and turn.entities and not cues.has_a_verb(turn):
        return False
    if operation == asked != "add":
        return cues.says(turn, cues.TABLE)  # 30분 당겨 줘 could be about either table
    names_an_entry = any(each.role != "to" for each in _of_type(turn, "content"))
    return names_an_entry or (asked, operation) != ("add", "modify")  # 4시로 바꿔 줘 corrects an addition


def relation(turn: Turn, question: Reply, said_so_far: str) -> Relation:
    if question.act == "ask-confirm" and agrees(turn, question):
        return Relation.ANSWER
    if field_of(question.concept) == "content" and as_a_title(turn) and not cues.says_only(turn, cues.CALLING_OFF):
        return Relation.ANSWER
    if _calls_off(turn, question):
        return Relation.CALLING_OFF
    if (wants_undo(turn) and question.act != "ask-confirm") or _is_a_new_addition(turn, question, said_so_far):
        return Relation.ANOTHER_TASK
    if not _is_another_task(turn, question):
        return Relation.ANSWER
    return Relation.SIDE_QUESTION if operation_of(turn.concept) == "search" else Relation.ANOTHER_TASK
