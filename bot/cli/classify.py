"""attune classify"""

from typing import Annotated

import typer

from ..emotion.model import EmotionModel
from ..emotion.spec import SHIPPED, quick_reader
from ..errors import AttuneError
from ..tables import read_messages
from .options import Column, Files, Format, ModelDir, OutputFormat, write_records


def classify(
    files: Files,
    output: OutputFormat = Format.text,
    model: ModelDir = None,
    column: Column = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or torch-cpu.")] = "auto",
    quick: Annotated[
        bool, typer.Option("--quick", help="The quick reader alone: faster, and less accurate.")
    ] = False,
) -> None:
    """Read the emotion of each message."""
    if quick and not (model := quick_reader(model or SHIPPED)):
        raise AttuneError("That model has no quick reader. Leave out --quick.")
    readings = EmotionModel.load(model, device).stream(read_messages(files, column))
    records = ({"text": text, **reading} for text, reading in readings)
    write_records(records, output, ["emotion", "confidence", "escalate", "text"])
