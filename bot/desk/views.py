"""What staff see of escalations, conversations and each other."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from ..emotion.reading import DEFAULT_LABELS
from ..escalation import queue, roster, transcript
from ..escalation.casework import SUPERVISOR
from ..escalation.decision import ACTIVE, QUEUED, WAITING
from ..escalation.errors import Forbidden
from ..escalation.schema import chats, escalations, messages
from ..escalation.store import Record, Transaction
from .chats import TYPING_SECONDS

View = dict[str, Any]

TRANSCRIPT_MESSAGES = 500
_LIVE_SECONDS = 1800
_PREVIEW_CHARACTERS = 160
_READ_WITHIN_SECONDS = 5
_OPEN = escalations.c.status.in_([QUEUED, WAITING, ACTIVE])


def fields(record: Record, names: str) -> View:
    return {name: getattr(record, name) for name in names.split()}


def message(record: Record) -> View:
    own = fields(record, "reading intent abusive acknowledgement delivery correction")
    # The reading has the tone too, but not until Rasa has made one.
    return transcript.public(record) | own | {"tone": (record.extras or {}).get("tone")}


def escalation_list(tx: Transaction, me: Record, status: str, limit: int, offset: int) -> View:
    query = sa.select(escalations)
    newest = query.order_by(escalations.c.id.desc())
    chosen = {
        "open": query.where(roster.UNCLAIMED).order_by(*queue.IN_ORDER),
        "closed": newest.where(escalations.c.closed_at.is_not(None)),
        "all": newest,
    }
    page = tx.all(chosen[status].limit(limit + 1).offset(offset))
    found = page[:limit]
    # However long the queue, the cases that agents hold are on its first page.
    if status == "open" and not offset:
        found += tx.all(query.where(escalations.c.status == ACTIVE))
        found.sort(key=lambda record: (record.priority, record.opened_at, record.id))
    return {"escalations": _escalations(tx, me, found), "more": len(page) > limit, "now": tx.now}


def escalation(tx: Transaction, me: Record, id: int) -> View:
    return _escalations(tx, me, [queue.get(tx, id)])[0]


def readable(tx: Transaction, me: Record, chat_id: str, lock: bool = False) -> Record:
    """A chat, if this person may read it. Agents read only customers who came to the queue."""
    chat = transcript.get(tx, chat_id, lock)
    same = chats.c.customer_id == chat.customer_id if chat.customer_id else chats.c.id == chat_id
    escalated = sa.select(escalations.c.id).join(chats).where(same).limit(1)
    if me.role != SUPERVISOR and not tx.one(escalated):
        raise Forbidden("Only a supervisor may read a conversation that was never escalated.")
    return chat


def conversation(tx: Transaction, me: Record, chat_id: str) -> View:
    chat = readable(tx, me, chat_id)
    mine = sa.select(escalations).where(escalations.c.chat_id == chat_id)
    latest = tx.all(mine.order_by(escalations.c.id.desc()).limit(1))
    rating = {"score": chat.rating, "comment": chat.rating_comment}
    return {
        **fields(chat, "id channel started_at form"),
        "state": queue.state(tx, chat, queue.current(tx, chat_id)),
        "customer": _customer(chat),
        "messages": [message(m) for m in transcript.latest(tx, chat_id, TRANSCRIPT_MESSAGES)],
        "slots": {k: v for k, v in (chat.slots or {}).items() if k != "requested_slot"},
        "typing": tx.now < chat.customer_typed_at + TYPING_SECONDS,
        "rating": rating if chat.rating else None,
        "escalation": _escalations(tx, me, latest)[0] if latest else None,
        "earlier": _earlier(tx, chat) if chat.customer_id else [],
        "now": tx.now,
    }


def conversation_list(tx: Transaction, customer_id: str | None) -> list[View]:
    """One customer's chats, newest first, or else the live ones, riskiest first."""
    if customer_id:
        query = _with_previews(chats.c.customer_id == customer_id, chats.c.started_at.desc())
    else:
        live = sa.and_(chats.c.spoken_at > tx.now - _LIVE_SECONDS, chats.c.turns > 0)
        query = _with_previews(live, chats.c.risk.desc(), chats.c.spoken_at.desc())
    found = tx.all(query.limit(100))
    theirs = escalations.c.chat_id.in_([chat.id for chat in found])
    open_ = {e.chat_id: e for e in tx.all(sa.select(escalations).where(theirs, _OPEN))}
    return [
        {
            **fields(chat, "id channel risk emotion turns"),
            **_preview(tx, chat),
            "state": queue.state(tx, chat, open_.get(chat.id)),
            "customer": _customer(chat),
            "agent": open_[chat.id].agent if chat.id in open_ else None,
            "updated_at": chat.spoken_at,
        }
        for chat in found
    ]


