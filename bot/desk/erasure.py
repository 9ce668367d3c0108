"""Removing chats from everywhere that Attune or Rasa keeps them."""

import asyncio
from typing import Any

import sqlalchemy as sa

from ..escalation import audit
from ..escalation.errors import Conflict, NotFound
from ..escalation.schema import chats, escalations
from ..escalation.store import Store, Transaction
from .rasa_link import RasaFault, RasaLink

_BATCH = 200


async def erase(
    store: Store, rasa: RasaLink, actor: str | None, *, customer: str | None, chat: str | None
) -> int:
    """Erase all of a customer's chats, or one chat. Returns how many there were."""
    kind = "customer" if customer else "chat"
    chosen = chats.c.customer_id == customer if customer else chats.c.id == chat
    if not (count := await _erase_where(store, rasa, chosen)):
        raise NotFound(f"There is no such {kind}. Nothing was erased.")
    # The log outlives the customer, so it does not name them.
    await store.write(audit.staff_action, actor, "erase", detail=f"a {kind}; chats: {count}")
    return count


async def erase_expired(store: Store, rasa: RasaLink) -> None:
    if (days := store.settings.escalation.retention_days) is None:
        return
    open_ = sa.exists().where(
        escalations.c.chat_id == chats.c.id, escalations.c.closed_at.is_(None)
    )
    expired = sa.and_(chats.c.changed_at < store.clock() - days * 86400, ~open_)
    if count := await _erase_where(store, rasa, expired):
        await store.write(audit.staff_action, None, "retention", detail=f"chats: {count}")


async def _erase_where(store: Store, rasa: RasaLink, condition: Any) -> int:
    query = sa.select(chats.c.id, chats.c.tracker_elsewhere).where(condition).limit(_BATCH)
    count = 0
    while batch := await store.read(Transaction.all, query):
        # Rasa's copy goes first: ours is the only record that it exists.
        for chat in batch:
            if chat.tracker_elsewhere:
                try:
                    await rasa.forget(chat.id)
                except RasaFault as fault:
                    raise Conflict(f"The bot's tracker store was not cleared. {fault}") from None
        doomed = chats.delete().where(chats.c.id.in_([chat.id for chat in batch]))
        await store.write(Transaction.run, doomed)
        count += len(batch)
    if count:
        await asyncio.to_thread(store.scrub)
    return count
