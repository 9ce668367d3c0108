"""Whisper's decoder: from the encoder's states to words, or to none if they would be a guess."""

import math
import os
import re
import sys
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from ..hub import built, fetch, folder_stamp
from ..onnx_graph import TOKENIZER_FILE, threads
from .encoder import FRAMES_A_SECOND, States

_ENGLISH, _UNTIMED = "<|en|>", "<|notimestamps|>"
# In a long piece Whisper may skip sentences, unless it must say when each was spoken. A time is
# never sure to the fiftieth of a second, and that much of its doubt is not held against the words.
_TIMED_SECONDS, _DOUBT_OF_A_TIME = 8, 1.0
_LIKELY_LANGUAGE = 0.5
# The typical token's probability, times the probability that there is speech at all. Whisper's own
# limits let it put sentences, even insults, to a grunt, a crowd or speech played backwards.
_LEAST_CERTAINTY = 0.49
# Far more than the fastest talker needs, so a decoding that uses them all is going in circles.
_TOKENS_A_SECOND, _SPARE_TOKENS, _MOST_TOKENS = 10, 20, 220
# Whisper writes an order number as "10,482" or "1-0-4-8-2", which no bot's pattern expects.
_BROKEN_NUMBER = re.compile(
    r"(?<![\w$£€.,-])(?:\d{1,3}(?:,\d{3})+|\d(?:(?:-|,? )\d){3,})(?![\w-]|[.,]\d)"
)


class Transcriber:
    def __init__(self, name: str) -> None:
        folder = built(f"whisper-{folder_stamp(name)}", lambda out: _convert(name, out))
        self._model = ctranslate2.models.Whisper(
            os.fspath(folder), compute_type="int8", intra_threads=threads()
        )
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))

    def __call__(self, states: States) -> str:
        """The words of one piece of speech, or an empty string."""
        certainty, text = max(self._decode(states, task) for task in self._tasks(states))
        sure = certainty >= _LEAST_CERTAINTY and any(map(str.isalnum, text))
        return with_whole_numbers(text) if sure else ""

    def _tasks(self, states: States) -> list[list[str]]:
        """English is always tried, since Whisper can take an accent for another language."""
        if not self._model.is_multilingual:
            return [[]]
        language, probability = self._model.detect_language(_tensor(states.last))[0][0]
        languages = {_ENGLISH, language if probability >= _LIKELY_LANGUAGE else _ENGLISH}
        return [[language, "<|transcribe|>"] for language in languages]

    def _decode(self, states: States, task: list[str]) -> tuple[float, str]:
        seconds = states.layers.shape[1] / FRAMES_A_SECOND
        most = min(round(_TOKENS_A_SECOND * seconds) + _SPARE_TOKENS, _MOST_TOKENS)
        [result] = self._model.generate(
            _tensor(states.last.repeat(states.counts, axis=0)),
            [["<|startoftranscript|>", *task, *([] if seconds > _TIMED_SECONDS else [_UNTIMED])]],
            beam_size=1,
            # CTranslate2 gives half of this to the new tokens.
            max_length=2 * most,
            length_penalty=0,
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens, first_time = result.sequences_ids[0], self._tokenizer.token_to_id(_UNTIMED) + 1
        words = [token for token in tokens if token < first_time]
        score = result.scores[0] + _DOUBT_OF_A_TIME * (len(tokens) - len(words))
        certainty = math.exp(score / (len(words) + 1)) * (1 - result.no_speech_prob)
        return certainty if len(tokens) < most else 0, self._tokenizer.decode(words).strip()


def with_whole_numbers(text: str) -> str:
    return _BROKEN_NUMBER.sub(lambda number: re.sub(r"\D", "", number[0]), text)


def _tensor(frames: np.ndarray) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(frames[None]))


def _convert(name: str, out: Path) -> None:
    source = os.fspath(fetch(name))
    print("Preparing Whisper for this CPU (once)", file=sys.stderr)
    converter = ctranslate2.converters.TransformersConverter(source, copy_files=[TOKENIZER_FILE])
    converter.convert(os.fspath(out), quantization="int8", force=True)
