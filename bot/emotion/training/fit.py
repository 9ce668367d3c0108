"""The training loop, which serves every architecture."""

import math
import random
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from peft.tuners.lora import LoraLayer
from sklearn.metrics import f1_score
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from ...precision import fast_arithmetic, has_bfloat16
from ..examples import Example
from ..network import padded, set_trained_weights, trained_weights
from ..scoring import message_logits
from ..spec import Spec
from ..targets import Targets
from ..torch_graph import torch_logits
from ..windows import Windows
from .augment import augmented
from .settings import TrainingSettings

# Flags are rare, so their mean loss is small beside the emotion's.
_FLAG_WEIGHT = 1.5
_BATCHES_SORTED_TOGETHER = 20


def fit(
    network: Any,
    windows: Windows,
    spec: Spec,
    training: Sequence[Example],
    validation: Sequence[Example],
    settings: TrainingSettings,
    checkpoint: Callable[[], None] = lambda: None,
) -> None:
    """Train `network` in place, and leave it at its best epoch on `validation`."""
    rng = random.Random(settings.seed)
    if has_bfloat16(network.emotion.weight.device):
        _cast_frozen_layers(network)
    parameters = [p for p in network.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(parameters, settings.learning_rate, weight_decay=0.01, fused=True)
    steps = settings.epochs * math.ceil(len(training) / settings.batch_size)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    class_weights = _class_weights(Targets.of(training, spec.labels), settings.class_weights)
    expected = Targets.of(validation, spec.labels)
    best_score, best_epoch, best_weights = -1.0, 0, {}
    for epoch in range(1, settings.epochs + 1):
        examples = augmented(training, rng)
        tokens = [_one_window(found) for found in windows([e.text for e in examples])]
        targets = Targets.of(examples, spec.labels)
        network.train()
        for rows in tqdm(
            _batches(tokens, settings.batch_size, rng),
            f"Epoch {epoch}/{settings.epochs}",
            mininterval=1 if sys.stderr.isatty() else 30,
            leave=False,
        ):
            with fast_arithmetic(network.emotion.weight.device):
                logits = network(*padded([tokens[row] for row in rows], network))
            _loss(logits, targets.emotions[rows] * class_weights, targets.flags[rows]).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        score = _score(predict_logits(network, windows, spec, validation), expected)
        print(f"Epoch {epoch}: validation macro-F1 {score:.3f}", file=sys.stderr)
        if score >= best_score:
            best_score, best_epoch, best_weights = score, epoch, trained_weights(network)
            checkpoint()
        elif epoch - best_epoch >= settings.patience:
            print(f"Stopping early, and keeping epoch {best_epoch}", file=sys.stderr)
            break
    set_trained_weights(network, best_weights)


def predict_logits(
    network: Any, windows: Windows, spec: Spec, examples: Sequence[Example]
) -> np.ndarray:
    with fast_arithmetic(network.emotion.weight.device):
        graph = partial(torch_logits, network.eval())
        return message_logits(graph, windows([e.text for e in examples]), spec)


def _cast_frozen_layers(network: Any) -> None:
    """Once, where autocast would do it at every step."""
    for layer in network.encoder.modules():
        if isinstance(layer, LoraLayer):
            layer.base_layer.bfloat16()
            layer.cast_input_dtype_enabled = False


def _one_window(windows: list[list[int]]) -> list[int]:
    """A long message's start and end, where its feeling most often shows."""
    first, last = windows[0], windows[-1]
    half = len(first) // 2
    return first if len(windows) == 1 else first[:half] + last[1:][-half:]


def _batches(tokens: Sequence[list[int]], size: int, rng: random.Random) -> list[list[int]]:
    """Random batches of rows of about one length."""
    rows = rng.sample(range(len(tokens)), len(tokens))
    pool = size * _BATCHES_SORTED_TOGETHER
    batches = []
    for start in range(0, len(rows), pool):
        ordered = sorted(rows[start : start + pool], key=lambda row: len(tokens[row]))
        batches += [ordered[at : at + size] for at in range(0, len(ordered), size)]
    return rng.sample(batches, len(batches))


def _class_weights(targets: Targets, kind: str) -> np.ndarray:
    """The square root is the default: full inversion makes a rare label fire too easily."""
    counts = targets.emotions.sum(axis=0) + 1
    weights = counts ** -{"none": 0, "root": 0.5, "inverse": 1}[kind]
    return weights * counts.sum() / (weights * counts).sum()


def _loss(logits: Tensor, emotions: np.ndarray, flags: np.ndarray) -> Tensor:
    emotion_logits, flag_logits = logits.split([emotions.shape[1], flags.shape[1]], dim=1)
    emotion_targets, flag_targets = logits.new_tensor(emotions), logits.new_tensor(flags)
    flag_losses = functional.binary_cross_entropy_with_logits(
        flag_logits,
        flag_targets.nan_to_num(),
        weight=(~flag_targets.isnan()).float(),
        reduction="none",
    )
    emotion_loss = functional.cross_entropy(emotion_logits, emotion_targets)
    return emotion_loss + _FLAG_WEIGHT * flag_losses.sum(dim=1).mean()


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
