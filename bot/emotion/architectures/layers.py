"""Parts that several networks share. Sequences are (batch, step, feature).

A `mask` marks the real steps of a padded batch. Equal lengths need none.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def full_precision(like: Tensor) -> torch.autocast:
    """Recurrence in half precision is both slower on a CPU and less stable."""
    return torch.autocast(like.device.type, enabled=False)


def both_ways(layer: nn.LSTM | nn.GRU, steps: Tensor, mask: Tensor | None) -> Tensor:
    """The states of a bidirectional layer, which never reads the padding."""
    if mask is None:
        return layer(steps)[0]
    lengths = mask.sum(dim=1)
    if steps.is_cuda:
        packed = pack_padded_sequence(steps, lengths.cpu(), batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(layer(packed)[0], batch_first=True)[0]
    # On a CPU, learning through a packed sequence takes time with the square of its length.
    rows = torch.arange(len(steps))[:, None]
    mirrored = (lengths[:, None] - 1 - torch.arange(steps.shape[1])) % steps.shape[1]
    backwards = _one_way(layer, "_reverse", steps[rows, mirrored])[rows, mirrored]
    return torch.cat([_one_way(layer, "", steps), backwards], dim=-1)


def _one_way(layer: nn.LSTM | nn.GRU, suffix: str, steps: Tensor) -> Tensor:
    half = type(layer)(layer.input_size, layer.hidden_size, batch_first=True, device="meta")
    weights = {name: getattr(layer, name + suffix) for name, _ in half.named_parameters()}
    return torch.func.functional_call(half, weights, (steps,))[0]


def end_states(layer: nn.LSTM, steps: Tensor, mask: Tensor | None) -> Tensor:
    """The state in which each direction of a bidirectional layer finishes."""
    if mask is None:
        ends = layer(steps)[1][0]
        return torch.cat([ends[0], ends[1]], dim=1)
    forwards, backwards = both_ways(layer, steps, mask).chunk(2, dim=-1)
    return torch.cat([forwards[torch.arange(len(steps)), mask.sum(1) - 1], backwards[:, 0]], dim=1)


def mean_pool(steps: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return steps.mean(dim=1)
    return (steps * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)


def max_pool(steps: Tensor, mask: Tensor | None) -> Tensor:
    return _hide_padding(steps, mask).max(dim=1).values


def attention_pool(steps: Tensor, scores: Tensor, mask: Tensor | None) -> Tensor:
    """The mean of the steps, weighted by the softmax of one score for each."""
    return (steps * _hide_padding(scores, mask).softmax(dim=1)).sum(dim=1)


def _hide_padding(steps: Tensor, mask: Tensor | None) -> Tensor:
    return steps if mask is None else steps.masked_fill(mask[..., None] == 0, -torch.inf)


class CausalConvolution(nn.Module):
    """Each step sees itself and two earlier ones, `dilation` apart, and so never the padding."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(width, width, kernel_size=3, dilation=dilation)
        self._reach = 2 * dilation

    def forward(self, steps: Tensor) -> Tensor:
        past = functional.pad(steps.transpose(1, 2), (self._reach, 0))
        return self.convolution(past).transpose(1, 2)
