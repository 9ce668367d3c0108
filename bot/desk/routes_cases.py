"""The agents' routes for the queue and the cases in it."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ..escalation import casework, roster
from ..escalation.errors import Conflict
from ..escalation.store import Record
from . import answers, views
from .chats import checked_text
from .service import Desk
from .web import LARGEST_NUMBER, Json, Number, Staff, TheDesk

router = APIRouter(prefix="/api/escalations", tags=["escalations"])


class StaffMessage(BaseModel):
    text: str
    id: str | None = Field(None, max_length=100, description="Repeating it changes nothing.")


class Transfer(BaseModel):
    agent: str | None = None
    team: str | None = None
    note: str | None = None


class Resolution(BaseModel):
    outcome: Literal["handed_back", "solved"] = "handed_back"
    needless: bool = False


class Needless(BaseModel):
    needless: bool = True


@router.get("", response_model=answers.Escalations)
def list_escalations(
    me: Staff,
    desk: TheDesk,
    status: Literal["open", "closed", "all"] = "open",
    limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
    offset: Annotated[int, Query(ge=0, le=LARGEST_NUMBER)] = 0,
) -> Json:
    """Open ones by priority and then wait; otherwise newest first."""
    with desk.store.reading() as tx:
        return Json(views.escalation_list(tx, me, status, limit, offset))


@router.post("/next")
def claim_next(me: Staff, desk: TheDesk) -> Json:
    """Claims the first case that suits me."""
    while True:
        with desk.store.reading() as tx:
            id = casework.best_for(tx, me)
        try:
            return _act(desk, casework.claim, me, id)
        # Either a colleague was quicker, and the next case will do, or I am at capacity.
        except Conflict:
            with desk.store.writing() as tx:
                casework.check_capacity(tx, roster.lock(tx, me.name))


@router.post("/{id}/claim", response_model=answers.Escalation)
def claim(id: Number, me: Staff, desk: TheDesk) -> Json:
    """409 for a claim that lost."""
    return _act(desk, casework.claim, me, id)


@router.post("/{id}/messages", response_model=answers.Message)
def reply(id: Number, body: StaffMessage, me: Staff, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        return Json(views.message(casework.reply(tx, me, id, checked_text(tx, body.text), body.id)))


@router.post("/{id}/typing")
def show_typing(id: Number, me: Staff, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        casework.show_typing(tx, me, id)
    return Json()


@router.post("/{id}/transfer")
def transfer(id: Number, me: Staff, desk: TheDesk, body: Transfer | None = None) -> Json:
    """To an agent, to a team's queue, or with neither back to the queue."""
    body = body or Transfer()
    with desk.store.writing() as tx:
        note = checked_text(tx, body.note) if body.note and body.note.strip() else None
        casework.transfer(tx, me, id, body.agent, body.team, note)
        return Json(views.escalation(tx, me, id))


@router.post("/{id}/resolve", response_model=answers.Escalation)
def resolve(id: Number, me: Staff, desk: TheDesk, body: Resolution | None = None) -> Json:
    """Returns the chat to the bot."""
    body = body or Resolution()
    with desk.store.writing() as tx:
        casework.resolve(tx, me, id, body.outcome)
        if body.needless:
            casework.mark_needless(tx, me, id, True)
        return Json(views.escalation(tx, me, id))


@router.post("/{id}/warn")
def warn(id: Number, me: Staff, desk: TheDesk) -> Json:
    return _act(desk, casework.warn, me, id)


@router.post("/{id}/end")
def end_chat(id: Number, me: Staff, desk: TheDesk) -> Json:
    return _act(desk, casework.end, me, id)


@router.post("/{id}/needless")
def mark_needless(id: Number, me: Staff, desk: TheDesk, body: Needless | None = None) -> Json:
    return _act(desk, casework.mark_needless, me, id, (body or Needless()).needless)


def _act(desk: Desk, action: Callable[..., None], me: Record, id: int, *details: Any) -> Json:
    with desk.store.writing() as tx:
        action(tx, me, id, *details)
        return Json(views.escalation(tx, me, id))
