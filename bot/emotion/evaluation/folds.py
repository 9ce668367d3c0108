"""Stratified k-fold evaluation: every message is read once, by a model that never saw it."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from ...errors import AttuneError
from ..examples import Example
from ..targets import Targets
from ..training.dataset import hold_out, without_repeats
from ..training.settings import TrainingSettings
from .baselines import baseline_scores
from .metrics import score_figures

# Learns from some examples, and gives a row of scores for each of some others.
Learner = Callable[[Sequence[Example], Sequence[Example]], np.ndarray]


def foldable(examples: Sequence[Example], count: int) -> list[Example]:
    """The messages with an emotion, each once, so that no copy can cross between folds."""
    examples = [e for e in without_repeats(examples) if e.emotions]
    sizes = Counter(e.emotion for e in examples)
    if len(sizes) < 2:
        raise AttuneError("A comparison needs messages of two emotions or more.")
    rarest, size = sizes.most_common()[-1]
    if size < count:
        raise AttuneError(
            f"{count} folds need {count} different messages of each emotion, and {rarest!r} has "
            f"{size}. Add some, or lower --folds."
        )
    return examples


def folds(examples: Sequence[Example], count: int, seed: int) -> Iterator[list[np.ndarray]]:
    """The rows to learn from and the rows to read, for each fold."""
    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    return splitter.split(np.zeros(len(examples)), [e.emotion for e in examples])


def cross_validate(
    learner: Learner, examples: Sequence[Example], labels: Sequence[str], count: int, seed: int
) -> dict[str, Any]:
    scores, targets = np.zeros((len(examples), len(labels))), Targets.of(examples, labels)
    by_fold = []
    for learnt, read in folds(examples, count, seed):
        scores[read] = learner([examples[at] for at in learnt], [examples[at] for at in read])
        by_fold.append(round(float(targets.right(scores)[read].mean()), 4))
    figures = score_figures(targets, scores, labels)
    kept = ("accuracy", "macro_f1", "one_against_rest")
    return {name: figures[name] for name in kept} | {"accuracy_by_fold": by_fold}


def baseline_learner(name: str, labels: Sequence[str], seed: int) -> Learner:
    def learner(learnt: Sequence[Example], read: Sequence[Example]) -> np.ndarray:
        return baseline_scores(name, *hold_out(learnt, seed), read, labels)

    return learner


def network_learner(settings: TrainingSettings) -> Learner:
    """Trains as `attune train` would, except that our corpus gives up the messages to be read."""
    from ..scoring import probabilities
    from ..training.fit import predict_logits
    from ..training.trainer import dataset_for, fit_network, starting_network

    def learner(learnt: Sequence[Example], read: Sequence[Example]) -> np.ndarray:
        print(f"Training {settings.architecture} on {len(learnt):,} messages", file=sys.stderr)
        dataset = dataset_for(learnt, settings).without(read)
        network, tokenizer, spec = starting_network(dataset, settings)
        fit_network(network, tokenizer, spec, dataset, settings)
        logits = predict_logits(network, network.inputs(tokenizer), spec, read)
        return probabilities(logits, spec)[0]

    return learner
