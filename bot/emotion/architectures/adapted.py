"""Networks that fine-tune a pretrained encoder through a low-rank adapter."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from peft.tuners.lora import LoraLayer
from tokenizers import Tokenizer
from torch import Tensor

from ...precision import has_bfloat16
from ..examples import Example
from ..network import encoder_folder, load_backbone
from ..spec import Spec
from ..training.settings import TrainingSettings
from .base import Network

_ADAPTER = "adapter."


class AdaptedNetwork(Network):
    def __init__(self, encoder: Any, spec: Spec) -> None:
        super().__init__(spec)
        adapter = LoraConfig(r=spec.adapter_rank, lora_alpha=64, target_modules="all-linear")
        self.encoder = get_peft_model(encoder, adapter)
        self.padding = encoder.config.pad_token_id or 0

    @classmethod
    def on_encoder(cls, spec: Spec, folder: Path) -> tuple[Network, Tokenizer]:
        encoder, tokenizer = load_backbone(folder)
        return cls(encoder, spec), tokenizer

    @classmethod
    def untrained(
        cls, spec: Spec, examples: Sequence[Example], settings: TrainingSettings
    ) -> tuple[Network, Tokenizer]:
        return cls.on_encoder(spec, encoder_folder(spec))

    @classmethod
    def stored(cls, spec: Spec, model: Path) -> tuple[Network, Tokenizer]:
        return cls.on_encoder(spec, encoder_folder(spec, model))

    def prepare(self, windows: Sequence[Sequence[Any]]) -> None:
        """Cast the frozen layers once, where autocast would do it at every step."""
        if has_bfloat16(self.device):
            for layer in self.encoder.modules():
                if isinstance(layer, LoraLayer):
                    layer.base_layer.bfloat16()
                    layer.cast_input_dtype_enabled = False

    def finish(self) -> None:
        self.encoder = self.encoder.merge_and_unload()

    def set_trained_weights(self, weights: dict[str, Tensor]) -> None:
        ours = {k.removeprefix(_ADAPTER): v for k, v in weights.items() if k.startswith(_ADAPTER)}
        set_peft_model_state_dict(self.encoder, ours)
        super().set_trained_weights(weights)

    def _trained(self) -> dict[str, Tensor]:
        adapter = get_peft_model_state_dict(self.encoder, save_embedding_layers=False)
        return {_ADAPTER + name: value for name, value in adapter.items()} | super()._trained()
