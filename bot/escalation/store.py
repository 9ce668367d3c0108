"""The database that Rasa, the desk and the commands share: SQLite, or PostgreSQL."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import Connection, Engine
from sqlalchemy.pool import QueuePool

from ..errors import AttuneError
from ..settings import Settings
from .meter import Meter
from .redis_link import RedisLink
from .schema import counters

P = ParamSpec("P")
T = TypeVar("T")
Record = SimpleNamespace

# The topic that changes with any chat or staff action. No chat has this id.
EVERYTHING = ""
# Outages, which pass. Any other error would come again with the same data.
DATABASE_FAULTS = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError)
_MIGRATION_LOCK = 0x617474756E65


class Transaction:
    """One transaction, with the settings and the time that hold throughout it."""

    def __init__(self, connection: Connection, store: "Store") -> None:
        self.connection = connection
        self.settings = store.settings
        self.redis = store.redis
        self.now = store.clock()
        # Both are passed on only if it commits.
        self.changed: set[str] = set()
        self.meter = Meter()

    def run(self, statement: Any, **values: Any) -> Any:
        return self.connection.execute(statement, values)

    def all(self, statement: Any, **values: Any) -> list[Record]:
        result = self.run(statement, **values)
        names = list(result.keys())
        return [Record(**dict(zip(names, row, strict=True))) for row in result.all()]

    def one(self, statement: Any, **values: Any) -> Record | None:
        return next(iter(self.all(statement, **values)), None)

    def column(self, statement: Any, **values: Any) -> list[Any]:
        return self.run(statement, **values).scalars().all()

    def value(self, statement: Any, **values: Any) -> Any:
        return self.run(statement, **values).scalar()

    def add(self, table: sa.Table, **values: Any) -> Any:
        """Insert a row, and return the first column of its key."""
        return self.run(table.insert(), **values).inserted_primary_key[0]

    def add_if_new(self, table: sa.Table, **values: Any) -> bool:
        return bool(self.run(self.upsert(table).on_conflict_do_nothing(), **values).rowcount)

    def upsert(self, table: sa.Table) -> Any:
        """An insert that can be told what to do on a conflict."""
        return (sqlite if self.connection.dialect.name == "sqlite" else postgresql).insert(table)

    def change(self, table: sa.Table, record: Record, **values: Any) -> None:
        """Update a row, and the record that was read from it."""
        key = {f"key_{column.name}": getattr(record, column.name) for column in table.primary_key}
        self.run(_update_by_key(table), **key, **values)
        vars(record).update(values)


class Store:
    """Opening it brings the schema up to date.

    Writers lock a chat's row, then a staff member's, and never two chats at once. SQLite has no
    row locks, so there a writer takes the whole database.
    """

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.time) -> None:
        self.settings = settings
        self.clock = clock
        self.meter = Meter()
        self.redis = RedisLink(settings.redis_url) if settings.redis_url else None
        try:
            self.engine = _engine(settings.database)
            self._migrate()
        except ImportError:
            raise AttuneError("PostgreSQL needs the extra rasa-attune[server].") from None
        except (sa.exc.SQLAlchemyError, ValueError) as error:
            cause = cause_of(error)
            raise AttuneError(f"Cannot open the database: {cause}. Check database_url.") from None

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """It sees one snapshot throughout."""
        with self._transaction("BEGIN", "REPEATABLE READ") as tx:
            yield tx

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        with self._transaction("BEGIN IMMEDIATE", "READ COMMITTED") as tx:
            yield tx
        self.meter.merge(tx.meter.drain())
        if self.redis and tx.changed:
            self.redis.announce(tx.changed)

    async def read(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work` in a transaction, off the event loop."""
        return await asyncio.to_thread(_within, self.reading, work, args, kwargs)

    async def write(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await asyncio.to_thread(_within, self.writing, work, args, kwargs)

    def save_meter(self) -> None:
        """Add what this process has counted to the totals that all processes share."""
        if not (counts := self.meter.drain()):
            return
        try:
            with self.writing() as tx:
                insert = tx.upsert(counters)
                added = insert.on_conflict_do_update(
                    index_elements=list(counters.primary_key),
                    set_={"value": counters.c.value + insert.excluded.value},
                )
                # In one order, so that two processes cannot deadlock.
                rows = [{**key._asdict(), "value": counts[key]} for key in sorted(counts)]
                tx.connection.execute(added, rows)
        except sa.exc.SQLAlchemyError:
            self.meter.merge(counts)

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, which still holds the text of deleted rows."""
        if self.engine.name == "sqlite":
            with self.engine.connect() as connection:
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            if busy:
                raise AttuneError(
                    "The chats are deleted, but another program is holding the database open, so "
                    "their text is still in its -wal file. Close that program and restart Attune."
                )

    @contextmanager
    def _transaction(self, sqlite_begin: str, postgresql_isolation: str) -> Iterator[Transaction]:
        with self.engine.begin() as connection:
            if self.engine.name == "sqlite":
                connection.exec_driver_sql(sqlite_begin)
            else:
                # The driver sends this with the first statement.
                connection.connection.dbapi_connection.isolation_level = postgresql_isolation
            yield Transaction(connection, self)

    def _migrate(self) -> None:
        # Alembic narrates its own import and every start, in Rasa's console too.
        logging.getLogger("alembic").setLevel(logging.WARNING)
        from alembic import command, config, util

        alembic = config.Config()
        folder = Path(__file__).with_name("migrations")
        alembic.set_main_option("script_location", str(folder).replace("%", "%%"))
        # The file lock also covers SQLite's first switch to WAL, which waits for nobody.
        with FileLock(self.settings.state / "database.lock"), self.writing() as tx:
            if self.engine.name == "postgresql":
                tx.run(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            alembic.attributes["connection"] = tx.connection
            try:
                command.upgrade(alembic, "head")
            except util.CommandError:
                raise AttuneError("The database is from a newer Attune. Upgrade Attune.") from None


def cause_of(error: Exception) -> str:
    """The driver's own first line, without the statement that SQLAlchemy adds."""
    return str(getattr(error, "orig", error)).strip().splitlines()[0]


def _within(transaction: Any, work: Callable[..., T], args: Any, kwargs: Any) -> T:
    with transaction() as tx:
        return work(tx, *args, **kwargs)


@cache
def _update_by_key(table: sa.Table) -> Any:
    return table.update().where(*(c == sa.bindparam(f"key_{c.name}") for c in table.primary_key))


def _engine(url: str) -> Engine:
    options: dict[str, Any] = {
        "future": True,
        "poolclass": QueuePool,
        "pool_size": 10,
        "max_overflow": 10,
        # Errors get logged, and parameters hold what customers wrote.
        "hide_parameters": True,
    }
    if url.startswith("postgres"):
        # A server that vanishes without closing its connections is given up after 15 seconds.
        patience = {"connect_timeout": 5, "keepalives_idle": 5, "tcp_user_timeout": 15_000}
        address = sa.engine.make_url(url).set(drivername="postgresql+psycopg2")
        return sa.create_engine(address, pool_pre_ping=True, connect_args=patience, **options)
    if not url.startswith("sqlite:///"):
        raise AttuneError("database_url must start with postgresql:// or sqlite:///.")
    # With no isolation level the driver leaves BEGIN to us.
    driver = {"check_same_thread": False, "timeout": 30, "isolation_level": None}
    engine = sa.create_engine(url, connect_args=driver, **options)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        )

    return engine
