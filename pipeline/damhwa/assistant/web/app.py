"""The service, with the assistant's conversations, calendar, voice and page."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, HTTPException, Query, Response

from damhwa.assistant.calendar.file import CalendarFile
from damhwa.assistant.session import Assistant
from damhwa.assistant.voice import ReplyVoice
from damhwa.inference.pipeline import Pipeline
from damhwa.runtime.clock import Clock
from damhwa.runtime.errors import DamhwaError, InputError
from damhwa.service.app import create_app
from damhwa.service.conversations import PATH
from damhwa.service.state import Named, OpenConversation, Service, work_in
from damhwa.tts.choice import VoiceChoice
from damhwa.tts.clips import encode_clip


def _assistant(opened: OpenConversation) -> Assistant:
    if not isinstance(opened.session, Assistant):
        raise HTTPException(409, "this conversation was opened without the assistant")
    return opened.session


def _router(voice: Callable[[], ReplyVoice], speaking: ThreadPoolExecutor) -> APIRouter:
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
        entries = await opened.work(lambda: assistant.tasks.agenda.between(first, first + timedelta(days)))
        return list(map(asdict, entries))

    @router.post("/alarms")
    async def collect_alarms(opened: Named) -> list[str]:
        """The alarms that have gone off since the last call."""
        if texts := await opened.work(_assistant(opened).ringing):
            opened.last_reply = " ".join(texts)
        return texts

    return router


def create_assistant_app(pipeline: Pipeline, clock: Clock, calendar_path: Path, choice: VoiceChoice | None) -> FastAPI:
    """The calendar and the voice are opened when a conversation first needs them."""
    calendar, voice = cache(lambda: CalendarFile(calendar_path)), cache(lambda: ReplyVoice(choice))
    speaking = ThreadPoolExecutor(1)

    def open_assistant(clock: Clock, *, word_times: bool) -> Assistant:
        speaking.submit(voice)
        try:
            return Assistant(pipeline, calendar(), clock, word_times=word_times)
        except (InputError, OSError) as error:  # the fault is not in the caller's request
            raise DamhwaError(str(error)) from error

    service = Service(pipeline, clock, open_assistant)
    return create_app(service, [_router(voice, speaking)], Path(__file__).with_name("page"))
