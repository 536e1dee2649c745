"""OpenAI's transcription endpoint, so that its clients work by changing their base address."""

import io
import json
import math
import zlib
from collections.abc import AsyncIterator, Sequence
from typing import Annotated, Any, Literal

from fastapi import File, Form, Response, UploadFile
from fastapi.responses import JSONResponse, PlainTextResponse, StreamingResponse
from pydantic import AfterValidator, BaseModel

from damhwa.audio.reading import Recording
from damhwa.core.turns import Turn
from damhwa.formats.rows import to_row
from damhwa.formats.subtitles import write_srt, write_vtt
from damhwa.runtime.errors import DamhwaError, InputError
from damhwa.service.bodies import MAX_UPLOAD_BYTES, router_for
from damhwa.service.errors import error_response
from damhwa.service.recordings import results_of
from damhwa.service.state import Running

router = router_for(MAX_UPLOAD_BYTES)
_SUBTITLES = {"srt": write_srt, "vtt": write_vtt}
_OUR_FIELDS = ("status", "message", "confidence", "speech_act", "concept", "entities", "parts")


def _korean(language: str) -> str:
    if language.lower().replace("_", "-").partition("-")[0] not in ("", "ko", "kor", "korean", "auto"):
        raise ValueError("should be ko, as Damhwa hears only Korean")
    return language


class Transcript(BaseModel):
    """With verbose_json, also `language`, `duration`, `segments` and, if asked for, `words`."""

    text: str
    usage: dict[str, Any]


def _text(results: Sequence[Turn]) -> str:
    return " ".join(result.text for result in results if result.text)


def _form(result: Turn) -> dict[str, Any]:
    return {name: value for name, value in to_row(result).items() if name in _OUR_FIELDS}


def _segment(number: int, result: Turn) -> dict[str, Any]:
    """Clients filter by Whisper's own measures, so these carry what Damhwa knows of each."""
    text, extras = (result.text or "").encode(), (hypothesis.extra for hypothesis in result.hypotheses or ())
    mean_scores = [extra["mean_score"] for extra in extras if extra.get("mean_score", 1) <= 0]  # Vosk's are no logs
    return {
        "id": number,
        "seek": round(100 * (result.start or 0)),
        "start": result.start,
        "end": result.end,
        "text": result.text,
        "tokens": [],
        "temperature": 0.0,
        "avg_logprob": mean_scores[0] if mean_scores else round(math.log(max(result.confidence or 0, 0.01)), 3),
        "compression_ratio": round(len(text) / len(zlib.compress(text)), 3),
        "no_speech_prob": 0.0,
    } | _form(result)


def _details(results: Sequence[Turn], seconds: float, *, with_words: bool) -> dict[str, Any]:
    spoken = [result for result in results if result.text]
    details = {
        "task": "transcribe",
        "language": "korean",
        "duration": round(seconds, 3),
        "segments": [_segment(number, result) for number, result in enumerate(spoken)],
    }
    if with_words:
        words = (word for result in spoken for word in result.words or ())
        details["words"] = [{"word": word.text, "start": word.start, "end": word.end} for word in words]
    return details | (_form(results[0]) if len(results) == 1 else {})


def _event(**fields: str) -> str:
    return f"data: {json.dumps(fields, ensure_ascii=False)}\n\n"


async def _events(first: Turn, rest: AsyncIterator[Turn]) -> AsyncIterator[str]:
    text, result = "", first
    try:
        while True:
            if result.text:
                delta = f" {result.text}" if text else result.text
                text += delta
                yield _event(type="transcript.text.delta", delta=delta)
            result = await anext(rest)
    except StopAsyncIteration:
        yield _event(type="transcript.text.done", text=text)
    except DamhwaError as error:  # the status has been sent
        failure = error_response(400 if isinstance(error, InputError) else 503, str(error))
        yield f"data: {bytes(failure.body).decode()}\n\n"


@router.post("/v1/audio/transcriptions", response_model=Transcript)
async def create_transcription(
    service: Running,
    file: Annotated[UploadFile, File()],
    model: Annotated[str, Form(description="Any name: the server's own model is used.")] = "",
    language: Annotated[str, AfterValidator(_korean), Form()] = "",
    prompt: Annotated[str, Form(description="The system's last words.")] = "",
    response_format: Annotated[Literal["json", "text", "srt", "vtt", "verbose_json"], Form()] = "json",
    granularities: Annotated[list[Literal["word", "segment"]] | None, Form(alias="timestamp_granularities[]")] = None,
    stream: Annotated[bool, Form(description="Send each stretch of speech as a server-sent event.")] = False,
) -> Response:
    """Fields that are not listed, such as `temperature`, are accepted and have no effect."""
    recording, with_words = Recording(io.BytesIO(await file.read())), "word" in (granularities or ())
    heard = results_of(service, recording, prompt, word_times=with_words or response_format in _SUBTITLES)
    if stream:  # the first result is awaited here, so that a bad file gets its status
        return StreamingResponse(_events(await anext(heard), heard), media_type="text/event-stream")
    results = [result async for result in heard]
    if response_format in _SUBTITLES:
        subtitles = io.StringIO()
        _SUBTITLES[response_format](subtitles, results)
        return PlainTextResponse(subtitles.getvalue())
    if response_format == "text":
        return PlainTextResponse(_text(results) + "\n")
    transcript = {"text": _text(results), "usage": {"type": "duration", "seconds": math.ceil(recording.seconds)}}
    if response_format == "verbose_json":
        transcript |= _details(results, recording.seconds, with_words=with_words)
    return JSONResponse(transcript)
