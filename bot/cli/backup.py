"""`attune backup` and `attune restore`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import AttuneError
from .options import StateDir


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write.")], state_dir: StateDir = None
) -> None:
    """Copy the database to a file, while Attune runs."""
    from ..escalation.backup import back_up
    from ..escalation.store import Store
    from ..settings import load_settings

    settings = load_settings(state_dir)
    # Opening it would make an empty one, and a nightly job would save that without a word.
    if not (settings.database_url or settings.sqlite_file.exists()):
        raise AttuneError(f"{settings.state} holds no database. Check --state-dir.")
    print(f"Wrote {file}. Chats: {back_up(Store(settings), file):,}")


def restore(
    file: Annotated[Path, typer.Argument(help="A file from `attune backup`.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite what is there.")] = False,
    state_dir: StateDir = None,
) -> None:
    """Fill the database from a backup. Stop Attune first."""
    from filelock import Timeout

    from ..escalation import backup
    from ..escalation.store import Store
    from ..launch.address import up_lock
    from ..settings import load_settings

    settings = load_settings(state_dir)
    try:
        with up_lock(settings):
            print(f"Restored {file}. Chats: {backup.restore(Store(settings), file, replace):,}")
    except Timeout:
        raise AttuneError("`attune up` is using this database. Stop it first.") from None
