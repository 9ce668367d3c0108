"""attune init"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import AttuneError

# A new project's folder often has these already.
_HARMLESS = {".git", ".venv", ".attune", ".python-version", ".DS_Store"}


def init(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")] = Path()) -> None:
    """Write the reference assistant, to make your own."""
    from ..launch.project import is_project, write_reference

    if is_project(folder):
        raise AttuneError(
            f"{folder.absolute()} is a Rasa project already. "
            "docs/existing-bot.md has the four edits that add Attune to it."
        )
    if folder.is_dir() and {entry.name for entry in folder.iterdir()} - _HARMLESS:
        raise AttuneError(f"{folder.absolute()} is not empty. Name a new folder.")
    write_reference(folder)
    print(f"Wrote the reference assistant to {folder.absolute()}. Run `attune up` there.")
