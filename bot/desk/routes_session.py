"""A staff member's own session, and what every console shows."""

from typing import Literal

import sqlalchemy as sa
from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from ..escalation import roster
from ..escalation.errors import Forbidden, NotSignedIn
from ..escalation.schema import canned
from ..escalation.store import EVERYTHING
from . import accounts, live, views
from .service import Desk
from .web import COOKIE, Address, Json, Staff, TheDesk, Wait, csrf_token

router = APIRouter(prefix="/api", tags=["session"])


class SignIn(BaseModel):
    name: str
    password: str


class SessionChange(BaseModel):
    presence: Literal["online", "away", "offline"] | None = None
    capacity: int | None = Field(None, ge=1, le=accounts.MAX_CAPACITY)


class PasswordChange(BaseModel):
    current: str
    new: str


@router.post("/session")
def sign_in(body: SignIn, request: Request, desk: TheDesk, address: Address) -> Json:
    if not accounts.password_matches(desk.store, body.name, body.password, address):
        raise NotSignedIn("The name or the password is wrong.")
    with desk.store.writing() as tx:
        token = accounts.issue(tx, body.name, accounts.SESSION)
    accounts.set_presence(desk.store, body.name, roster.ONLINE)
    answer = _session(desk, body.name, token)
    answer.set_cookie(
        COOKIE,
        token,
        max_age=int(desk.settings.desk.session_hours * 3600),
        httponly=True,
        samesite="strict",
        secure=request.url.scheme == "https",
    )
    return answer


@router.get("/session")
def read_session(me: Staff, desk: TheDesk) -> Json:
    return _session(desk, me.name, me.token)


@router.patch("/session")
def change_session(body: SessionChange, me: Staff, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        accounts.edit(tx, me.name, me.name, capacity=body.capacity)
    if body.presence:
        accounts.set_presence(desk.store, me.name, body.presence)
    return _session(desk, me.name, me.token)


@router.delete("/session")
def sign_out(me: Staff, desk: TheDesk) -> Json:
    """Ends this session or API token, and returns my cases to the queue."""
    with desk.store.writing() as tx:
        accounts.revoke(tx, me.token)
    accounts.set_presence(desk.store, me.name, roster.OFFLINE)
    answer = Json()
    answer.delete_cookie(COOKIE)
    return answer


@router.post("/session/password")
def change_password(body: PasswordChange, me: Staff, desk: TheDesk, address: Address) -> Json:
    if not accounts.password_matches(desk.store, me.name, body.current, address):
        raise Forbidden("The current password is wrong.")
    accounts.set_password(desk.store, me.name, me.name, body.new, keep=me.token)
    return Json()


@router.get("/changes")
async def wait_for_change(me: Staff, desk: TheDesk, version: str = "", wait: Wait = 0) -> Json:
    """Gives a new `version` once anything that staff can see has changed, or `wait` is over."""
    if version and wait:
        # This poll is also the heartbeat.
        longest = desk.settings.escalation.agent_timeout_seconds / 3
        await desk.watcher.wait(EVERYTHING, version, min(wait, longest))
    current = await desk.store.read(live.revisions, [EVERYTHING])
    return Json({"version": current[EVERYTHING]})


@router.get("/staff")
def list_staff(me: Staff, desk: TheDesk) -> Json:
    with desk.store.reading() as tx:
        return Json({"staff": [views.colleague(member) for member in roster.everyone(tx)]})


@router.get("/canned")
def list_canned_replies(me: Staff, desk: TheDesk) -> Json:
    with desk.store.reading() as tx:
        replies = tx.all(sa.select(canned).order_by(canned.c.title))
    return Json({"replies": [vars(reply) for reply in replies]})


def _session(desk: Desk, name: str, token: str) -> Json:
    with desk.store.reading() as tx:
        return Json(views.myself(tx, name) | {"csrf": csrf_token(desk, token)})
