"""The networks, by the name that config.yml and --architecture use.

Each module has a `Network`, a subclass of `base.Network`. This table imports none of them, so that
settings are checked without torch.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Architecture(NamedTuple):
    module: str
    # Where its settings differ from the defaults of `TrainingSettings`.
    recipe: Mapping[str, Any]
    # Of the settings that only some architectures have.
    takes: tuple[str, ...]
    # The range in which `attune tune` looks for a learning rate.
    learning_rates: tuple[float, float]
    window_tokens: int = 96
    # Whether its readings carry their predictive entropy.
    entropy: bool = False


_ON_FIXED_VECTORS = {"epochs": 10, "batch_size": 64, "learning_rate": 3e-3, "dropout": 0.3}

DEFAULT_ARCHITECTURE = "bert-bilstm"
ARCHITECTURES = {
    "bert-bilstm": Architecture("bert_bilstm", {}, ("encoder",), (5e-5, 2e-3)),
    "roberta-bilstm": Architecture(
        "roberta_bilstm",
        {
            "encoder": "FacebookAI/roberta-base",
            "recurrent_size": 256,
            "dropout": 0.3,
            "class_weights": "inverse",
            "augment": ("noise", "synonyms"),
        },
        ("encoder", "without"),
        (5e-5, 2e-3),
        window_tokens=128,
        entropy=True,
    ),
    "tcn-bigru": Architecture(
        "tcn_bigru",
        {**_ON_FIXED_VECTORS, "encoder": "sentence-transformers/all-MiniLM-L6-v2"},
        ("encoder", "vectors"),
        (2e-4, 2e-2),
    ),
    "ensemble": Architecture("ensemble", _ON_FIXED_VECTORS, ("vectors",), (2e-4, 2e-2)),
}
