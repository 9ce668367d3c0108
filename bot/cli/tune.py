"""attune tune"""

from enum import Enum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..emotion.extras import optional
from ..hub import require_models
from ..yaml_files import dump_yaml
from .learning import Architecture, Assignments, Labelled, Labels, Upset, assigned, lesson
from .options import Column


class Sampler(str, Enum):
    tpe = "tpe"
    sand_cat = "sand-cat"
    random = "random"


def tune(
    files: Labelled,
    architecture: Architecture = None,
    trials: Annotated[int, typer.Option(min=1, help="In all, with those of earlier runs.")] = 20,
    minutes: Annotated[
        float | None, typer.Option(min=0.001, help="Start no trial after this long.")
    ] = None,
    sampler: Sampler = Sampler.tpe,
    out: Annotated[Path, typer.Option(help="The folder that remembers the trials.")] = Path(
        "results"
    ),
    upset: Upset = None,
    labels: Labels = None,
    assignments: Assignments = None,
    column: Column = None,
) -> None:
    """Search for the best training settings. Run it again to go on where it stopped.

    A setting that --set names is left out of the search.
    """
    examples, settings = lesson(
        files, column, assignments, upset, labels, architecture=architecture
    )
    require_models()
    optional("optuna", "attune tune")
    from ..emotion.training import tuning
    from ..emotion.training.project import fingerprint

    fixed = assigned(assignments)
    space = tuning.search_space(settings, list(fixed))
    score = partial(
        tuning.validation_score, tuning.dataset_to_tune_on(examples, settings), settings
    )
    journal = out / f"tune-{sampler.value}-{fingerprint(examples, settings, list(space))}.jsonl"
    seconds = minutes and 60 * minutes
    study = tuning.search(score, space, journal, sampler.value, trials, seconds, settings.seed)

    best = {"architecture": settings.architecture, **fixed}
    for name, value in study.best_params.items():
        best[name] = float(f"{value:.3g}") if isinstance(value, float) else value
    if settings.upset is not None:
        best |= {"labels": list(settings.labels), "upset": list(settings.upset)}
    done = len(tuning.finished(study))
    print(f"# The best of {done} trials, with validation macro-F1 {study.best_value:.3f}.")
    in_config = "" if settings.speech else "EmotionClassifier in config.yml, or "
    print(f"# For {in_config}`attune train --set NAME=VALUE`.")
    print(dump_yaml(best), end="")
