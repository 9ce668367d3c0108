"""What `attune train`, `tune` and `compare` share: labelled files, and settings as options."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ..emotion.architectures import ARCHITECTURES, DEFAULT_FOR_SPEECH, is_speech
from ..emotion.examples import Example, label_name, read_examples
from ..emotion.training.settings import TrainingSettings
from ..errors import AttuneError
from ..voice.corpora import UPSET_TONES, holds_clips, read_clips
from ..voice.settings import require_voice
from ..yaml_files import parse_yaml

NAMES = ", ".join(ARCHITECTURES)

Labelled = Annotated[
    list[Path],
    typer.Argument(help="Labelled messages (CSV, TSV, JSON Lines or text;label), or clips."),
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


def read_labelled(files: Sequence[Path], column: str | None, speech: bool) -> list[Example]:
    if speech:
        require_voice()
        return read_clips(files, column)
    if clips := next(filter(holds_clips, files), None):
        raise AttuneError(f"{clips} holds clips, and this is for text. See docs/voice.md.")
    return read_examples(files, column)


def lesson(
    files: Sequence[Path],
    column: str | None,
    assignments: Sequence[str] | None,
    upset: str | None,
    labels: str | None,
    **options: Any,
) -> tuple[list[Example], TrainingSettings]:
    """What to learn, and how. Clips need no architecture to be named."""
    named = options["architecture"] or assigned(assignments).get("architecture")
    if not named and any(map(holds_clips, files)):
        options["architecture"] = named = DEFAULT_FOR_SPEECH
    examples = read_labelled(files, column, is_speech(named))
    return examples, settings_from(examples, assignments, upset, labels, **options)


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
        values["labels"] = list(map(label_name, labels.split(",")))
    values = assigned(assignments) | values
    if is_speech(values.get("architecture")):
        found = values.setdefault("labels", sorted({n for e in examples for n in e.emotions}))
        values.setdefault("upset", [name for name in UPSET_TONES if name in found])
    return TrainingSettings.of(values, "options")
