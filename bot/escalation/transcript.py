"""Chats and their messages, numbered in one order that every reader sees."""

import uuid
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from .cards import mask_cards
from .errors import NotFound
from .schema import chats, messages
from .store import Record, Transaction

DESK = "desk"
ANSWER, LISTEN, PUSH = "answer", "listen", "push"
PENDING, DELIVERED, FAILED = "pending", "delivered", "failed"

# Statements on the path of every turn are built once.
_CHAT = sa.select(chats).where(chats.c.id == sa.bindparam("chat"))
_LOCKED_CHAT = _CHAT.with_for_update()
OF_CHAT = sa.select(messages).where(messages.c.chat_id == sa.bindparam("chat"))
_BY_ID = OF_CHAT.where(
    messages.c.sender == sa.bindparam("sender"), messages.c.id == sa.bindparam("id")
)
_TO_DO = OF_CHAT.where(messages.c.todo.is_not(None)).order_by(messages.c.seq).limit(1)
_UNDELIVERED = OF_CHAT.where(messages.c.delivery == PENDING).order_by(messages.c.seq)


def start(tx: Transaction, chat_id: str, channel: str, **values: Any) -> None:
    times = {"started_at": tx.now, "spoken_at": tx.now, "changed_at": tx.now}
    tx.add_if_new(chats, id=chat_id, channel=channel, **times, **values)


def find(tx: Transaction, chat_id: str, lock: bool = False) -> Record | None:
    return tx.one(_LOCKED_CHAT if lock else _CHAT, chat=chat_id)


def get(tx: Transaction, chat_id: str, lock: bool = False) -> Record:
    """A chat. Lock it before changing it, its messages or its escalations."""
    if (chat := find(tx, chat_id, lock)) is None:
        raise NotFound("There is no such conversation.")
    return chat


def touch(tx: Transaction, chat: Record, **values: Any) -> None:
    """Change a locked chat, and wake whoever is watching it."""
    tx.change(chats, chat, revision=chat.revision + 1, changed_at=tx.now, **values)
    tx.changed.add(chat.id)


def masked(tx: Transaction, text: str) -> str:
    return mask_cards(text) if tx.settings.escalation.mask_cards else text


def append(
    tx: Transaction, chat: Record, sender: str, text: str, id: str | None = None, **values: Any
) -> int:
    """Add a message to a locked chat, and return its number."""
    seq = chat.last_seq + 1
    spoken = {"spoken_at": tx.now, "last_customer_seq": seq} if sender == "customer" else {}
    touch(tx, chat, last_seq=seq, **spoken)
    tx.add(
        messages,
        chat_id=chat.id,
        seq=seq,
        id=id or uuid.uuid4().hex,
        sender=sender,
        text=masked(tx, text),
        at=tx.now,
        **values,
    )
    return seq


def send(tx: Transaction, chat: Record, sender: str, text: str, **values: Any) -> int:
    """Add a message that no turn of Rasa's carries, so that it has yet to reach the customer."""
    if chat.channel != DESK:
        values |= {"delivery": PENDING, "todo": PUSH}
    elif sender == "agent":
        values |= {"delivery": PENDING}
    return append(tx, chat, sender, text, **values)


def by_id(tx: Transaction, chat_id: str, sender: str, id: str) -> Record | None:
    return tx.one(_BY_ID, chat=chat_id, sender=sender, id=id)


def at(tx: Transaction, chat_id: str, seq: int) -> Record:
    if (message := tx.one(OF_CHAT.where(messages.c.seq == seq), chat=chat_id)) is None:
        raise NotFound("There is no such message.")
    return message


def latest(tx: Transaction, chat_id: str, count: int) -> list[Record]:
    return tx.all(OF_CHAT.order_by(messages.c.seq.desc()).limit(count), chat=chat_id)[::-1]


def replies(tx: Transaction, chat_id: str, seq: int) -> list[Record]:
    query = OF_CHAT.where(messages.c.seq > seq, messages.c.reply_to == seq)
    return tx.all(query.order_by(messages.c.seq), chat=chat_id)


def next_to_do(tx: Transaction, chat_id: str) -> Record | None:
    """The oldest message that Rasa has yet to answer, listen to or push."""
    return tx.one(_TO_DO, chat=chat_id)


def leave_unanswered(tx: Transaction, chat: Record) -> None:
    """Have Rasa only read the messages that await it, so that the bot answers no backlog."""
    tx.run(
        messages.update().where(messages.c.chat_id == chat.id, messages.c.todo == ANSWER),
        todo=LISTEN,
    )


def undelivered(tx: Transaction, chat_id: str) -> list[Record]:
    return tx.all(_UNDELIVERED, chat=chat_id)


def mark_delivery(tx: Transaction, chat_id: str, seqs: Sequence[int], delivery: str) -> None:
    if seqs and (chat := find(tx, chat_id, lock=True)):
        chosen = messages.update().where(
            messages.c.chat_id == chat_id, messages.c.seq.in_(seqs), messages.c.delivery == PENDING
        )
        tx.run(chosen, delivery=delivery, todo=None)
        touch(tx, chat)


def public(message: Record) -> dict[str, Any]:
    """A message as its customer may see it."""
    extras = message.extras or {}
    return {
        **{
            name: getattr(message, name) for name in ("seq", "id", "sender", "text", "at", "author")
        },
        "buttons": extras.get("buttons", []),
        "image": extras.get("image"),
        "custom": extras.get("custom"),
        "voice": extras.get("voice"),
    }
