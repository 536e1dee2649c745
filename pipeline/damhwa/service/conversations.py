"""The routes of a conversation: opening it, the system's turns and the user's."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from fastapi import HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from damhwa.audio.reading import Recording
from damhwa.formats.rows import to_row
from damhwa.formats.schema import EntityRow, HypothesisOrText, Moment, Tag, Text, TurnRow
from damhwa.inference.clips import one_turn
from damhwa.runtime.clock import clock_from
from damhwa.service.bodies import MAX_MESSAGE_BYTES, MAX_TEXT_BYTES, MAX_UPLOAD_BYTES, RECORDING, router_for
from damhwa.service.session import Exchange
from damhwa.service.state import Named, OpenConversation, Running

PATH = "/api/conversations/{name}"
texts, lists = router_for(MAX_TEXT_BYTES, is_json=True), router_for(MAX_MESSAGE_BYTES, is_json=True)
recordings = router_for(MAX_UPLOAD_BYTES)


class Opening(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt `assistant` would open the calendar

    assistant: bool = Field(default=True, description="Whether the assistant replies, if the model has one.")
    now: Moment | None = Field(default=None, description="Starts this conversation's clock.")
    word_times: bool = False
    scratch: bool = Field(default=False, description="Gives the assistant an empty calendar that is never saved.")


class Opened(BaseModel):
    id: str
    assistant: bool


class TypedTurn(BaseModel):
    text: Text


class SystemTurn(TypedTurn):
    speech_act: Tag | None = None
    concept: Tag | None = None
    entities: list[EntityRow] | None = None
    repeat: Annotated[bool | None, Field(description="Whether it asks to hear the last turn again.")] = None


class RecognizedTurn(BaseModel):
    hypotheses: Annotated[list[HypothesisOrText], Field(description="Best first.")]


class Answer(BaseModel):
    type: Literal["turn"]
    heard: TurnRow
    reply: TurnRow | None


async def _answered(opened: OpenConversation, turn: Callable[[], Exchange]) -> Response:
    return JSONResponse(opened.answer(await opened.work(turn)))


@texts.post("/api/conversations", status_code=201)
async def open_conversation(service: Running, opening: Opening | None = None) -> Opened:
    """A conversation with a history of its own."""
    opening = opening or Opening()
    clock = clock_from(opening.now) if opening.now else service.clock
    name = await service.open(
        clock, wants_assistant=opening.assistant, word_times=opening.word_times, is_scratch=opening.scratch
    )
    return Opened(id=name, assistant=service.conversations[name].is_assistant)


@texts.get(PATH)
async def describe_conversation(name: str, opened: Named) -> Opened:
    """It also keeps an idle conversation open."""
    return Opened(id=name, assistant=opened.is_assistant)


@texts.delete(PATH, status_code=204)
async def close_conversation(name: str, _: Named, service: Running) -> None:
    service.conversations.pop(name, None)


@texts.post(PATH + "/leave", status_code=204)
async def leave_conversation(opened: Named) -> None:
    """For a page that is closed or reloaded: the conversation gives way to others after 15 s without a call."""
    opened.leave()


@texts.post(PATH + "/system", response_model=TurnRow)
async def add_system_turn(opened: Named, said: SystemTurn) -> Response:
    """What the caller's own system said: the context for the user's next turn."""
    if opened.is_assistant:
        raise HTTPException(409, 'the assistant speaks in this conversation; open one with {"assistant": false}')
    turn = TurnRow.model_validate(said.model_dump()).turn(Path(), "")
    return JSONResponse(to_row(await opened.work(lambda: opened.session.system(turn, asks_to_repeat=said.repeat))))


@texts.post(PATH + "/text", response_model=Answer)
async def add_typed_turn(opened: Named, typed: TypedTurn) -> Response:
    return await _answered(opened, lambda: opened.session.read(typed.text))


@lists.post(PATH + "/hypotheses", response_model=Answer)
async def add_recognized_turn(opened: Named, recognized: RecognizedTurn) -> Response:
    """A user's turn as another recognizer heard it."""
    hypotheses = [row.hypothesis() for row in recognized.hypotheses]
    return await _answered(opened, lambda: opened.session.rerank(hypotheses))


@recordings.post(PATH + "/audio", response_model=Answer, openapi_extra=RECORDING)
async def add_spoken_turn(opened: Named, request: Request) -> Response:
    recording = Recording(io.BytesIO(await request.body()))
    return await _answered(opened, lambda: opened.session.hear(one_turn(recording, "send it to /api/transcribe")))
