"""A BERT-family encoder whose token vectors pass through a BiLSTM."""

from typing import Any

import torch
from torch import Tensor, nn

from ..reading import FLAGS
from ..spec import Spec
from .adapted import AdaptedNetwork
from .layers import end_states, full_precision


class Network(AdaptedNetwork):
    def __init__(self, encoder: Any, spec: Spec) -> None:
        super().__init__(encoder, spec)
        width = encoder.config.hidden_size
        self.bilstm = nn.LSTM(width, spec.recurrent_size, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(spec.dropout)
        self.emotion = nn.Linear(2 * spec.recurrent_size + width, len(spec.labels))
        self.flags = nn.Linear(2 * spec.recurrent_size + width, len(FLAGS))

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        layers = self.encoder(
            input_ids=ids, attention_mask=mask, output_hidden_states=True
        ).hidden_states
        with full_precision(ids):
            ends = end_states(self.bilstm, layers[-1].float(), mask)
            sentence = layers[-2][:, 0].float()
            features = self.dropout(torch.cat([ends, sentence], dim=1))
            return torch.cat([self.emotion(features), self.flags(features)], dim=1)
