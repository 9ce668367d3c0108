"""What `attune train`, `tune` and `compare` share: labelled files, and settings as options."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ..emotion.architectures import ARCHITECTURES
from ..emotion.examples import Example
from ..emotion.training.settings import TrainingSettings
from ..errors import AttuneError
from ..yaml_files import parse_yaml

NAMES = ", ".join(ARCHITECTURES)

Labelled = Annotated[
    list[Path], typer.Argument(help="Labelled messages: CSV, TSV, JSON Lines or text;label.")
]
Architecture = Annotated[str | None, typer.Option(help=f"One of {NAMES}. [default: the first]")]
Upset = Annotated[
    str | None,
    typer.Option(help="For your own label set: the labels that mean upset, with commas."),
]
Labels = Annotated[
    str | None, typer.Option(help="That label set. [default: the labels in the files]")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=VALUE", help="Any setting of docs/training.md. Can be repeated."
    ),
]


def assigned(assignments: Sequence[str] | None) -> dict[str, Any]:
    values = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise AttuneError(f"--set {assignment}: expected NAME=VALUE, such as epochs=3.")
        values[name.strip().replace("-", "_")] = parse_yaml(value, f"--set {name}")
    return values


def settings_from(
    examples: Sequence[Example],
    assignments: Sequence[str] | None,
    upset: str | None,
    labels: str | None,
    **options: Any,
) -> TrainingSettings:
    """An option of None was not given, and is left to the architecture."""
    values = {name: value for name, value in options.items() if value is not None}
    if upset is not None:
        values["upset"] = [name for name in upset.split(",") if name.strip()]
        values["labels"] = sorted({label for example in examples for label in example.emotions})
    if labels is not None:
        values["labels"] = labels.split(",")
    return TrainingSettings.of(assigned(assignments) | values, "options")
