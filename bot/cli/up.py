"""attune up"""

from typing import Annotated

import typer

from .options import StateDir


def up(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The desk's port.")] = 8000,
    state_dir: StateDir = None,
) -> None:
    """Train if needed, then run Rasa, the actions and the desk."""
    from ..launch.launcher import launch
    from ..settings import load_settings

    launch(load_settings(state_dir), port)
