"""Searching for the settings under which a model does best on its validation messages."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import optuna
from msgspec.structs import replace
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock, JournalStorage
from optuna.trial import TrialState

from ...errors import AttuneError
from ..architectures import ARCHITECTURES
from ..examples import Example
from ..spec import SHIPPED, read_spec
from .dataset import Dataset, hold_out, without_repeats
from .sand_cat import SandCatSampler
from .settings import TrainingSettings
from .trainer import dataset_for, fit_network, starting_network

Space = dict[str, BaseDistribution]

_STARTING_TRIALS = 5


def search_space(settings: TrainingSettings, fixed: Sequence[str] = ()) -> Space:
    """Every setting that is worth a search, less those that the user has `fixed`."""
    space = {
        "learning_rate": FloatDistribution(
            *ARCHITECTURES[settings.architecture].learning_rates, log=True
        ),
        "batch_size": CategoricalDistribution([16, 32, 64, 128]),
        "dropout": FloatDistribution(0, 0.5),
        "class_weights": CategoricalDistribution(["none", "root", "inverse"]),
        "loss": CategoricalDistribution(["cross-entropy", "focal"]),
    }
    # Another size would throw the shipped weights away.
    if not settings.starts_from(read_spec(SHIPPED)):
        space["recurrent_size"] = CategoricalDistribution([64, 128, 256])
    if not (space := {name: kind for name, kind in space.items() if name not in fixed}):
        raise AttuneError("Every setting that can be searched is fixed. Leave one out of --set.")
    return space


def dataset_to_tune_on(examples: Sequence[Example], settings: TrainingSettings) -> Dataset:
    if settings.speech:
        return dataset_for(examples, settings)
    examples = without_repeats(examples)
    if not hold_out(examples, settings.seed)[1]:
        raise AttuneError(
            f"{len(examples)} different messages are too few to tune on: none can be held out. "
            "Label 100 or more."
        )
    return dataset_for(examples, settings)


def validation_score(dataset: Dataset, settings: TrainingSettings, chosen: dict[str, Any]) -> float:
    settings = replace(settings, **chosen)
    return fit_network(*starting_network(dataset, settings), dataset, settings)


def search(
    score: Callable[[dict[str, Any]], float],
    space: Space,
    journal: Path,
    sampler: str,
    trials: int,
    seconds: float | None = None,
    seed: int = 0,
) -> optuna.Study:
    """Go on until `journal` holds `trials` finished ones. None starts after `seconds`."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        journal.parent.mkdir(parents=True, exist_ok=True)
        backend = JournalFileBackend(str(journal), JournalFileOpenLock(str(journal)))
        storage = JournalStorage(backend)
    except OSError as error:
        raise AttuneError(f"Cannot write to {journal.parent}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError):
        raise AttuneError(f"{journal} is damaged. Delete it to start again.") from None
    study = optuna.create_study(
        storage=storage, study_name="attune", direction="maximize", load_if_exists=True
    )
    # With the seed that they started from, Optuna's own samplers would repeat their first trials.
    onward = (seed + 1000 * len(study.trials)) % 2**32
    study.sampler = {
        "sand-cat": lambda: SandCatSampler(space, trials, seed, _STARTING_TRIALS),
        "tpe": lambda: optuna.samplers.TPESampler(n_startup_trials=_STARTING_TRIALS, seed=onward),
        "random": lambda: optuna.samplers.RandomSampler(onward),
    }[sampler]()

    def objective(trial: optuna.Trial) -> float:
        chosen = {name: _suggested(trial, name, kind) for name, kind in space.items()}
        print(f"Trial {len(finished(study)) + 1} of {trials}: {chosen}", file=sys.stderr)
        return score(chosen)

    if (left := trials - len(finished(study))) > 0:
        study.optimize(objective, n_trials=left, timeout=seconds)
    return study


def finished(study: optuna.Study) -> list[optuna.trial.FrozenTrial]:
    return study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])


def _suggested(trial: optuna.Trial, name: str, kind: Any) -> Any:
    if isinstance(kind, CategoricalDistribution):
        return trial.suggest_categorical(name, kind.choices)
    return trial.suggest_float(name, kind.low, kind.high, log=kind.log)
