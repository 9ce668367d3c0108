"""Limits on how often something may be tried, counted in Redis or else in the database."""

import hashlib

import sqlalchemy as sa

from ..escalation.errors import TooFast
from ..escalation.schema import attempts
from ..escalation.store import Transaction

WINDOW_SECONDS = 60


def digest(secret: str) -> str:
    """What is stored in place of a token, and of an address or id that a limit counts."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def spend(tx: Transaction, subject: str, limit: int, what: str) -> None:
    """Count one try against the subject's allowance for this minute."""
    subject = digest(subject)
    if tx.redis and (used := tx.redis.count(subject, 1, WINDOW_SECONDS)) is not None:
        allowed = used <= limit
    else:
        allowed = _spend_in_database(tx, subject, limit)
    if not allowed:
        raise TooFast(f"Too many {what}. Wait a minute.")


def refund(tx: Transaction, subject: str) -> None:
    if not tx.redis or tx.redis.count(digest(subject), -1, WINDOW_SECONDS) is None:
        counted = attempts.update().where(attempts.c.subject == digest(subject))
        tx.run(counted.values(used=attempts.c.used - 1))


def _spend_in_database(tx: Transaction, subject: str, limit: int) -> bool:
    tx.add_if_new(attempts, subject=subject, since=tx.now, used=0)
    fresh = attempts.c.since <= tx.now - WINDOW_SECONDS
    counted = attempts.update().where(
        attempts.c.subject == subject, sa.or_(fresh, attempts.c.used < limit)
    )
    counted = counted.values(
        since=sa.case((fresh, tx.now), else_=attempts.c.since),
        used=sa.case((fresh, 1), else_=attempts.c.used + 1),
    )
    return bool(tx.run(counted).rowcount)


def forget_old(tx: Transaction) -> None:
    tx.run(attempts.delete().where(attempts.c.since <= tx.now - WINDOW_SECONDS))
