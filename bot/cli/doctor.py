"""attune doctor"""

from typing import Annotated

import typer

from .options import StateDir


def doctor(
    state_dir: StateDir = None,
    servers: Annotated[
        bool, typer.Option("--servers", help="Also call a Rasa and an action server that you run.")
    ] = False,
) -> None:
    """Check this installation and project, and give the remedy for each fault."""
    from ..launch.checks import examine

    faults = 0
    for subject, passed, text in examine(state_dir, servers):
        print(f"{'ok' if passed else 'FAULT':<7}{subject:<12}{text}", flush=True)
        faults += not passed
    raise typer.Exit(int(faults > 0))
