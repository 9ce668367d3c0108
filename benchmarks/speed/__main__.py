"""python -m benchmarks.speed --corpora DIR [PART...]"""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.speed.messages import Messages

PARTS = ("classifier", "memory", "turns", "load", "training", "console")


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of: {', '.join(PARTS)}.")] = None,
    corpora: Path = typer.Option(...),
    split: str = typer.Option("test", help="dev while tuning; test for the figures."),
) -> None:
    if unknown := set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"{min(unknown)} is not one of {', '.join(PARTS)}.")
    messages = Messages.read(corpora, split)
    for part in parts or PARTS:
        import_module(f"benchmarks.speed.{part}").run(messages)


typer.run(main)
