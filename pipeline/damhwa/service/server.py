"""The HTTP and WebSocket API, on loopback."""

import asyncio
import io
import json
import logging
import secrets
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, TypeVar

import numpy as np
import uvicorn
from fastapi import FastAPI, HTTPException, Query, Request, Response, WebSocket, WebSocketDisconnect
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from damhwa.assistant.calendar.file import CalendarFile
from damhwa.assistant.live import LiveTurns
from damhwa.assistant.session import Assistant, Exchange
from damhwa.assistant.voice import ReplyVoice
from damhwa.assistant.web.guard import LocalOnly
from damhwa.audio.reading import Recording
from damhwa.formats.rows import to_row
from damhwa.inference.clips import one_turn
from damhwa.inference.pipeline import Pipeline
from damhwa.runtime.errors import DamhwaError, InputError
from damhwa.runtime.resources import SAMPLES
from damhwa.runtime.workers import cores
from damhwa.tts.clips import encode_clip

log = logging.getLogger(__name__)

MAX_UPLOAD_BYTES, MAX_TEXT_BYTES, MAX_MESSAGE_BYTES = 25 * 2**20, 16 * 2**10, 2**20
MAX_CONVERSATIONS, IDLE_SECONDS = 32, 30 * 60
_Value = TypeVar("_Value")


@dataclass
class _Open:
    assistant: Assistant
    used: float = field(default_factory=time.monotonic)
    reply: str = ""
    is_streaming: bool = False

    def answer(self, exchange: Exchange) -> dict[str, Any]:
        if exchange.reply:
            self.reply = exchange.reply.text or ""
        return {"type": "turn", "heard": to_row(exchange.heard), "reply": exchange.reply and to_row(exchange.reply)}


async def _body(request: Request, most: int) -> bytes:
    refusal, body = HTTPException(413, f"larger than the limit of {most // 1024:,} KiB"), bytearray()
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise refusal
    return bytes(body)


