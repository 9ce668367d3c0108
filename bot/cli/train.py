"""attune train"""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..emotion.examples import read_examples
from ..emotion.training.settings import TrainingSettings
from ..hub import require_models
from ..section import checked
from .options import Column

_DEFAULTS = TrainingSettings()


def train(
    files: Annotated[
        list[Path], typer.Argument(help="Labelled messages: CSV, TSV, JSON Lines or text;label.")
    ],
    out: Annotated[Path, typer.Option(help="The folder to write the model to.")],
    architecture: str = _DEFAULTS.architecture,
    encoder: Annotated[
        str | None, typer.Option(help="Start afresh on this BERT-family hub name or folder.")
    ] = None,
    upset: Annotated[
        str | None,
        typer.Option(help="For your own label set: the labels that mean upset, with commas."),
    ] = None,
    labels: Annotated[
        str | None, typer.Option(help="That label set. [default: the labels in the files]")
    ] = None,
    epochs: int = _DEFAULTS.epochs,
    patience: int = _DEFAULTS.patience,
    batch_size: int = _DEFAULTS.batch_size,
    learning_rate: float = _DEFAULTS.learning_rate,
    escalation_budget: float = _DEFAULTS.escalation_budget,
    seed: int = _DEFAULTS.seed,
    column: Column = None,
) -> None:
    """Fine-tune the classifier on your own labelled messages."""
    examples = read_examples(files, column)
    values: dict[str, Any] = {
        "architecture": architecture,
        "encoder": encoder,
        "epochs": epochs,
        "patience": patience,
        "batch_size": batch_size,
        "learning_rate": learning_rate,
        "escalation_budget": escalation_budget,
        "seed": seed,
    }
    if upset is not None:
        values["upset"] = [name for name in upset.split(",") if name.strip()]
        values["labels"] = sorted({label for example in examples for label in example.emotions})
    if labels is not None:
        values["labels"] = labels.split(",")
    settings = checked(values, TrainingSettings, "options")
    require_models()
    from ..emotion.training import trainer

    trainer.train(examples, settings, out)
    print(f"Wrote the model to {out}. Check it with `attune evaluate FILE --model {out}`.")
