"""Staff accounts: passwords, sessions and API tokens."""

import re
import secrets
import threading
from functools import cache

import sqlalchemy as sa
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from ..escalation import audit, casework, roster, upkeep
from ..escalation.casework import SUPERVISOR
from ..escalation.errors import Conflict, Invalid, NotSignedIn
from ..escalation.schema import staff, tokens
from ..escalation.store import Record, Store, Transaction
from ..settings import Settings
from . import limits
from .limits import digest

SESSION, API = "session", "api"
DEFAULT_CAPACITY, MAX_CAPACITY = 3, 20
MIN_PASSWORD, MAX_PASSWORD = 12, 256
_NAME = re.compile(r"\w(?:[\w.@+' -]{0,62}\w)?")
# An office shares one address.
_NAMES_FOR_AN_ADDRESS = 5
_hasher = PasswordHasher()
# Each check takes 64 MB and a core, and anyone may ask for one.
_checking = threading.Semaphore(2)


def first_supervisor(settings: Settings) -> tuple[str, str] | None:
    """The name and password of a new supervisor, if there is no staff yet."""
    store = Store(settings)
    with store.reading() as tx:
        if tx.one(sa.select(staff.c.name).limit(1)):
            return None
    try:
        return "supervisor", add(store, None, "supervisor", SUPERVISOR)
    except Conflict:
        return None


def add(
    store: Store,
    actor: str | None,
    name: str,
    role: str,
    password: str | None = None,
    teams: list[str] | None = None,
    capacity: int = DEFAULT_CAPACITY,
) -> str:
    """Make an account, and return its password: a generated one unless one is given."""
    if not _NAME.fullmatch(name):
        raise Invalid("A name has 1 to 64 letters, digits, spaces or . @ + ' - between them.")
    password, hashed = _new_password(password)
    with store.writing() as tx:
        casework.check_teams(tx, teams or [])
        values = {"role": role, "password_hash": hashed, "teams": teams or [], "capacity": capacity}
        if not tx.add_if_new(staff, name=name, **values):
            raise Conflict(f"There is already an account named {name!r}.")
        audit.staff_action(tx, actor, "add account", detail=f"{name}, {role}")
    return password


def edit(
    tx: Transaction,
    actor: str,
    name: str,
    role: str | None = None,
    teams: list[str] | None = None,
    capacity: int | None = None,
) -> None:
    if role and role != SUPERVISOR:
        _keep_a_supervisor(tx, name)
    member = roster.lock(tx, name)
    casework.check_teams(tx, teams or [])
    given = {"role": role, "teams": teams, "capacity": capacity}
    if changes := {key: value for key, value in given.items() if value is not None}:
        tx.change(staff, member, **changes)
        listed = ", ".join(f"{key} {value}" for key, value in changes.items())
        audit.staff_action(tx, actor, "edit account", detail=f"{name}: {listed}")


def remove(store: Store, actor: str | None, name: str) -> None:
    with store.writing() as tx:
        _keep_a_supervisor(tx, name)
        roster.lock(tx, name)
        tx.run(staff.delete().where(staff.c.name == name))
        audit.staff_action(tx, actor, "remove account", detail=name)
    upkeep.release_abandoned(store, name)


def set_password(
    store: Store, actor: str | None, name: str, password: str | None = None, keep: str = ""
) -> str:
    """Set or generate a password. Every session and token ends, but for the one to `keep`."""
    password, hashed = _new_password(password)
    with store.writing() as tx:
        tx.change(staff, roster.lock(tx, name), password_hash=hashed)
        tx.run(tokens.delete().where(tokens.c.name == name, tokens.c.hash != digest(keep)))
        audit.staff_action(tx, actor, "set password", detail=name)
    return password


def password_matches(store: Store, name: str, password: str, address: str) -> bool:
    """Check a password, within the limits on failed tries for the name and for the address."""
    limit = store.settings.desk.sign_ins_per_minute
    # The address first, so that one which is over its limit uses up no name's.
    subjects = {f"from:{address}": limit * _NAMES_FOR_AN_ADDRESS, f"name:{name}": limit}
    # Counted before the slow check, so that tries sent all at once do not slip under the limit.
    with store.writing() as tx:
        for subject, allowance in subjects.items():
            limits.spend(tx, subject, allowance, "sign-in attempts")
        hashed = tx.value(sa.select(staff.c.password_hash).where(staff.c.name == name))
    try:
        with _checking:
            _hasher.verify(hashed or _decoy(), _bytes(password))
    except VerificationError:
        if hashed:
            with store.writing() as tx:
                audit.staff_action(tx, name, "wrong password")
        return False
    with store.writing() as tx:
        for subject in subjects:
            limits.refund(tx, subject)
    return True


def issue(tx: Transaction, name: str, kind: str) -> str:
    """A new session or API token. Only its hash is kept."""
    desk, token = tx.settings.desk, secrets.token_hex(32)
    seconds = desk.session_hours * 3600 if kind == SESSION else desk.token_days * 86400
    roster.lock(tx, name)
    tx.add(tokens, hash=digest(token), name=name, kind=kind, expires_at=tx.now + seconds)
    audit.staff_action(tx, name, "sign in" if kind == SESSION else "new API token")
    return token


def revoke(tx: Transaction, token: str) -> None:
    tx.run(tokens.delete().where(tokens.c.hash == digest(token)))


def forget_expired(tx: Transaction) -> None:
    tx.run(tokens.delete().where(tokens.c.expires_at <= tx.now))


def identify(store: Store, token: str) -> Record:
    """Whose token this is. Using it shows that they are still there."""
    with store.reading() as tx:
        valid = sa.and_(tokens.c.hash == digest(token), tokens.c.expires_at > tx.now)
        member = tx.one(sa.select(staff).join(tokens).where(valid))
    if member is None:
        raise NotSignedIn("Sign in first.")
    if tx.now - member.seen_at > store.settings.escalation.agent_timeout_seconds / 10:
        with store.writing() as tx:
            # Coming back after vanishing does not put anyone online unawares.
            gone = {"presence": roster.OFFLINE} if member.seen_at <= roster.heard_since(tx) else {}
            tx.change(staff, member, seen_at=tx.now, **gone)
    return member


def set_presence(store: Store, name: str, presence: str) -> None:
    with store.writing() as tx:
        rested = {"rested_at": tx.now} if presence == roster.AWAY else {}
        tx.change(staff, roster.lock(tx, name), presence=presence, seen_at=tx.now, **rested)
        audit.staff_action(tx, name, "presence", detail=presence)
    if presence == roster.OFFLINE:
        upkeep.release_abandoned(store, name)
    upkeep.follow_availability(store)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _new_password(password: str | None) -> tuple[str, str]:
    if password is None:
        password = secrets.token_hex(10)
    elif not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise Invalid(f"A password has {MIN_PASSWORD} to {MAX_PASSWORD} characters.")
    return password, _hasher.hash(_bytes(password))


@cache
def _decoy() -> str:
    """Checked for an unknown name, so that the time taken does not give the name away."""
    return _new_password(None)[1]


def _keep_a_supervisor(tx: Transaction, leaving: str) -> None:
    query = sa.select(staff.c.name).where(staff.c.role == SUPERVISOR).order_by(staff.c.name)
    if tx.column(query.with_for_update()) == [leaving]:
        raise Conflict(f"{leaving} is the last supervisor. Add another first.")