def create_app(pipeline: Pipeline, calendar: CalendarFile, speaker: ReplyVoice) -> FastAPI:
    # The interactive docs would load scripts from the web.
    app = FastAPI(title="Damhwa", docs_url=None, redoc_url=None)
    conversations: dict[str, _Open] = {}
    # Conversations share a calendar, and so one thread. Speaking and uploads have their own, and never delay them.
    hearing, speaking, transcribing = ThreadPoolExecutor(1), ThreadPoolExecutor(1), ThreadPoolExecutor(cores())

    async def work(job: Callable[[], _Value], thread: ThreadPoolExecutor = hearing) -> _Value:
        return await asyncio.get_running_loop().run_in_executor(thread, job)

    def find(name: str) -> _Open:
        if name not in conversations:
            raise HTTPException(404, "no such conversation; open a new one")
        conversations[name].used = time.monotonic()
        return conversations[name]

    @app.exception_handler(DamhwaError)
    async def refuse(_: Request, error: DamhwaError) -> Response:
        return JSONResponse({"detail": str(error)}, 422 if isinstance(error, InputError) else 503)

    @app.post("/api/transcribe")
    async def transcribe(
        request: Request, prompt: str | None = None, now: datetime | None = None
    ) -> list[dict[str, Any]]:
        """A recording's results, with no assistant and no history."""
        sound = io.BytesIO(await _body(request, MAX_UPLOAD_BYTES))
        segments, rows = await work(lambda: pipeline.segments(sound, prompt=prompt, now=now), transcribing), []
        while turn := await work(lambda: next(segments, None), transcribing):  # one at a time, so that others get in
            rows.append(to_row(turn))
        return rows

    @app.post("/api/conversations", status_code=201)
    async def open_conversation() -> dict[str, str]:
        assistant = await work(lambda: Assistant(pipeline, calendar))
        for name in [name for name, each in conversations.items() if time.monotonic() - each.used > IDLE_SECONDS]:
            del conversations[name]
        if len(conversations) >= MAX_CONVERSATIONS:
            raise HTTPException(429, f"{MAX_CONVERSATIONS} conversations are open; close one")
        conversations[name := secrets.token_urlsafe(16)] = _Open(assistant)
        return {"id": name}

    @app.delete("/api/conversations/{name}", status_code=204)
    async def close_conversation(name: str) -> None:
        find(name)
        del conversations[name]

    @app.post("/api/conversations/{name}/text")
    async def say(name: str, request: Request) -> dict[str, Any]:
        opened = find(name)
        try:
            text = json.loads(await _body(request, MAX_TEXT_BYTES))["text"].encode().decode()
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise InputError('the body should be JSON: {"text": "내일 일정 알려 줘"}') from None
        return opened.answer(await work(lambda: opened.assistant.read(text)))

    @app.post("/api/conversations/{name}/audio")
    async def send_audio(name: str, request: Request) -> dict[str, Any]:
        opened, sound = find(name), io.BytesIO(await _body(request, MAX_UPLOAD_BYTES))
        return opened.answer(
            await work(lambda: opened.assistant.hear(one_turn(Recording(sound), "send it to /api/transcribe")))
        )

    @app.get("/api/conversations/{name}/speech")
    async def speech(name: str) -> Response:
        """The last reply or alarm as a WAV."""
        reply = find(name).reply
        sound = await work(lambda: speaker.speak(reply), speaking) if reply else None
        return (
            Response(status_code=204) if sound is None else Response(encode_clip(sound, "wav"), media_type="audio/wav")
        )

    @app.get("/api/conversations/{name}/calendar")
    async def entries(
        name: str, start: date | None = None, days: Annotated[int, Query(ge=1, le=366)] = 60
    ) -> list[dict[str, Any]]:
        opened, first = find(name), datetime.combine(start or date.today(), datetime.min.time())
        if not 1900 <= first.year <= 2200:
            raise InputError("start should be between 1900 and 2200")
        return list(
            map(asdict, await work(lambda: opened.assistant.tasks.agenda.between(first, first + timedelta(days))))
        )

    @app.post("/api/conversations/{name}/alarms")
    async def alarms(name: str) -> list[str]:
        """The alarms that have gone off since the last call."""
        opened = find(name)
        if texts := await work(opened.assistant.ringing):
            opened.reply = " ".join(texts)
        return texts

    @app.websocket("/api/conversations/{name}/stream")
    async def stream(
        connection: WebSocket, name: str, rate: Annotated[int, Query(ge=8000, le=192_000)] = 16_000
    ) -> None:
        if not (opened := conversations.get(name)) or opened.is_streaming:
            return await connection.close(1008)
        live, opened.is_streaming, began, seconds = LiveTurns(opened.assistant, rate), True, time.monotonic(), 0.0
        try:
            await connection.accept()
            while (message := await connection.receive())["type"] != "websocket.disconnect" and name in conversations:
                find(name)
                sound, command = message.get("bytes") or b"", message.get("text")
                if len(sound) % 2 or command not in (None, "end", "reset"):
                    return await connection.close(1003, "send 16-bit samples, or the text end or reset")
                if command == "reset":
                    live.reset()
                block = np.frombuffer(sound, "<i2").astype(np.float32)
                block /= 32768
                seconds += len(block) / rate
                # Partial text is for people: a file that is sent faster than it plays gets none.
                pushed = live.push(block, is_behind=seconds > time.monotonic() - began + 1, is_last=command == "end")
                for event in await work(lambda: list(pushed)):  # noqa: B023 - awaited at once
                    await connection.send_json(
                        {"type": "partial", "text": event} if isinstance(event, str) else opened.answer(event[1])
                    )
                if command == "end":
                    await connection.send_json({"type": "end"})
        except WebSocketDisconnect:
            pass
        finally:
            opened.is_streaming = False

    app.mount("/samples", StaticFiles(directory=SAMPLES))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    return app


def bind(port: int) -> socket.socket:
    try:
        listening = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise DamhwaError(f"cannot use port {port}; choose another with --port ({error.strerror})") from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def run_server(listening: socket.socket, pipeline: Pipeline, calendar: CalendarFile, speaker: ReplyVoice) -> None:
    port = listening.getsockname()[1]
    app = LocalOnly(create_app(pipeline, calendar, speaker), port)
    config = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws_max_size=MAX_MESSAGE_BYTES, ws_per_message_deflate=False
    )
    log.info("Open http://127.0.0.1:%d/ in a browser; Ctrl-C ends.", port)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listening])
