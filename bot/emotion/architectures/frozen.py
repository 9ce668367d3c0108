"""An encoder that is not trained, so that each window need be encoded only once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

_MOST_BYTES = 4 * 2**30


class Features:
    """Token vectors by window. Once it is full, the rest are encoded each time."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, ...], Tensor] = {}
        self._bytes = 0

    @torch.no_grad()
    def __call__(self, encoder: Any, ids: Tensor, mask: Tensor) -> Tensor:
        lengths = mask.sum(dim=1).tolist()
        keys = [tuple(row[:length]) for row, length in zip(ids.tolist(), lengths, strict=True)]
        found = {key: self._known[key] for key in keys if key in self._known}
        if new := [row for row, key in enumerate(keys) if key not in found]:
            states = encoder.eval()(input_ids=ids[new], attention_mask=mask[new]).last_hidden_state
            for row, state in zip(new, states, strict=True):
                found[keys[row]] = state[: lengths[row]].to("cpu", torch.float16, copy=True)
            self._remember([keys[row] for row in new], found)
        return pad_sequence([found[key] for key in keys], batch_first=True).to(ids.device)

    def _remember(self, keys: Sequence[tuple[int, ...]], found: dict[Any, Tensor]) -> None:
        if self._bytes < _MOST_BYTES:
            self._known.update((key, found[key]) for key in keys)
            self._bytes += sum(found[key].nbytes for key in keys)


@lru_cache(maxsize=1)
def features_of(encoder: str) -> Features:
    """Shared by the folds and trials of one process."""
    return Features()
