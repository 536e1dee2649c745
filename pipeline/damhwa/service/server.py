"""Serving on loopback."""

import logging
import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from damhwa.runtime.errors import DamhwaError
from damhwa.service.bodies import MAX_MESSAGE_BYTES
from damhwa.service.guard import LocalOnly

log = logging.getLogger(__name__)


def bind(port: int) -> socket.socket:
    try:
        listening = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise DamhwaError(f"cannot use port {port}; choose another with --port ({error.strerror})") from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def run_server(listening: socket.socket, app: ASGIApp) -> None:
    port = listening.getsockname()[1]
    config = uvicorn.Config(
        LocalOnly(app, port),
        log_level="warning",
        lifespan="off",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
    )
    log.info("Open http://127.0.0.1:%d/ in a browser; Ctrl-C ends.", port)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listening])
