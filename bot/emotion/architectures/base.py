"""What the trainer, the model format and the exporter ask of every architecture."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..examples import Example
from ..reading import FLAGS
from ..spec import Spec
from ..training.settings import TrainingSettings
from ..windows import Inputs, Windows

_RARE_FLAG_LOGIT = -3


class Network(nn.Module):
    """`forward(*batch(windows))` gives a row of logits for each window: labels, then flags.

    While it trains, a network of several voters gives a stack of those, and each learns alone.
    A window is any sequence: the trainer only measures, cuts and joins it.
    """

    # True where making inputs costs more than an epoch. Augmentation is then drawn only once.
    caches_inputs = False

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.spec = spec
        self.padding = 0

    @classmethod
    def untrained(
        cls, spec: Spec, examples: Sequence[Example], settings: TrainingSettings
    ) -> tuple["Network", Tokenizer]:
        """A network that is about to learn `examples`, and its tokenizer."""
        raise NotImplementedError

    @classmethod
    def stored(cls, spec: Spec, model: Path) -> tuple["Network", Tokenizer]:
        """A network that fits the weights in the folder `model`, and its tokenizer."""
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def inputs(self, tokenizer: Tokenizer) -> Inputs:
        """What turns messages into windows."""
        return Windows(tokenizer, self.spec.window_tokens)

    def save_inputs(self, model: Path) -> None:
        """Write whatever `inputs` needs besides the encoder's tokenizer."""

    def batch(self, windows: Sequence[Sequence[Any]]) -> tuple[Tensor, Tensor]:
        """Padded token ids, and the mask of the real ones."""
        width = max(map(len, windows))
        ids = torch.tensor([[*w, *[self.padding] * (width - len(w))] for w in windows])
        mask = torch.arange(width) < torch.tensor([len(window) for window in windows])[:, None]
        return ids.to(self.device), mask.long().to(self.device)

    def prepare(self, windows: Sequence[Sequence[Any]]) -> None:
        """Whatever comes before the first epoch, such as learning without labels."""

    def finish(self) -> None:
        """Shed what only training needs."""

    def to_gpu(self) -> None:
        """For serving. Only the encoder is worth half precision."""
        self.cuda()
        if self.spec.encoder:
            self.get_submodule("encoder").half()

    def trained_weights(self) -> dict[str, Tensor]:
        """A half-precision copy of all that training changes."""
        return {
            name: value.detach().to("cpu", torch.float16, copy=True)
            for name, value in self._trained().items()
        }

    def set_trained_weights(self, weights: dict[str, Tensor]) -> None:
        self.load_state_dict(weights, strict=False)

    def _trained(self) -> dict[str, Tensor]:
        return {k: v for k, v in self.state_dict().items() if not k.startswith("encoder.")}


def output_layer(width: int, spec: Spec) -> nn.Module:
    linear = nn.Linear(width, len(spec.labels) + len(FLAGS))
    # Flags are rare. A network that has to find that out saturates its states in doing so.
    nn.init.constant_(linear.bias[len(spec.labels) :], _RARE_FLAG_LOGIT)
    return nn.Sequential(nn.Dropout(spec.dropout), linear)
