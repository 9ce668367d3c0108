"""The default generator: a small causal model, as int8 ONNX on the CPU."""

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from jinja2.sandbox import ImmutableSandboxedEnvironment
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatResult

from ..errors import AttuneError
from ..hub import built, fetch
from .generator import Generator, Limits, result, split

BASE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SHIPPED_ADAPTER = Path(__file__).parent / "weights"
# Raise this when export.py writes something different.
_FORMAT = 1
_SENTENCE_ENDS = frozenset(".!?\n")
_SHOUTING = re.compile(r"\b[A-Z][A-Z']*(?:\W+[A-Z][A-Z']*\b)+|\b[A-Z]{5,}\b")

Cache = list[np.ndarray]


class Decoder:
    """Greedy decoding. Whatever a prompt shares with the one before is not computed again."""

    def __init__(self, folder: Path, threads: int) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Otherwise idle threads go on spinning, on the cores that Rasa needs to finish the turn.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx", options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        chat = json.loads((folder / "chat.json").read_text())
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        self._template = environment.from_string(chat["template"], chat["special_tokens"])
        self._end_tokens = chat["end_tokens"]
        past = [i for i in self._session.get_inputs() if i.name.startswith("past")]
        self._past_names = [i.name for i in past]
        empty = [np.zeros((1, i.shape[1], 0, i.shape[3]), np.float32) for i in past]
        # One tuple, replaced whole, so that threads can share it without a lock.
        self._previous: tuple[list[int], Cache] = ([], empty)

    def complete(
        self, turns: list[dict[str, str]], begun: str, limits: Limits
    ) -> tuple[str, float]:
        """The rest of the reply, and the probability that the model gave it."""
        prompt = self._template.render(messages=turns, add_generation_prompt=True) + begun
        steps = self._steps(self._tokenizer.encode(prompt, add_special_tokens=False).ids)
        written: list[int] = []
        confidence = 1.0
        for token, probability in steps:
            confidence *= probability
            if token in self._end_tokens:
                break
            written.append(token)
            ended = limits.one_sentence and _SENTENCE_ENDS & set(self._tokenizer.decode([token]))
            if ended or len(written) == limits.tokens:
                break
            limits.check_time()
        return self._tokenizer.decode(written), confidence

    def _steps(self, prompt: list[int]) -> Iterator[tuple[int, float]]:
        previous, cache = self._previous
        shared = 0
        while shared < min(len(previous), len(prompt) - 1) and previous[shared] == prompt[shared]:
            shared += 1
        logits, cache = self._run(prompt[shared:], [layer[:, :, :shared] for layer in cache])
        self._previous = (prompt, cache)
        while True:
            token = int(logits.argmax())
            yield token, float(1 / np.exp(logits - logits[token]).sum())
            logits, cache = self._run([token], cache)

    def _run(self, tokens: list[int], cache: Cache) -> tuple[np.ndarray, Cache]:
        inputs = {
            "input_ids": np.array([tokens], np.int64),
            "attention_mask": np.ones((1, cache[0].shape[2] + len(tokens)), np.int64),
            **dict(zip(self._past_names, cache, strict=True)),
        }
        logits, *cache = self._session.run(None, inputs)
        return logits[0, -1], cache


class LocalGenerator(Generator):
    decoder: Any

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        turns, begun = split(messages)
        text, confidence = self.decoder.complete(unshouted(turns), begun, kwargs["limits"])
        return result(begun + text, confidence)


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
