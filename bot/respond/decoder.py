"""Beam search over the ONNX graph that export.py writes."""

import json
from pathlib import Path

import numpy as np
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ..emotion.scoring import softmax
from .generator import Candidate, Limits

# Greedy decoding talks itself into clumsy topics. A longer text is not worth the search.
_BEAMS_FOR_A_SENTENCE = 4
# A beam is dropped when a finished text is this many times as likely.
_HOPELESS = 4
# One that is this unlikely beside the best is not even started.
_NEGLIGIBLE = 0.01
_SENTENCE_ENDS = frozenset(".!?\n")

Cache = list[np.ndarray]


class Decoder:
    """Whatever a prompt shares with the one before is not computed again."""

    def __init__(self, folder: Path, threads: int) -> None:
        from tokenizers import Tokenizer

        from ..onnx_graph import cpu_session

        self._session = cpu_session(folder / "model.onnx", threads)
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

    def complete(self, turns: list[dict[str, str]], begun: str, limits: Limits) -> list[Candidate]:
        """The likeliest replies that start with `begun`, best first."""
        prompt = self._template.render(messages=turns, add_generation_prompt=True) + begun
        chances, cache = self._prefill(self._tokenizer.encode(prompt, add_special_tokens=False).ids)
        width = _BEAMS_FOR_A_SENTENCE if limits.one_sentence else 1
        beams: list[list[int]] = [[]]
        finished: list[tuple[float, list[int]]] = []
        while True:
            best = _largest(chances.ravel(), width)
            live = []
            for row, token in zip(*np.unravel_index(best, chances.shape), strict=True):
                chance, tokens = float(chances[row, token]), [*beams[row], int(token)]
                if token in self._end_tokens:
                    finished.append((chance, beams[row]))
                elif self._is_complete(tokens, limits):
                    finished.append((chance, tokens))
                else:
                    live.append((row, tokens, chance))
            finished.sort(reverse=True)
            live = [beam for beam in live if not finished or beam[2] * _HOPELESS > finished[0][0]]
            if not live:
                return [Candidate(begun + self._tokenizer.decode(t), p) for p, t in finished]
            limits.check_time()
            rows, beams, so_far = map(list, zip(*live, strict=True))
            chances, cache = self._run([b[-1:] for b in beams], [layer[rows] for layer in cache])
            chances *= np.array(so_far, chances.dtype)[:, None]

    def _is_complete(self, tokens: list[int], limits: Limits) -> bool:
        ended = limits.one_sentence and _SENTENCE_ENDS & set(self._tokenizer.decode(tokens[-1:]))
        return bool(ended) or len(tokens) == limits.tokens

    def _prefill(self, prompt: list[int]) -> tuple[np.ndarray, Cache]:
        previous, cache = self._previous
        shared = 0
        while shared < min(len(previous), len(prompt) - 1) and previous[shared] == prompt[shared]:
            shared += 1
        chances, cache = self._run([prompt[shared:]], [layer[:, :, :shared] for layer in cache])
        self._previous = (prompt, cache)
        return chances, cache

    def _run(self, rows: list[list[int]], cache: Cache) -> tuple[np.ndarray, Cache]:
        """For each row of new tokens, the chance of every token that could follow."""
        inputs = {
            "input_ids": np.array(rows, np.int64),
            "attention_mask": np.ones((len(rows), cache[0].shape[2] + len(rows[0])), np.int64),
            **dict(zip(self._past_names, cache, strict=True)),
        }
        logits, *cache = self._session.run(None, inputs)
        return softmax(logits[:, -1]), cache


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the largest. Nearly all are tiny, and ranking them would cost milliseconds."""
    contenders = np.flatnonzero(values >= values.max() * _NEGLIGIBLE)
    return contenders[np.argsort(values[contenders])[-count:]]
