"""A conversation's live sound, over a WebSocket."""

import time
from contextlib import suppress
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect

from damhwa.runtime.errors import DamhwaError
from damhwa.service.conversations import PATH
from damhwa.service.live import LiveTurns
from damhwa.service.state import Running, Service

router = APIRouter()
_LONGEST_REASON = 123  # bytes, by RFC 6455


async def _listen(connection: WebSocket, service: Service, name: str, rate: int) -> None:
    opened = service.conversations[name]
    live, began, seconds = LiveTurns(opened.session, rate), time.monotonic(), 0.0
    await connection.accept()
    while (message := await connection.receive())["type"] != "websocket.disconnect" and name in service.conversations:
        opened.used = time.monotonic()
        sound, command = message.get("bytes") or b"", message.get("text")
        if len(sound) % 2 or command not in (None, "end", "reset"):
            return await connection.close(1003, "send 16-bit samples, or the text end or reset")
        if command == "reset":
            live.reset()
        block = np.frombuffer(sound, "<i2") / np.float32(32768)
        seconds += len(block) / rate
        # Partial text is for people: a file that is sent faster than it plays gets none.
        is_behind = seconds > time.monotonic() - began + 1
        pushed = live.push(block, is_behind=is_behind, is_last=command == "end")
        for event in await opened.work(lambda: list(pushed)):  # noqa: B023 - awaited at once
            await connection.send_json(
                {"type": "partial", "text": event} if isinstance(event, str) else opened.answer(event[1])
            )
        if command == "end":
            await connection.send_json({"type": "end"})
    return None


@router.websocket(PATH + "/stream")
async def stream(
    connection: WebSocket, name: str, service: Running, rate: Annotated[int, Query(ge=8000, le=192_000)] = 16_000
) -> None:
    opened = service.conversations.get(name)
    if not opened or opened.is_streaming:
        await connection.close(1008)
        return
    opened.is_streaming = True
    try:
        with suppress(WebSocketDisconnect):
            await _listen(connection, service, name, rate)
    except DamhwaError as error:
        await connection.close(1011, str(error).encode()[:_LONGEST_REASON].decode(errors="ignore"))
    finally:
        opened.is_streaming = False
