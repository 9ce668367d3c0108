"""What training minimises."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..targets import Targets

# Flags are rare, so their mean loss is small beside the emotion's.
_FLAG_WEIGHT = 1.5
_FOCUS = 2


def class_weights(targets: Targets, kind: str) -> np.ndarray:
    """The square root is the default: full inversion makes a rare label fire too easily."""
    counts = targets.emotions.sum(axis=0) + 1
    weights = counts ** -{"none": 0, "root": 0.5, "inverse": 1}[kind]
    return weights * counts.sum() / (weights * counts).sum()


def loss(logits: Tensor, targets: Targets, kind: str) -> Tensor:
    """The mean over the rows, and over the voters if `logits` is a stack of them."""
    emotions, flags = map(logits.new_tensor, targets)
    emotion_logits, flag_logits = logits.split([emotions.shape[1], flags.shape[1]], dim=-1)
    surprise = -emotion_logits.log_softmax(dim=-1)
    if kind == "focal":
        surprise = surprise * (1 - torch.exp(-surprise)) ** _FOCUS
    flag_losses = ~flags.isnan() * functional.binary_cross_entropy_with_logits(
        flag_logits, flags.nan_to_num().expand_as(flag_logits), reduction="none"
    )
    return ((emotions * surprise).sum(dim=-1) + _FLAG_WEIGHT * flag_losses.sum(dim=-1)).mean()
