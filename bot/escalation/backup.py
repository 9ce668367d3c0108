"""A backup is itself a SQLite database, so it restores into either kind, in any later release."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from ..errors import AttuneError
from ..settings import Settings
from .schema import Serial, canned, chats, metadata, recordings, staff
from .store import Store, Transaction, cause_of

_ROWS_AT_ONCE, _RECORDINGS_AT_ONCE = 1000, 20


def back_up(store: Store, file: Path) -> int:
    """Write one moment's snapshot, while every process goes on. Returns the number of chats."""
    if file.exists():
        raise AttuneError(f"{file} exists. Name a new file.")
    with _scratch(file.absolute().parent, f"Cannot write {file}") as path:
        with _opened(path) as copy, store.reading() as source, copy.writing() as target:
            count = _copy(source, target)
        path.chmod(0o600)
        path.rename(file)
    return count


def restore(store: Store, file: Path, replace: bool) -> int:
    """All or nothing. Returns the number of chats."""
    # Opening an older backup migrates it, which must not change the user's file.
    with _scratch(store.settings.state, f"Cannot restore {file}") as path:
        shutil.copyfile(file, path)
        _require_whole(path, file)
        with _opened(path) as copy, copy.reading() as source, store.writing() as target:
            used = any(target.one(table.select().limit(1)) for table in (chats, staff, canned))
            if used and not replace:
                raise AttuneError("The database is not empty. To overwrite it, pass --replace.")
            for table in reversed(metadata.sorted_tables):
                target.run(table.delete())
            count = _copy(source, target)
    store.scrub()
    return count


@contextmanager
def _scratch(folder: Path, failure: str) -> Iterator[Path]:
    try:
        with TemporaryDirectory(dir=folder, prefix=".attune-backup-") as private:
            yield Path(private) / "attune.db"
    except OSError as error:
        raise AttuneError(f"{failure}: {error.strerror}.") from None
    except sa.exc.DBAPIError as error:
        raise AttuneError(f"{failure}: {cause_of(error)}.") from None


@contextmanager
def _opened(path: Path) -> Iterator[Store]:
    store = Store(Settings(state_dir=str(path.parent), database_url=f"sqlite:///{path}"))
    try:
        yield store
    finally:
        store.engine.dispose()


def _require_whole(path: Path, file: Path) -> None:
    """Migration would turn any other SQLite file, or an empty one, into an empty desk."""
    engine = sa.create_engine(f"sqlite:///{path}", future=True, poolclass=sa.pool.NullPool)
    with engine.connect() as connection:
        if not {"alembic_version", chats.name} <= set(sa.inspect(connection).get_table_names()):
            raise AttuneError(f"{file} is not a backup from `attune backup`.")
        if connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
            raise AttuneError(f"{file} is damaged. Nothing was restored.")


def _copy(source: Transaction, target: Transaction) -> int:
    for table in metadata.sorted_tables:
        at_once = _RECORDINGS_AT_ONCE if table is recordings else _ROWS_AT_ONCE
        streamed = table.select().execution_options(stream_results=True, max_row_buffer=at_once)
        rows = source.run(streamed)
        for batch in rows.mappings().partitions(at_once):
            target.connection.execute(table.insert(), list(map(dict, batch)))
        id = table.c.get("id")
        if target.connection.dialect.name == "postgresql" and id is not None and id.type is Serial:
            sequence = sa.func.pg_get_serial_sequence(table.name, "id")
            target.run(sa.select(sa.func.setval(sequence, sa.func.max(id))))
    return target.value(sa.select(sa.func.count()).select_from(chats))
