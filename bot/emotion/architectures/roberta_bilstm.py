"""RoBERTa's token vectors pass through a BiLSTM, and attention pools its states."""

from typing import Any

from torch import Tensor, nn

from ..spec import Spec
from .adapted import AdaptedNetwork
from .base import output_layer
from .layers import attention_pool, both_ways, full_precision, mean_pool


class Network(AdaptedNetwork):
    def __init__(self, encoder: Any, spec: Spec) -> None:
        super().__init__(encoder, spec)
        width, size = encoder.config.hidden_size, spec.recurrent_size
        if "bilstm" not in spec.without:
            self.bilstm = nn.LSTM(width, size, batch_first=True, bidirectional=True)
            width = 2 * size
        if "attention" not in spec.without:
            self.attention = nn.Sequential(
                nn.Linear(width, size), nn.Tanh(), nn.Linear(size, 1, bias=False)
            )
        self.output = output_layer(width, spec)

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        with full_precision(ids):
            if "bilstm" not in self.spec.without:
                states = both_ways(self.bilstm, states, mask)
            if "attention" in self.spec.without:
                return self.output(mean_pool(states, mask))
            return self.output(attention_pool(states, self.attention(states), mask))
