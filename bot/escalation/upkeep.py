"""What the passing of time does to the queue. Any number of processes may run this at once."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from . import audit, outbox, queue, roster, transcript
from .decision import ACTIVE, ENDED, QUEUED, WAITING
from .schema import escalations, staff
from .store import Record, Store, Transaction

# A customer silent for longer has gone, and needs no word each time that staff come and go.
_PRESENT_SECONDS = 1800
# Signing in must not wait on a long queue. The desk's next round takes the rest.
_CASES_A_ROUND = 200


def follow_availability(store: Store) -> None:
    """Move unclaimed cases between `queued` and `waiting` as staff come and go."""
    with store.reading() as tx:
        status = roster.availability(tx).status
    stale = escalations.c.status == (QUEUED if status == WAITING else WAITING)
    news = store.settings.escalation.notices.staff_online if status == WAITING else ""
    for tx, chat, escalation in _each(store, stale):
        queue.update(tx, chat, escalation, status=status)
        present = tx.now < chat.spoken_at + _PRESENT_SECONDS
        if present and queue.state(tx, chat, escalation) != ENDED:
            queue.tell_outlook(tx, chat, escalation, news)


def release_abandoned(store: Store, name: str | None = None) -> None:
    """Return to the queue the cases of `name`, or else of every agent who has vanished."""
    if name:
        abandoned = escalations.c.agent == name
    else:
        since = store.clock() - store.settings.escalation.agent_timeout_seconds
        heard = sa.select(staff.c.name).where(staff.c.seen_at > since)
        abandoned = escalations.c.agent.not_in(heard)
    for tx, chat, escalation in _each(store, escalations.c.status == ACTIVE, abandoned):
        audit.staff_action(tx, None, "requeue", chat.id, f"{escalation.agent} is gone")
        queue.release(tx, chat, escalation)


def report_overdue(store: Store) -> None:
    overdue = (
        escalations.c.status.in_([QUEUED, WAITING, ACTIVE]),
        escalations.c.due_at < store.clock(),
        ~escalations.c.overdue_reported,
    )
    for tx, chat, escalation in _each(store, *overdue):
        queue.update(tx, chat, escalation, overdue_reported=True)
        outbox.announce(tx, "overdue", chat, escalation)


def _each(store: Store, *conditions: Any) -> Iterator[tuple[Transaction, Record, Record]]:
    """Each escalation that still meets the conditions once its chat is locked."""
    matching = sa.select(escalations).where(*conditions)
    with store.reading() as tx:
        candidates = tx.all(matching.order_by(*queue.IN_ORDER).limit(_CASES_A_ROUND))
    for candidate in candidates:
        with store.writing() as tx:
            chat = transcript.find(tx, candidate.chat_id, lock=True)
            if chat and (escalation := tx.one(matching.where(escalations.c.id == candidate.id))):
                yield tx, chat, escalation