def colleague(member: Record) -> View:
    return fields(member, "name role presence capacity load teams recent_abuse")


def myself(tx: Transaction, name: str) -> View:
    config = tx.settings.escalation
    me = next(member for member in roster.everyone(tx) if member.name == name)
    read = sa.select(messages.c.reading).where(
        messages.c.sender == "customer", messages.c.emotion.is_not(None)
    )
    reading = tx.value(read.order_by(messages.c.at.desc()).limit(1))
    return colleague(me) | {
        "break_suggested": me.recent_abuse >= config.break_after,
        "labels": list(reading["scores"] if reading else DEFAULT_LABELS),
        "all_teams": list(config.teams),
    }


def _escalations(tx: Transaction, me: Record, records: Sequence[Record]) -> list[View]:
    members = roster.everyone(tx)
    theirs = _with_previews(chats.c.id.in_([record.chat_id for record in records]))
    chat_of = {chat.id: chat for chat in tx.all(theirs)}
    return [
        {
            **fields(record, "id chat_id reason reasons status priority team agent contact"),
            **fields(record, "evidence intent abusive alert unanswered warned needless outcome"),
            **fields(record, "opened_at claimed_at closed_at due_at"),
            **fields(chat, "channel emotion"),
            **_preview(tx, chat),
            "customer": _customer(chat),
            "overdue": bool(record.due_at and record.due_at < tx.now),
            "for_me": roster.suits(record, me.name, members),
        }
        for record in records
        if (chat := chat_of.get(record.chat_id))
    ]


def _earlier(tx: Transaction, chat: Record) -> list[View]:
    others = sa.and_(chats.c.customer_id == chat.customer_id, chats.c.id != chat.id)
    found = tx.all(
        _with_previews(others & (chats.c.turns > 0), chats.c.started_at.desc()).limit(20)
    )
    theirs = escalations.c.chat_id.in_([other.id for other in found])
    reasons = tx.all(sa.select(escalations.c.chat_id, escalations.c.reason).where(theirs))
    return [
        {
            **fields(other, "id started_at"),
            **_preview(tx, other),
            "reasons": [row.reason for row in reasons if row.chat_id == other.id],
        }
        for other in found
    ]


def _with_previews(condition: Any, *order: Any) -> Any:
    """Chats, each with its customer's last message."""
    last = sa.and_(messages.c.chat_id == chats.c.id, messages.c.seq == chats.c.last_customer_seq)
    preview = sa.func.substr(messages.c.text, 1, _PREVIEW_CHARACTERS).label("preview")
    names = "id channel customer_id customer_name started_at spoken_at ended_at risk emotion turns"
    columns = [*(chats.c[name] for name in names.split()), preview]
    columns += [messages.c.abusive, messages.c.todo]
    joined = chats.outerjoin(messages, last)
    return sa.select(*columns).select_from(joined).where(condition).order_by(*order)


def _preview(tx: Transaction, chat: Record) -> View:
    # Until Rasa has read a message, nobody knows whether to mask it as abuse.
    unread = chat.todo and tx.now < chat.spoken_at + _READ_WITHIN_SECONDS
    return {"preview": "" if unread else chat.preview or "", "preview_abusive": bool(chat.abusive)}


def _customer(chat: Record) -> View | None:
    return {"id": chat.customer_id, "name": chat.customer_name} if chat.customer_id else None
