"""Requests' bodies: refused as soon as they are too large, and never written to disk."""

from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import FormData, MutableHeaders
from starlette.formparsers import MultiPartException, MultiPartParser

MAX_UPLOAD_BYTES, MAX_TEXT_BYTES, MAX_MESSAGE_BYTES = 25 * 2**20, 16 * 2**10, 2**20
RECORDING = {
    "requestBody": {
        "required": True,
        "description": "An audio or video file, as it is.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
"""Describes a route that reads its body itself."""


class _InMemoryParser(MultiPartParser):
    spool_max_size = MAX_UPLOAD_BYTES


class _LimitedRequest(Request):
    most_bytes = 0

    async def stream(self) -> AsyncGenerator[bytes, None]:
        refusal = HTTPException(413, f"larger than the limit of {self.most_bytes // 1024:,} KiB")
        if int(self.headers.get("content-length", 0)) > self.most_bytes:
            raise refusal
        received = 0
        async for chunk in super().stream():
            received += len(chunk)
            if received > self.most_bytes:
                raise refusal
            yield chunk

    async def json(self) -> Any:
        try:
            return await super().json()
        except (ValueError, RecursionError) as error:
            raise HTTPException(422, f"the body should be JSON in UTF-8 ({error})") from None

    async def form(self, **_: Any) -> FormData:  # type: ignore[override]
        if not self.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            raise HTTPException(400, "the body should be multipart/form-data, with the recording as `file`")
        try:
            return await _InMemoryParser(self.headers, self.stream()).parse()
        except MultiPartException as error:
            raise HTTPException(400, error.message) from None


def router_for(most_bytes: int, *, is_json: bool = False) -> APIRouter:
    """JSON is read whatever its content type, as curl and fetch send others by default."""

    class LimitedRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def handle_limited(request: Request) -> Response:
                if is_json:
                    MutableHeaders(scope=request.scope)["content-type"] = "application/json"
                limited = _LimitedRequest(request.scope, request.receive)
                limited.most_bytes = most_bytes
                return await handle(limited)

            return handle_limited

    return APIRouter(route_class=LimitedRoute)
