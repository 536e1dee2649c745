"""What a running server holds: its pipeline, its threads and its open conversations."""

import asyncio
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Protocol, TypeVar

from fastapi import Depends, HTTPException
from starlette.requests import HTTPConnection

from damhwa.formats.rows import to_row
from damhwa.inference.pipeline import Pipeline
from damhwa.runtime.clock import Clock
from damhwa.runtime.workers import cores
from damhwa.service.session import Exchange, Session

MAX_CONVERSATIONS, MAX_ASSISTANTS, IDLE_SECONDS = 1000, 32, 30 * 60
_RETURN_SECONDS = 15
_Value = TypeVar("_Value")


async def work_in(threads: Executor, job: Callable[[], _Value]) -> _Value:
    return await asyncio.get_running_loop().run_in_executor(threads, job)


class AssistantOpener(Protocol):
    def __call__(self, clock: Clock, *, word_times: bool, is_scratch: bool) -> Session: ...


@dataclass
class OpenConversation:
    session: Session
    threads: Executor
    is_assistant: bool
    used: float = field(default_factory=time.monotonic)
    last_reply: str = ""
    is_streaming: bool = False
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def work(self, job: Callable[[], _Value]) -> _Value:
        """One job at a time, in the order of their arrival."""
        async with self._turn:
            return await work_in(self.threads, job)

    def leave(self) -> None:
        """It soon gives way to others, unless its caller comes back."""
        self.used = time.monotonic() - IDLE_SECONDS + _RETURN_SECONDS

    def answer(self, exchange: Exchange) -> dict[str, Any]:
        if exchange.reply:
            self.last_reply = exchange.reply.text or ""
        return {"type": "turn", "heard": to_row(exchange.heard), "reply": exchange.reply and to_row(exchange.reply)}


class Service:
    def __init__(self, pipeline: Pipeline, clock: Clock, open_assistant: AssistantOpener | None = None) -> None:
        self.pipeline, self.clock, self.open_assistant = pipeline, clock, open_assistant
        self.conversations: dict[str, OpenConversation] = {}
        # Uploads may be long, and so never delay a conversation. Assistants share a calendar, and so one thread.
        self.uploads = ThreadPoolExecutor(cores())
        self._listening, self._assisting = ThreadPoolExecutor(2 * cores()), ThreadPoolExecutor(1)

    def _make_room(self, *, is_assistant: bool) -> None:
        idle_since = time.monotonic() - IDLE_SECONDS
        self.conversations = {name: each for name, each in self.conversations.items() if each.used > idle_since}
        most = MAX_ASSISTANTS if is_assistant else MAX_CONVERSATIONS
        if sum(each.is_assistant == is_assistant for each in self.conversations.values()) >= most:
            raise HTTPException(429, f"{most:,} conversations are open; close one")

    async def open(self, clock: Clock, *, wants_assistant: bool, word_times: bool, is_scratch: bool) -> str:
        if wants_assistant and (open_assistant := self.open_assistant):
            assistant = await work_in(
                self._assisting, partial(open_assistant, clock, word_times=word_times, is_scratch=is_scratch)
            )
            opened = OpenConversation(assistant, self._assisting, is_assistant=True)
        else:
            session = Session(self.pipeline, clock, word_times=word_times)
            opened = OpenConversation(session, self._listening, is_assistant=False)
        self._make_room(is_assistant=opened.is_assistant)
        name = secrets.token_urlsafe(16)
        self.conversations[name] = opened
        return name


async def _service(connection: HTTPConnection) -> Service:
    return connection.app.state.service


Running = Annotated[Service, Depends(_service)]


async def _conversation(name: str, service: Running) -> OpenConversation:
    if not (opened := service.conversations.get(name)):
        raise HTTPException(404, "no such conversation; open a new one")
    opened.used = time.monotonic()
    return opened


Named = Annotated[OpenConversation, Depends(_conversation)]
"""The conversation that a route's path names."""
