"""attune compare"""

import json
from typing import Annotated

import typer

from ..emotion.architectures import FOR_TEXT, is_speech
from ..emotion.examples import check_labels
from ..errors import AttuneError
from ..hub import require_models
from .learning import Assignments, Labelled, Labels, Upset, read_labelled, settings_from
from .options import Column, Format, OutputFormat, with_range


def compare(
    files: Labelled,
    architectures: Annotated[
        list[str] | None,
        typer.Option("--architecture", help=f"Any of {', '.join(FOR_TEXT)}. Can be repeated."),
    ] = None,
    folds: Annotated[int, typer.Option(min=2)] = 5,
    upset: Upset = None,
    labels: Labels = None,
    assignments: Assignments = None,
    output: OutputFormat = Format.text,
    column: Column = None,
) -> None:
    """Score three TF-IDF baselines, and any architectures, by stratified k-fold evaluation."""
    if speech := next(filter(is_speech, architectures or ()), None):
        raise AttuneError(f"{speech} reads speech, and `attune compare` is for text.")
    examples = read_labelled(files, column, speech=False)
    # What is upset makes no difference to these figures, so any label set will do as it is.
    upset = upset if architectures else upset or ""
    candidates = [
        settings_from(examples, assignments, upset, labels, architecture=name)
        for name in architectures or [None]  # type: ignore[list-item]
    ]
    names, seed = candidates[0].label_names, candidates[0].seed
    check_labels(examples, names, "For a label set of your own, give --upset.")
    require_models()
    from ..emotion.evaluation import folds as k_fold
    from ..emotion.evaluation.baselines import BASELINES

    examples = k_fold.foldable(examples, folds)
    learners = {name: k_fold.baseline_learner(name, names, seed) for name in BASELINES}
    if architectures:
        learners |= {one.architecture: k_fold.network_learner(one) for one in candidates}
    for name, learner in learners.items():
        figures = k_fold.cross_validate(learner, examples, names, folds, seed)
        if output is Format.jsonl:
            line = json.dumps({"model": name, "messages": len(examples), **figures})
        else:
            accuracy, f1 = with_range(figures["accuracy"]), with_range(figures["macro_f1"])
            line = f"{name:<16}accuracy {accuracy}  macro-F1 {f1}"
        print(line, flush=True)
