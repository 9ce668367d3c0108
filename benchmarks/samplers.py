"""The samplers of `attune tune` at equal budget, on a problem small enough to search many times.

python -m benchmarks.samplers --corpora DIR    # goes on where it stopped
"""

from functools import partial
from pathlib import Path

import numpy as np
import typer

from benchmarks.architectures import RESULTS, settings_for, split_of
from rasa_attune.cli.tune import Sampler
from rasa_attune.emotion.training.dataset import Dataset
from rasa_attune.emotion.training.tuning import search, search_space, validation_score

SETTINGS = {"architecture": "ensemble", "vectors": "en_core_web_lg", "epochs": 2}
TRAINING_ROWS, VALIDATION_ROWS = 1000, 500


def main(
    corpora: Path = typer.Option(...), results: Path = RESULTS, seeds: int = 3, trials: int = 15
) -> None:
    split = split_of("emotion6", corpora)
    settings = settings_for({**SETTINGS, "recurrent_size": 64}, split)
    dataset = Dataset(split.training[:TRAINING_ROWS], split.validation[:VALIDATION_ROWS], [])
    score = partial(validation_score, dataset, settings)
    space = search_space(settings, fixed=["recurrent_size"])
    best: dict[str, list[float]] = {sampler.value: [] for sampler in Sampler}
    for seed in range(seeds):
        for name, values in best.items():
            journal = results / f"samplers/{name}-{seed}.jsonl"
            values.append(search(score, space, journal, name, trials, seed=seed).best_value)
    print(f"untuned   {score({}):.3f}")
    for name, values in best.items():
        print(f"{name:<10}{np.mean(values):.3f}, by seed {np.round(values, 3)}")


if __name__ == "__main__":
    typer.run(main)
