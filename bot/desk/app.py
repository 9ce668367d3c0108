"""The desk's web application: `uvicorn --factory rasa_attune.desk.app:create_app`."""

import logging
import signal
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from types import FrameType

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from ..errors import AttuneError
from ..escalation import errors
from ..escalation.store import DATABASE_FAULTS, Store
from ..settings import load_settings
from ..voice.errors import NoteTooLarge
from . import (
    routes_cases,
    routes_conversations,
    routes_customer,
    routes_health,
    routes_session,
    routes_supervisor,
)
from .guard import Guard
from .limits import WINDOW_SECONDS
from .rasa_link import RasaFault
from .service import Desk
from .web import Json

logger = logging.getLogger(__name__)

STATIC = Path(__file__).with_name("static")
_STATUSES = {
    errors.NotSignedIn: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.TooLarge: 413,
    NoteTooLarge: 413,
    errors.Invalid: 422,
    errors.TooFast: 429,
    errors.Busy: 503,
    RasaFault: 503,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": str(WINDOW_SECONDS)}}

pages = APIRouter(include_in_schema=False)


def create_app(store: Store | None = None) -> FastAPI:
    desk = Desk(store or Store(load_settings()))
    app = FastAPI(
        title="Attune desk",
        version=version("rasa-attune"),
        lifespan=lambda _: _lifespan(desk),
        # FastAPI's own viewers load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
    )
    app.state.desk = desk
    app.add_middleware(Guard, settings=desk.settings.desk)
    app.exception_handler(AttuneError)(_refused)
    app.exception_handler(RequestValidationError)(_malformed)
    for fault in DATABASE_FAULTS:
        app.exception_handler(fault)(_database_down)
    areas = (routes_customer, routes_session, routes_cases, routes_conversations, routes_supervisor)
    for area in areas:
        app.include_router(area.router)
    app.include_router(pages)
    app.include_router(routes_health.router)
    # An editable install links each file.
    app.mount("/static", StaticFiles(directory=STATIC, follow_symlink=True))
    return app


@asynccontextmanager
async def _lifespan(desk: Desk) -> AsyncIterator[None]:
    # Uvicorn waits for every request before it says that it is stopping, long polls included.
    for number in (signal.SIGINT, signal.SIGTERM):
        if threading.current_thread() is threading.main_thread():
            _also_on(number, desk.watcher.close)
    async with desk.running():
        yield


def _also_on(number: int, action: Callable[[], None]) -> None:
    if callable(handler := signal.getsignal(number)):

        def both(number: int, frame: FrameType | None) -> None:
            action()
            handler(number, frame)

        signal.signal(number, both)


@pages.get("/")
async def chat_page() -> FileResponse:
    return FileResponse(STATIC / "chat.html")


@pages.get("/console")
async def console_page() -> FileResponse:
    return FileResponse(STATIC / "console.html")


@pages.get("/widget.js")
async def widget() -> FileResponse:
    return FileResponse(STATIC / "widget.js")


async def _refused(_: Request, error: AttuneError) -> Json:
    status = _STATUSES.get(type(error), 409)
    return Json({"detail": str(error)}, status, headers=_HEADERS.get(status))


async def _malformed(_: Request, error: RequestValidationError) -> Json:
    """Name the field. FastAPI's own answer would echo the input, password and all."""
    first = error.errors()[0]
    place = ".".join(part for part in first["loc"] if isinstance(part, str))
    return Json({"detail": f"{place}: {first['msg']}."}, 422)


async def _database_down(_: Request, error: Exception) -> Json:
    logger.error("The database is not answering: %s", getattr(error, "orig", error))
    return Json({"detail": "The desk cannot reach its database. Try again in a moment."}, 503)
