"""Taking back the last thing that was written."""

from damhwa.assistant.calendar.document import ConflictError
from damhwa.assistant.calendar.draft import undoing
from damhwa.assistant.planner import Planner
from damhwa.assistant.talk import DroppedError, Reply, Task, confirm
from damhwa.assistant.wording import Phrase

_TASK = "timetable-modify"


def undo(planner: Planner) -> Task[Reply]:
    history = planner.calendar.history
    if not history:
        return Reply(Phrase("되돌릴 것이 없어요.", "There is nothing to undo."), "inform", _TASK)
    step = history[-1]
    question = Phrase("{0}을 되돌릴까요?", "Shall I undo {0}?")(step.what)
    if (yield from confirm(question, _TASK)) or step not in history:
        raise DroppedError
    try:
        planner.calendar.apply(undoing(step.edits, planner.agenda))
    except ConflictError:  # for good, unlike a full disk
        history.remove(step)
        raise
    history.remove(step)
    planner.focus = []
    return Reply(Phrase("되돌렸어요.", "I have undone it."), "accept", _TASK)
