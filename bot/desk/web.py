"""What every route shares: who is calling, and how an answer is written."""

import hashlib
import hmac
import json
from typing import Annotated, Any

from fastapi import Depends, Path, Query, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from ..escalation.casework import SUPERVISOR
from ..escalation.errors import Forbidden, NotSignedIn
from ..escalation.store import Record
from . import accounts
from .service import Desk

COOKIE = "attune_session"
LARGEST_NUMBER = 2**31 - 1

Number = Annotated[int, Path(ge=1, le=LARGEST_NUMBER)]
Wait = Annotated[float, Query(ge=0, le=30, description="Seconds to wait for a change.")]


class Json(Response):
    """Returned directly, it spares FastAPI's slow walk over plain data."""

    media_type = "application/json"

    def __init__(self, content: Any = None, status_code: int = 200, **options: Any) -> None:
        super().__init__(json.dumps({} if content is None else content), status_code, **options)


class Mp3(Response):
    media_type = "audio/mpeg"


async def _desk(request: Request) -> Desk:
    return request.app.state.desk


async def _address(request: Request) -> str:
    return request.client.host if request.client else ""


TheDesk = Annotated[Desk, Depends(_desk)]
Address = Annotated[str, Depends(_address)]
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def csrf_token(desk: Desk, session: str) -> str:
    key = desk.settings.key("csrf").encode()
    return hmac.new(key, session.encode(), hashlib.sha256).hexdigest()


async def _chat_token(bearer: _Bearer) -> str:
    if bearer is None:
        raise NotSignedIn("Send the chat's token as `Authorization: Bearer TOKEN`.")
    return bearer.credentials


def _staff(request: Request, desk: TheDesk, bearer: _Bearer) -> Record:
    token = bearer.credentials if bearer else request.cookies.get(COOKIE, "")
    me = accounts.identify(desk.store, token)
    me.token = token
    if bearer is None and request.method != "GET":
        given = request.headers.get("X-CSRF-Token", "")
        if not hmac.compare_digest(given.encode(), csrf_token(desk, token).encode()):
            raise Forbidden("The X-CSRF-Token header is missing or wrong. Reload the page.")
    return me


ChatToken = Annotated[str, Depends(_chat_token)]
Staff = Annotated[Record, Depends(_staff)]


def _supervisor(me: Staff) -> Record:
    if me.role != SUPERVISOR:
        raise Forbidden("Only a supervisor may do this.")
    return me


Supervisor = Annotated[Record, Depends(_supervisor)]


def may_scrape(request: Request, desk: TheDesk, bearer: _Bearer) -> None:
    """Prometheus has a token that opens nothing else. A supervisor may look too."""
    token = desk.settings.desk.metrics_token
    if not (token and bearer and hmac.compare_digest(bearer.credentials.encode(), token.encode())):
        _supervisor(_staff(request, desk, bearer))
