"""The default generator: a small causal model, as int8 ONNX on the CPU."""

import hashlib
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatResult

from ..errors import AttuneError
from ..hub import built, fetch
from .generator import Generator, result, split

BASE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SHIPPED_ADAPTER = Path(__file__).parent / "weights"
# Raise this when export.py writes something different.
_FORMAT = 1
_SHOUTING = re.compile(r"\b[A-Z][A-Z']*(?:\W+[A-Z][A-Z']*\b)+|\b[A-Z]{5,}\b")


class LocalGenerator(Generator):
    decoder: Any

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        turns, begun = split(messages)
        return result(*self.decoder.complete(unshouted(turns), begun, kwargs["limits"]))


def unshouted(turns: list[dict[str, str]]) -> list[dict[str, str]]:
    """A small model reads capitals badly, and would shout back."""
    return [t | {"content": _SHOUTING.sub(lambda m: m[0].lower(), t["content"])} for t in turns]


def build(model: str, adapter: Path | None) -> Path:
    """The cached folder that a Decoder reads, made on first use."""
    base = fetch(model)
    digest = hashlib.sha256(f"{_FORMAT} {base.absolute()}".encode())
    for weights in sorted(base.glob("*.safetensors")):
        digest.update(f"{weights.stat().st_size} {weights.stat().st_mtime_ns}".encode())
    if adapter:
        for name in ("adapter_config.json", "adapter_model.safetensors"):
            if not (adapter / name).is_file():
                raise AttuneError(
                    f"responder.adapter: {adapter} has no {name}. Name a LoRA folder."
                )
            digest.update((adapter / name).read_bytes())

    def export(folder: Path) -> None:
        print(f"Building the generator from {model} (once, about a minute)", file=sys.stderr)
        # Its own process, so that a server keeps neither torch's memory nor the exporter's noise.
        command = [sys.executable, "-m", f"{__package__}.export", base, folder, adapter or ""]
        run = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        if run.returncode:
            cause = run.stderr.strip().rpartition("\n")[2] or f"exit status {run.returncode}"
            raise AttuneError(
                f"Cannot build a local generator from {model} ({cause}). "
                "Name a Llama-style chat model, or use `generator: transformers`."
            )

    return built(f"generator-{digest.hexdigest()[:16]}", export)
