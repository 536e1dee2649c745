"""The service, with the assistant's conversations, calendar, voice and page."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import fields
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, FastAPI, HTTPException, Query, Response

from damhwa.assistant import phrases
from damhwa.assistant.calendar.entry import Entry
from damhwa.assistant.calendar.file import CalendarFile, ScratchCalendar
from damhwa.assistant.calendar.series import usual
from damhwa.assistant.calendar.stamps import written_length
from damhwa.assistant.session import Assistant
from damhwa.assistant.voice import ReplyVoice
from damhwa.inference.pipeline import Pipeline
from damhwa.runtime.clock import Clock
from damhwa.runtime.errors import InputError
from damhwa.service.app import create_app
from damhwa.service.conversations import PATH
from damhwa.service.errors import UnusableFileError
from damhwa.service.state import Named, OpenConversation, Service, work_in
from damhwa.tts.choice import VoiceChoice
from damhwa.tts.clips import encode_clip


@contextmanager
def _naming(calendar: Path) -> Iterator[None]:
    """A calendar that cannot be read is no fault of the caller's request."""
    try:
        yield
    except (InputError, OSError) as error:
        raise UnusableFileError(str(error), calendar) from error


def _assistant(opened: OpenConversation) -> Assistant:
    if not isinstance(opened.session, Assistant):
        raise HTTPException(409, "this conversation was opened without the assistant")
    return opened.session


def _row(entry: Entry, now: datetime) -> dict[str, Any]:
    row = {each.name: getattr(entry, each.name) for each in fields(entry) if each.compare}
    repetition = phrases.repetition(usual(entry), now) if entry.recurrence_id else None
    words = repetition and {"ko": repetition.korean, "en": repetition.english.rstrip(",")}
    return row | {"leads": list(map(written_length, entry.leads)), "repetition": words}


def _router(voice: Callable[[], ReplyVoice], speaking: ThreadPoolExecutor, calendar: Path) -> APIRouter:
    router = APIRouter(prefix=PATH, tags=["assistant"])

    @router.get("/speech", response_class=Response, responses={200: {"content": {"audio/wav": {}}}, 204: {}})
    async def speak_reply(opened: Named) -> Response:
        """The last reply or alarm as a WAV."""
        _assistant(opened)
        reply = opened.last_reply
        sound = await work_in(speaking, lambda: voice().speak(reply)) if reply else None
        if sound is None:
            return Response(status_code=204)
        return Response(encode_clip(sound, "wav"), media_type="audio/wav")

    @router.get("/calendar")
    async def list_occurrences(
        opened: Named, start: date | None = None, days: Annotated[int, Query(ge=1, le=366)] = 60
    ) -> list[dict[str, Any]]:
        assistant = _assistant(opened)
        first = datetime.combine(start or assistant.clock().date(), time())
        if not 1900 <= first.year <= 2200:
            raise InputError("start should be between 1900 and 2200")
        with _naming(calendar):
            entries = await opened.work(lambda: assistant.planner.agenda.between(first, first + timedelta(days)))
        return [_row(entry, assistant.clock()) for entry in entries]

    @router.get("/today")
    async def tell_today(opened: Named) -> date:
        """By the conversation's clock."""
        return _assistant(opened).clock().date()

    @router.post("/alarms")
    async def collect_alarms(opened: Named, language: Literal["ko", "en"] = "ko") -> list[str]:
        """The alarms that have gone off since the last call."""
        if rung := await opened.work(_assistant(opened).ringing):
            opened.last_reply = " ".join(each.korean for each in rung)
        return [each.korean if language == "ko" else each.english for each in rung]

    return router


def create_assistant_app(pipeline: Pipeline, clock: Clock, calendar_path: Path, choice: VoiceChoice | None) -> FastAPI:
    """The calendar and the voice are opened when a conversation first needs them."""
    calendar, voice = cache(lambda: CalendarFile(calendar_path)), cache(lambda: ReplyVoice(choice))
    speaking = ThreadPoolExecutor(1)

    def open_assistant(clock: Clock, *, word_times: bool, is_scratch: bool) -> Assistant:
        speaking.submit(voice)
        with _naming(calendar_path):
            return Assistant(pipeline, ScratchCalendar() if is_scratch else calendar(), clock, word_times=word_times)

    service = Service(pipeline, clock, open_assistant)
    return create_app(service, [_router(voice, speaking, calendar_path)], Path(__file__).with_name("page"))
