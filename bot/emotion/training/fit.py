"""The training loop, which serves every architecture."""

import math
import random
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from sklearn.metrics import f1_score
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from ...precision import fast_arithmetic
from ..examples import Example
from ..reading import FLAGS
from ..scoring import message_logits
from ..spec import Spec
from ..targets import Targets
from ..torch_graph import torch_logits
from ..windows import Inputs
from . import processes
from .augment import augmenter
from .loss import class_weights, loss
from .settings import TrainingSettings

_BATCHES_SORTED_TOGETHER = 20


def fit(
    network: Any,
    inputs: Inputs,
    spec: Spec,
    training: Sequence[Example],
    validation: Sequence[Example],
    settings: TrainingSettings,
    checkpoint: Callable[[], None] = lambda: None,
) -> float:
    """Train `network` in place, leave it at its best epoch on `validation`, and give that score."""
    rng = random.Random(settings.seed)
    augmented = augmenter(settings)

    def draw() -> list[list[Any]]:
        return [_one_window(found) for found in inputs([e.text for e in augmented(training, rng)])]

    windows = draw()
    network.prepare(windows)
    learn = _learner(network, Targets.of(training, spec.labels), settings)
    expected = Targets.of(validation, spec.labels)
    best_score, best_epoch, best_weights = -1.0, 0, {}
    for epoch in range(1, settings.epochs + 1):
        if epoch > 1 and settings.augment and not network.caches_inputs:
            windows = draw()
        network.train()
        if spec.encoder and not (settings.encoder_dropout or settings.speech):
            network.encoder.eval()
        for rows in tqdm(
            _batches(windows, settings.batch_size, rng),
            f"Epoch {epoch}/{settings.epochs}",
            mininterval=1 if sys.stderr.isatty() else 30,
            leave=False,
        ):
            learn(windows, rows)
        score = _score(predict_logits(network, inputs, spec, validation), expected)
        print(f"Epoch {epoch}: validation macro-F1 {score:.3f}", file=sys.stderr)
        if score >= best_score:
            best_score, best_epoch, best_weights = score, epoch, network.trained_weights()
            checkpoint()
        elif epoch - best_epoch >= settings.patience:
            print(f"Stopping early, and keeping epoch {best_epoch}", file=sys.stderr)
            break
    network.set_trained_weights(best_weights)
    return best_score


def predict_logits(
    network: Any, inputs: Inputs, spec: Spec, examples: Sequence[Example]
) -> np.ndarray:
    logits = np.empty((0, len(spec.labels) + len(FLAGS)))
    if texts := [e.text for e in processes.share(examples)]:
        with fast_arithmetic(network.device):
            logits = message_logits(partial(torch_logits, network.eval()), inputs(texts), spec)
    return processes.gathered(logits, len(examples), network.device)


def _learner(
    network: Any, targets: Targets, settings: TrainingSettings
) -> Callable[[Sequence[list[Any]], list[int]], None]:
    """A function that takes one step of the optimiser on some rows."""
    parameters = [p for p in network.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(parameters, settings.learning_rate, weight_decay=0.01, fused=True)
    steps = settings.epochs * math.ceil(len(targets.flags) / settings.batch_size)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    emotions = targets.emotions * class_weights(targets, settings.class_weights)
    forward = processes.synchronised(network)

    def learn(windows: Sequence[list[Any]], batch: list[int]) -> None:
        own = list(processes.share(batch))
        # A process with no share of a small batch must still join in, with a gradient of zero.
        rows, weight = own or batch[:1], len(own) * processes.count() / len(batch)
        with fast_arithmetic(network.device):
            logits = forward(*network.batch([windows[row] for row in rows]))
        wanted = Targets(emotions[rows], targets.flags[rows])
        (weight * loss(logits, wanted, settings.loss)).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()

    return learn


def _one_window(windows: list[list[Any]]) -> list[Any]:
    """A long message's start and end, where its feeling most often shows."""
    first, last = windows[0], windows[-1]
    half = len(first) // 2
    return first if len(windows) == 1 else first[:half] + last[1:][-half:]


def _batches(windows: Sequence[list[Any]], size: int, rng: random.Random) -> list[list[int]]:
    """Random batches of rows of about one length."""
    rows = rng.sample(range(len(windows)), len(windows))
    pool = size * _BATCHES_SORTED_TOGETHER
    batches = []
    for start in range(0, len(rows), pool):
        ordered = sorted(rows[start : start + pool], key=lambda row: len(windows[row]))
        batches += [ordered[at : at + size] for at in range(0, len(ordered), size)]
    return rng.sample(batches, len(batches))


def _score(logits: np.ndarray, expected: Targets) -> float:
    """The mean of the emotions' macro-F1 and the flags' mean F1, over what is labelled."""
    emotion, flags = np.split(logits, [expected.emotions.shape[1]], axis=1)
    scores = []
    if expected.labelled.any():
        predicted = emotion.argmax(axis=1)[expected.labelled]
        scores.append(f1_score(expected.truth(emotion), predicted, average="macro"))
    known = ~np.isnan(expected.flags)
    if known.any():
        scores.append(f1_score(expected.flags[known] > 0.5, flags[known] > 0, zero_division=1))
    return float(np.mean(scores))
