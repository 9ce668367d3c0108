"""Webhook calls, stored in the transaction that causes them and sent until they arrive."""

import asyncio
import hashlib
import hmac
import json
import logging
import uuid

import httpx
import sqlalchemy as sa

from . import audit
from .schema import outbox
from .store import Record, Store, Transaction

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10
# With pauses that double up to an hour, this is about a day.
MAX_ATTEMPTS = 35
_BATCH = 20
_FIELDS = ("id", "chat_id", "reason", "status", "priority", "team", "agent", "contact", "opened_at")


def announce(tx: Transaction, event: str, chat: Record, escalation: Record) -> None:
    if tx.settings.escalation.webhook_url:
        id = uuid.uuid4().hex
        subject = {name: getattr(escalation, name) for name in _FIELDS}
        subject |= {"channel": chat.channel, "customer_id": chat.customer_id}
        body = {"id": id, "event": f"escalation.{event}", "at": tx.now, "escalation": subject}
        tx.add(outbox, id=id, chat_id=chat.id, body=body, next_at=tx.now)


def signature(secret: str, timestamp: int, body: bytes) -> str:
    digest = hmac.new(secret.encode(), f"{timestamp}.".encode() + body, hashlib.sha256)
    return f"t={timestamp},v1={digest.hexdigest()}"


async def deliver(store: Store, client: httpx.AsyncClient) -> None:
    """Try each call that is due, once."""
    url, secret = store.settings.escalation.webhook_url, store.settings.escalation.webhook_secret
    if not (url and secret):
        return

    async def attempt(call: Record) -> None:
        body = json.dumps(call.body).encode()
        headers = {
            "Content-Type": "application/json",
            "Attune-Signature": signature(secret, int(store.clock()), body),
        }
        try:
            post = client.post(url, content=body, headers=headers, timeout=TIMEOUT_SECONDS)
            status = (await asyncio.wait_for(post, TIMEOUT_SECONDS)).status_code
            fault = None if 200 <= status < 300 else f"status {status}"
        except (httpx.HTTPError, asyncio.TimeoutError) as error:
            fault = type(error).__name__
        if fault:
            logger.warning("Webhook call %s of %s failed: %s", call.attempts, MAX_ATTEMPTS, fault)
        await store.write(_settle, call, arrived=fault is None)

    await asyncio.gather(*map(attempt, await store.write(_lease)))


def _lease(tx: Transaction) -> list[Record]:
    """Take the calls that are due, out of other processes' sight for as long as one may take."""
    due = sa.select(outbox).where(outbox.c.next_at <= tx.now).order_by(outbox.c.next_at)
    calls = tx.all(due.limit(_BATCH).with_for_update(skip_locked=True))
    for call in calls:
        tx.change(outbox, call, attempts=call.attempts + 1, next_at=tx.now + 2 * TIMEOUT_SECONDS)
    return calls


def _settle(tx: Transaction, call: Record, arrived: bool) -> None:
    if not arrived and call.attempts < MAX_ATTEMPTS:
        tx.change(outbox, call, next_at=tx.now + min(2**call.attempts, 3600))
    # The row has gone if its chat was erased meanwhile.
    elif tx.run(outbox.delete().where(outbox.c.id == call.id)).rowcount and not arrived:
        audit.staff_action(tx, None, "webhook dropped", call.chat_id, call.body["event"])
