"""Who is online, how much each has on, and who should take a case."""

from collections.abc import Sequence

import sqlalchemy as sa

from .decision import ACTIVE, QUEUED, WAITING, Availability
from .errors import NotFound
from .hours import closed_until
from .schema import escalations, staff
from .store import Record, Transaction

ONLINE, AWAY, OFFLINE = "online", "away", "offline"
UNCLAIMED = escalations.c.status.in_([QUEUED, WAITING])
_SHIFT_SECONDS = 8 * 3600

_ANYONE_ONLINE = (
    sa.select(staff.c.name)
    .where(staff.c.presence == ONLINE, staff.c.seen_at > sa.bindparam("since"))
    .limit(1)
)
_QUEUE_LENGTHS = (
    sa.select(escalations.c.priority, sa.func.count())
    .where(UNCLAIMED)
    .group_by(escalations.c.priority)
)


def heard_since(tx: Transaction) -> float:
    """Staff last heard from before this time have vanished."""
    return tx.now - tx.settings.escalation.agent_timeout_seconds


def availability(tx: Transaction) -> Availability:
    closed = closed_until(tx.settings.escalation.hours, tx.now)
    staffed = not closed and tx.value(_ANYONE_ONLINE, since=heard_since(tx)) is not None
    # With nobody in, no place is told, and the queue is at its longest.
    return Availability(staffed, closed, dict(tx.run(_QUEUE_LENGTHS).all()) if staffed else {})


def lock(tx: Transaction, name: str) -> Record:
    # A weaker lock than FOR UPDATE, so that signing in need not wait for a claim.
    query = sa.select(staff).where(staff.c.name == name).with_for_update(key_share=True)
    if (member := tx.one(query)) is None:
        raise NotFound(f"There is no account named {name!r}.")
    return member


def cases_of(tx: Transaction, name: str) -> list[int]:
    mine = sa.and_(escalations.c.status == ACTIVE, escalations.c.agent == name)
    return tx.column(sa.select(escalations.c.id).where(mine))


def everyone(tx: Transaction) -> list[Record]:
    """All staff, each with their `load` and their `recent_abuse` since their last break."""

    def count(*conditions: object) -> dict[str, int]:
        joined = escalations.join(staff, staff.c.name == escalations.c.agent)
        query = sa.select(staff.c.name, sa.func.count()).select_from(joined).where(*conditions)
        return dict(tx.run(query.group_by(staff.c.name)).all())

    loads = count(escalations.c.status == ACTIVE)
    abuse = count(
        escalations.c.abusive,
        escalations.c.assigned_at > tx.now - _SHIFT_SECONDS,
        escalations.c.assigned_at > staff.c.rested_at,
    )
    members = tx.all(sa.select(staff).order_by(staff.c.name))
    for member in members:
        member.load, member.recent_abuse = loads.get(member.name, 0), abuse.get(member.name, 0)
        if member.seen_at <= heard_since(tx):
            member.presence = OFFLINE
    return members


def suits(escalation: Record, name: str, members: Sequence[Record]) -> bool:
    """Whether to offer a case to this person rather than to a colleague who is free."""
    if escalation.status not in (QUEUED, WAITING):
        return False
    free = [m for m in members if m.name == name or (m.presence == ONLINE and m.load < m.capacity)]
    # A case whose team is away goes to anyone, rather than to nobody.
    fitting = [member for member in free if escalation.team in member.teams] or free
    # Someone's safety does not wait for a better-rested agent.
    if escalation.abusive and escalation.priority > 0:
        least = min((member.recent_abuse for member in fitting), default=0)
        fitting = [member for member in fitting if member.recent_abuse == least]
    return any(member.name == name for member in fitting)
