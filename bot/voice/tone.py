"""The tone model as its users see it."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from ..emotion.architectures import is_speech
from ..emotion.network import for_inference, load_network
from ..emotion.reading import Tone
from ..emotion.scoring import message_logits, probabilities
from ..emotion.spec import read_spec
from ..emotion.torch_graph import torch_logits
from ..errors import AttuneError
from .encoder import States

SHIPPED_TONE = Path(__file__).parent / "weights"
DEFAULT_WHISPER = "openai/whisper-small"


class ToneModel:
    backend = "torch-cpu"

    def __init__(self, folder: str | Path | None = None, whisper: str | None = None) -> None:
        """`whisper` is where to find the Whisper that a `whisper-head` was trained on."""
        model = Path(folder).expanduser() if folder else SHIPPED_TONE
        spec = read_spec(model)
        if not is_speech(spec.architecture):
            raise AttuneError(f"{model} reads text, not speech: it is a {spec.architecture}.")
        self.whisper = whisper or spec.encoder or DEFAULT_WHISPER
        self.spec = replace(spec, encoder=self.whisper) if spec.encoder else spec
        self._network = for_inference(load_network(self.spec, model)[0])

    def predict(self, paths: Iterable[str]) -> list[Tone]:
        """The tone of each audio file, with no transcript."""
        inputs = self._network.inputs(None)
        return [self._tone(inputs([path])[0]) for path in paths]

    def read(self, heard: Sequence[tuple[np.ndarray, States]]) -> Tone:
        """The tone of one note, from each piece of its speech and Whisper's states for that."""
        steps = np.concatenate([self._network.steps(*piece) for piece in heard])
        return self._tone(self._network.windows(steps))

    def _tone(self, windows: list[list]) -> Tone:
        spec = self.spec
        logits = message_logits(partial(torch_logits, self._network), [windows], spec)
        scores = dict(zip(spec.labels, probabilities(logits, spec)[0][0].tolist(), strict=True))
        emotion = max(scores, key=scores.__getitem__)
        return Tone(
            emotion=emotion,
            confidence=round(scores[emotion], 4),
            scores={label: round(score, 4) for label, score in scores.items()},
            upset=round(sum(scores[label] for label in spec.upset), 4),
            model=spec.version,
        )
