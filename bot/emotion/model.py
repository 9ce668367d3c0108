"""The classifier as its users see it."""

import shutil
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from ..errors import AttuneError
from ..hub import require_models
from ..tables import MAX_MESSAGE_CHARACTERS
from .architectures import is_speech
from .quick import is_plain
from .reading import Reading, make_reading
from .spec import SHIPPED, Spec, quick_reader, read_spec

if TYPE_CHECKING:
    from .scoring import Graph
    from .windows import Windows

_MESSAGES_AT_ONCE = 512


class EmotionModel:
    """Reads emotion, aggression, risk and requests for a person. Safe to share between threads."""

    def __init__(
        self,
        spec: Spec,
        windows: "Windows",
        graph: "Graph",
        backend: str,
        quick: "EmotionModel | None" = None,
    ) -> None:
        self.spec = spec
        self.backend = backend
        self._windows = windows
        self._graph = graph
        self._quick = quick

    @classmethod
    def load(
        cls, folder: str | Path | None = None, device: str = "auto", *, each_end: int | None = None
    ) -> "EmotionModel":
        """Load the shipped model, or one from `attune train`.

        `device` is "cpu" (int8 ONNX Runtime), "cuda" (torch), "torch-cpu" (the exact reference),
        or "auto": CUDA where there is a GPU, and otherwise the CPU. `each_end` bounds the
        time for one message: only so many windows are read from its start, and from its end.
        """
        if device not in ("auto", "cpu", "cuda", "torch-cpu"):
            raise AttuneError(f"Unknown device {device!r}. Choose auto, cpu, cuda or torch-cpu.")
        model = Path(folder) if folder else SHIPPED
        spec = read_spec(model)
        if is_speech(spec.architecture):
            raise AttuneError(f"{model} reads speech, not text: it is a {spec.architecture}.")
        require_models()
        from .vocabulary import open_windows

        if device in ("auto", "cuda"):
            if (gpu := has_gpu()) is False and device == "cuda":
                raise AttuneError("No CUDA device is available. Use the device auto or cpu.")
            device = "cuda" if gpu else "cpu"
        if device == "cpu":
            from ..onnx_graph import OnnxGraph
            from .bundle import serving_folder

            graph = OnnxGraph(serving_folder(model))
            windows = open_windows(spec, model, graph.tokenizer, each_end)
            pupil = quick_reader(model)
            quick = cls.load(pupil, device, each_end=each_end) if pupil else None
            return cls(spec, windows, graph, "onnx-int8", quick)

        from .cuda_graphs import CudaGraphs
        from .network import for_inference, load_network
        from .torch_graph import torch_logits

        network, tokenizer = load_network(spec, model)
        network = for_inference(network)
        windows = open_windows(spec, model, tokenizer, each_end)
        if device == "cuda":
            network.to_gpu()
            return cls(spec, windows, CudaGraphs(network), "torch-cuda")
        return cls(spec, windows, partial(torch_logits, network), "torch-cpu")

    def predict(self, texts: Iterable[str]) -> list[Reading]:
        """A reading for each text, in order."""
        return [reading for _, reading in self.stream(texts)]

    def stream(self, texts: Iterable[str]) -> Iterator[tuple[str, Reading]]:
        """Each text with its reading, in memory that does not grow with their number."""
        if isinstance(texts, str):
            raise TypeError("Expected a list of messages, not one string: pass [text].")
        remaining = iter(texts)
        while chunk := list(islice(remaining, _MESSAGES_AT_ONCE)):
            yield from zip(chunk, self._read_quickly(chunk), strict=True)

    def _read_quickly(self, texts: list[str]) -> Iterable[Reading]:
        """The quick reader goes first, if there is one, and this model reads what it doubts."""
        if self._quick is None:
            return self._read(texts)
        readings = self._quick.predict(texts)
        if doubted := [row for row, reading in enumerate(readings) if not is_plain(reading)]:
            for row, reading in zip(doubted, self._read([texts[r] for r in doubted]), strict=True):
                readings[row] = reading
        return readings

    def _read(self, texts: list[str]) -> Iterator[Reading]:
        from .scoring import entropy, message_logits, probabilities

        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"A message must be a string, not {type(text).__name__}.")
            if len(text) > MAX_MESSAGE_CHARACTERS:
                raise AttuneError(f"A message is over {MAX_MESSAGE_CHARACTERS:,} characters.")
        spec = self.spec
        scores, flags = probabilities(message_logits(self._graph, self._windows(texts), spec), spec)
        thresholds = msgspec.structs.asdict(spec.thresholds)
        rows = zip(scores.tolist(), flags.tolist(), entropy(scores).tolist(), strict=True)
        for row, row_flags, doubt in rows:
            by_label = dict(zip(spec.labels, row, strict=True))
            reading = make_reading(by_label, row_flags, spec.upset, thresholds, spec.version)
            if spec.entropy:
                reading["entropy"] = round(doubt, 4)
            yield reading


def has_gpu() -> bool:
    # Importing torch costs seconds and hundreds of megabytes, which a CPU host never needs.
    if not (Path("/dev/nvidiactl").exists() or shutil.which("nvidia-smi")):
        return False
    import torch

    return torch.cuda.is_available()
