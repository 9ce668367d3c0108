"""The supervisors' routes."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from ..escalation import audit, casework
from ..escalation.errors import NotFound
from ..escalation.schema import canned
from ..escalation.store import Record
from . import accounts, erasure, reports, views
from .chats import checked_text
from .service import Desk
from .web import LARGEST_NUMBER, Json, Number, Supervisor, TheDesk

router = APIRouter(prefix="/api", tags=["supervisor"])

Role = Literal["agent", "supervisor"]


class NewAccount(BaseModel):
    name: str
    role: Role = "agent"
    teams: list[str] = []
    capacity: int = Field(accounts.DEFAULT_CAPACITY, ge=1, le=accounts.MAX_CAPACITY)


class AccountChange(BaseModel):
    role: Role | None = None
    teams: list[str] | None = None
    capacity: int | None = Field(None, ge=1, le=accounts.MAX_CAPACITY)


class CannedReply(BaseModel):
    title: str = Field(..., min_length=1, max_length=80)
    text: str


async def _log_query(
    q: Annotated[str, Query(max_length=200)] = "",
    kind: Literal["decision", "staff", ""] = "",
    chat_id: str = "",
) -> Any:
    return reports.log_query(q, kind, chat_id)


LogQuery = Annotated[Any, Depends(_log_query)]


@router.get("/conversations")
def list_conversations(me: Supervisor, desk: TheDesk, customer: str | None = None) -> Json:
    """Live conversations, riskiest first, or all of one customer's."""
    with desk.store.reading() as tx:
        return Json({"conversations": views.conversation_list(tx, customer), "now": tx.now})


@router.post("/conversations/{chat_id:path}/takeover")
def take_over(chat_id: str, me: Supervisor, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        return Json(views.escalation(tx, me, casework.take_over(tx, me, chat_id)))


@router.delete("/conversations/{chat_id:path}")
async def erase_chat(chat_id: str, me: Supervisor, desk: TheDesk) -> Json:
    count = await erasure.erase(desk.store, desk.rasa, me.name, customer=None, chat=chat_id)
    return Json({"chats": count})


@router.delete("/customers/{customer_id:path}")
async def erase_customer(customer_id: str, me: Supervisor, desk: TheDesk) -> Json:
    count = await erasure.erase(desk.store, desk.rasa, me.name, customer=customer_id, chat=None)
    return Json({"chats": count})


@router.get("/stats")
def read_statistics(
    me: Supervisor, desk: TheDesk, days: Annotated[int, Query(ge=1, le=366)] = 7
) -> Json:
    with desk.store.reading() as tx:
        return Json(reports.statistics_for(tx, days))


@router.get("/log")
def search_log(
    me: Supervisor,
    desk: TheDesk,
    query: LogQuery,
    before: Annotated[int | None, Query(ge=1, le=LARGEST_NUMBER**2)] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Json:
    with desk.store.reading() as tx:
        return Json({"entries": [vars(row) for row in reports.page(tx, query, before, limit)]})


@router.get("/exports/log.csv")
def export_log(me: Supervisor, desk: TheDesk, query: LogQuery) -> Response:
    headers = _download(desk, me, "log.csv")
    return StreamingResponse(reports.as_csv(desk.store, query), 200, headers, "text/csv")


@router.get("/exports/escalations.csv")
def export_escalations(me: Supervisor, desk: TheDesk) -> Response:
    headers, query = _download(desk, me, "escalations.csv"), reports.escalations_query()
    return StreamingResponse(reports.as_csv(desk.store, query), 200, headers, "text/csv")


@router.get("/exports/corrections.jsonl")
def export_corrections(me: Supervisor, desk: TheDesk) -> Response:
    """With personal data removed. Put it in data/emotion/ for the next `rasa train`."""
    with desk.store.reading() as tx:
        corrected = reports.corrections(tx)
    lines = reports.as_training_lines(corrected)
    return Response(lines, 200, _download(desk, me, "corrections.jsonl"), "application/jsonl")


@router.post("/staff")
def add_account(body: NewAccount, me: Supervisor, desk: TheDesk) -> Json:
    """Gives its generated password, once."""
    password = accounts.add(
        desk.store, me.name, body.name, body.role, teams=body.teams, capacity=body.capacity
    )
    return Json({"name": body.name, "password": password})


@router.patch("/staff/{name}")
def edit_account(name: str, body: AccountChange, me: Supervisor, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        accounts.edit(tx, me.name, name, body.role, body.teams, body.capacity)
    return Json()


@router.post("/staff/{name}/password")
def reset_password(name: str, me: Supervisor, desk: TheDesk) -> Json:
    password = accounts.set_password(desk.store, me.name, name, keep=me.token)
    return Json({"name": name, "password": password})


@router.delete("/staff/{name}")
def remove_account(name: str, me: Supervisor, desk: TheDesk) -> Json:
    accounts.remove(desk.store, me.name, name)
    return Json()


@router.post("/canned")
def add_canned_reply(body: CannedReply, me: Supervisor, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        reply = {"title": body.title, "text": checked_text(tx, body.text)}
        id = tx.add(canned, **reply)
        audit.staff_action(tx, me.name, "add canned reply", detail=str(id))
    return Json({"id": id, **reply})


@router.delete("/canned/{id}")
def remove_canned_reply(id: Number, me: Supervisor, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        if not tx.run(canned.delete().where(canned.c.id == id)).rowcount:
            raise NotFound("There is no such canned reply.")
        audit.staff_action(tx, me.name, "remove canned reply", detail=str(id))
    return Json()


def _download(desk: Desk, me: Record, name: str) -> dict[str, str]:
    """Log an export, and return its headers."""
    with desk.store.writing() as tx:
        audit.staff_action(tx, me.name, "export", detail=name)
    return {"Content-Disposition": f'attachment; filename="{name}"'}
