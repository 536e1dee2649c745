"""The routes and pages, put together."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.staticfiles import StaticFiles

from damhwa.runtime.resources import SAMPLES
from damhwa.service import conversations, openai_api, recordings, stream
from damhwa.service.errors import Failure, answer_errors
from damhwa.service.state import Service

_CONSOLE = Path(__file__).with_name("page")
_ROUTERS = (
    conversations.texts,
    conversations.lists,
    conversations.recordings,
    stream.router,
    recordings.router,
    openai_api.router,
)


def create_app(service: Service, more_routers: Sequence[APIRouter] = (), page: Path = _CONSOLE) -> FastAPI:
    """`page` is shown at the root, and may use the console's scripts."""
    app = FastAPI(
        title="Damhwa",
        version=version("damhwa"),
        docs_url=None,  # the interactive docs would load scripts from the web
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        responses={"4XX": {"model": Failure}, "5XX": {"model": Failure}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    answer_errors(app)
    for router in (*_ROUTERS, *more_routers):
        app.include_router(router)
    app.mount("/samples", StaticFiles(directory=SAMPLES))
    app.mount("/console", StaticFiles(directory=_CONSOLE, html=True))
    app.mount("/", StaticFiles(directory=page, html=True))
    return app
