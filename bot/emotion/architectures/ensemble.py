"""Three voters on static vectors: a deep belief network, an Elman network and a shrinking TCN."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from ..spec import Spec
from ..vocabulary import Vocabulary
from .base import output_layer
from .belief import BeliefNetwork
from .layers import CausalConvolution, full_precision, max_pool, mean_pool
from .static import StaticNetwork

_DILATIONS = (1, 2, 4)
_POOLED_AT_ONCE = 256


class ShrinkingBlock(nn.Module):
    """A residual block that takes small activations for noise, at a level that it learns."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.convolution = CausalConvolution(width, dilation)
        self.share = nn.Sequential(
            nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width), nn.Sigmoid()
        )

    def forward(self, steps: Tensor, mask: Tensor | None) -> Tensor:
        found = self.convolution(steps.relu())
        level = mean_pool(found.abs(), mask)
        return steps + soft_threshold(found, (level * self.share(level))[:, None])


def soft_threshold(values: Tensor, threshold: Tensor) -> Tensor:
    return (values - threshold).relu() - (-values - threshold).relu()


def vote(logits: Tensor, labels: int) -> Tensor:
    """The logits of the voters' mean probabilities."""
    emotions, flags = logits[..., :labels].softmax(dim=-1), logits[..., labels:]
    yes, no = flags.sigmoid().mean(dim=0), (-flags).sigmoid().mean(dim=0)
    return torch.cat([_log(emotions.mean(dim=0)), _log(yes) - _log(no)], dim=-1)


def _log(chances: Tensor) -> Tensor:
    return chances.clamp(min=1e-9).log()


class Network(StaticNetwork):
    def __init__(self, spec: Spec, vocabulary: Vocabulary, model: Path | None) -> None:
        super().__init__(spec, vocabulary, model)
        size, width = spec.vector_size, spec.recurrent_size
        self.belief = BeliefNetwork([2 * size, 2 * width, width])
        self.elman = nn.RNN(size, width, batch_first=True)
        self.narrow = nn.Linear(size, width)
        self.tcn = nn.ModuleList(ShrinkingBlock(width, dilation) for dilation in _DILATIONS)
        self.dropout = nn.Dropout(spec.dropout)
        self.outputs = nn.ModuleList(output_layer(width, spec) for _ in range(3))

    def prepare(self, windows: Sequence[Sequence[int]]) -> None:
        starts = range(0, len(windows), _POOLED_AT_ONCE)
        batches = (self.batch(windows[start : start + _POOLED_AT_ONCE]) for start in starts)
        self.belief.pretrain(torch.cat([_pooled(self.vectors(ids), mask) for ids, mask in batches]))

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        with full_precision(ids):
            words = self.vectors(ids)
            steps = self.dropout(self.narrow(words))
            for block in self.tcn:
                steps = block(steps, mask)
            found = [
                self.belief(_pooled(words, mask)),
                max_pool(self.elman(words)[0], mask),
                max_pool(steps, mask),
            ]
            logits = torch.stack([out(one) for out, one in zip(self.outputs, found, strict=True)])
            return logits if self.training else vote(logits, len(self.spec.labels))


def _pooled(words: Tensor, mask: Tensor | None) -> Tensor:
    """A belief network needs one vector for a message."""
    return torch.cat([mean_pool(words, mask), max_pool(words, mask)], dim=1)
