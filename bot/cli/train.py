"""attune train"""

from pathlib import Path
from typing import Annotated

import typer

from ..hub import require_models
from .learning import Architecture, Assignments, Labelled, Labels, Upset, lesson
from .options import Column


def train(
    files: Labelled,
    out: Annotated[Path, typer.Option(help="The folder to write the model to.")],
    architecture: Architecture = None,
    encoder: Annotated[
        str | None,
        typer.Option(help="Start afresh on this hub name or folder: a BERT or a Whisper."),
    ] = None,
    upset: Upset = None,
    labels: Labels = None,
    epochs: int | None = None,
    patience: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    escalation_budget: float | None = None,
    seed: int | None = None,
    assignments: Assignments = None,
    column: Column = None,
) -> None:
    """Train on your own labelled messages or clips. Defaults follow the architecture."""
    examples, settings = lesson(
        files,
        column,
        assignments,
        upset,
        labels,
        architecture=architecture,
        encoder=encoder,
        epochs=epochs,
        patience=patience,
        batch_size=batch_size,
        learning_rate=learning_rate,
        escalation_budget=escalation_budget,
        seed=seed,
    )
    require_models()
    from ..emotion.training import processes, trainer

    with processes.joined():
        trainer.train(examples, settings, out)
        print(f"Wrote the model to {out}. Check it with `attune evaluate FILE --model {out}`.")
