"""attune classify"""

from typing import Annotated

import typer

from ..emotion.model import EmotionModel
from ..tables import read_messages
from .options import Column, Files, Format, ModelDir, OutputFormat, write_records


def classify(
    files: Files,
    output: OutputFormat = Format.text,
    model: ModelDir = None,
    column: Column = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or torch-cpu.")] = "auto",
) -> None:
    """Read the emotion of each message."""
    readings = EmotionModel.load(model, device).stream(read_messages(files, column))
    records = ({"text": text, **reading} for text, reading in readings)
    write_records(records, output, ["emotion", "confidence", "escalate", "text"])
