"""A BERT-family encoder whose token vectors pass through a BiLSTM."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from ..reading import FLAGS
from ..spec import Spec


class Network(nn.Module):
    def __init__(self, encoder: Any, spec: Spec) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.bilstm = nn.LSTM(width, spec.recurrent_size, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.2)
        self.emotion = nn.Linear(2 * spec.recurrent_size + width, len(spec.labels))
        self.flags = nn.Linear(2 * spec.recurrent_size + width, len(FLAGS))

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """`mask` marks the real tokens of a padded batch; equal lengths need none."""
        layers = self.encoder(
            input_ids=ids, attention_mask=mask, output_hidden_states=True
        ).hidden_states
        # Recurrence in half precision is both slower on a CPU and less stable.
        with torch.autocast(ids.device.type, enabled=False):
            tokens: Any = layers[-1].float()
            if mask is not None:
                tokens = pack_padded_sequence(
                    tokens, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False
                )
            _, (ends, _) = self.bilstm(tokens)
            sentence = layers[-2][:, 0].float()
            features = self.dropout(torch.cat([ends[0], ends[1], sentence], dim=1))
            return torch.cat([self.emotion(features), self.flags(features)], dim=1)
