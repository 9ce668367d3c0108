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
    # Whether it reads the tone of audio, not text.
    speech: bool = False


_ON_FIXED_VECTORS = {"epochs": 10, "batch_size": 64, "learning_rate": 3e-3, "dropout": 0.3}
_ON_SPEECH = {"epochs": 8, "patience": 8, "learning_rate": 1e-3, "dropout": 0.3}

DEFAULT_ARCHITECTURE = "bert-bilstm"
DEFAULT_FOR_SPEECH = "whisper-head"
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
    "whisper-head": Architecture(
        "whisper_head",
        {**_ON_SPEECH, "encoder": "openai/whisper-small", "augment": ("denoise",)},
        ("encoder",),
        (1e-4, 1e-2),
        window_tokens=60,
        speech=True,
    ),
    "dcrf-bilstm": Architecture(
        "dcrf_bilstm",
        {**_ON_SPEECH, "recurrent_size": 512, "augment": ("noise", "stretch", "pitch")},
        ("pca",),
        (1e-4, 1e-2),
        window_tokens=60,
        speech=True,
    ),
}
FOR_TEXT = tuple(name for name, architecture in ARCHITECTURES.items() if not architecture.speech)


def is_speech(architecture: object) -> bool:
    return any(known.speech for name, known in ARCHITECTURES.items() if name == architecture)
