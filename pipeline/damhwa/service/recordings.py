"""Whole recordings, with no history before them."""

import io
from collections.abc import AsyncIterator
from datetime import datetime

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from damhwa.audio.reading import Recording
from damhwa.core.turns import Turn
from damhwa.formats.rows import to_row
from damhwa.formats.schema import TurnRow
from damhwa.service.bodies import MAX_UPLOAD_BYTES, RECORDING, router_for
from damhwa.service.state import Running, Service, work_in

router = router_for(MAX_UPLOAD_BYTES)


async def results_of(
    service: Service, recording: Recording, prompt: str | None, *, word_times: bool, now: datetime | None = None
) -> AsyncIterator[Turn]:
    """One segment at a time, so that other uploads get in between."""
    conversation = await work_in(
        service.uploads,
        lambda: service.pipeline.conversation(now=now or service.clock(), prompt=prompt, word_times=word_times),
    )
    segments = conversation.hear_recording(recording, Turn())
    while result := await work_in(service.uploads, lambda: next(segments, None)):
        yield result


@router.post("/api/transcribe", response_model=list[TurnRow], openapi_extra=RECORDING)
async def transcribe(
    service: Running, request: Request, prompt: str | None = None, now: datetime | None = None, word_times: bool = False
) -> Response:
    """One result for a short recording, or one for each stretch of speech in a long one."""
    recording = Recording(io.BytesIO(await request.body()))
    results = results_of(service, recording, prompt, word_times=word_times, now=now)
    return JSONResponse([to_row(result) async for result in results])
