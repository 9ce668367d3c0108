"""attune init"""

import sys
from difflib import unified_diff
from pathlib import Path
from typing import Annotated

import typer

from ..errors import AttuneError

# A new project's folder often has these already.
_HARMLESS = {".git", ".venv", ".attune", ".python-version", ".DS_Store"}


def init(
    folder: Annotated[Path, typer.Argument(help="A Rasa project, or an empty folder.")] = Path(),
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Write nothing.")] = False,
    slots: Annotated[
        bool, typer.Option("--slots", help="Also declare slots for emotion, aggression and trend.")
    ] = False,
) -> None:
    """Add Attune to a Rasa project, or write the reference assistant to an empty folder."""
    from ..project.layout import is_project, why_no_project
    from ..project.reference import write_reference

    if is_project(folder):
        return _add_plugin(folder, dry_run, slots)
    if misnamed := why_no_project(folder):
        raise AttuneError(misnamed)
    if folder.is_dir() and {entry.name for entry in folder.iterdir()} - _HARMLESS:
        raise AttuneError(
            f"{folder.absolute()} is not empty, and lacks the config.yml and the domain.yml or "
            "domain/ of a Rasa project. Name a project or a new folder."
        )
    if dry_run:
        return print(f"This would write the reference assistant to {folder.absolute()}.")
    write_reference(folder)
    if slots:
        _add_plugin(folder, dry_run, slots)
    return print(f"Wrote the reference assistant to {folder.absolute()}. Run `attune up` there.")


def _add_plugin(project: Path, dry_run: bool, slots: bool) -> None:
    from ..project.fit import cautions
    from ..project.plugin import edits
    from ..project.reference import write_files

    found = edits(project, slots)
    for name, before, after, _ in found:
        names = f"a/{name}" if before else "/dev/null", f"b/{name}"
        print(*unified_diff(before.splitlines(), after.splitlines(), *names, lineterm=""), sep="\n")
    if not found:
        print("This project has Attune already. Nothing changed.")
    elif not dry_run:
        write_files(project, {edit.name: edit.after.encode() for edit in found})
        print("\nAttune is added. Run `attune up` there, or `rasa train` and your usual commands.")
    for caution in cautions(project):
        print(f"Warning: {caution}", file=sys.stderr)
