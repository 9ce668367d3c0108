"""Whisper's decoder: from the encoder's states to words, or to none if they would be a guess."""

import os
import sys
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from ..hub import built, fetch, folder_stamp
from ..onnx_graph import TOKENIZER_FILE, threads
from .encoder import FRAMES_A_SECOND, States

_ENGLISH = "<|en|>"
# Whisper takes a strong accent for another language, so English gets the benefit of the doubt.
_SURELY_NOT_ENGLISH = 0.9
# Whisper's own signs of a guess: a low mean log-probability, and its token for no speech.
_LEAST_SCORE, _MOST_NO_SPEECH = -1.0, 0.6
# Far more than the fastest talker needs, so a decoding that uses them all is going in circles.
_TOKENS_A_SECOND, _SPARE_TOKENS, _MOST_TOKENS = 10, 20, 220
_BEAMS_FOR_A_SECOND_TRY = 4


class Transcriber:
    def __init__(self, name: str) -> None:
        folder = built(f"whisper-{folder_stamp(name)}", lambda out: _convert(name, out))
        self._model = ctranslate2.models.Whisper(
            os.fspath(folder), compute_type="int8", intra_threads=threads()
        )
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))

    def __call__(self, states: States) -> str:
        """The words of one piece of speech, or an empty string."""
        task = [self._language(states), "<|transcribe|>"] if self._model.is_multilingual else []
        prompt = ["<|startoftranscript|>", *task, "<|notimestamps|>"]
        padded = _tensor(states.last.repeat(states.counts, axis=0))
        seconds = states.layers.shape[1] / FRAMES_A_SECOND
        most = min(round(_TOKENS_A_SECOND * seconds) + _SPARE_TOKENS, _MOST_TOKENS)
        for beams in (1, _BEAMS_FOR_A_SECOND_TRY):
            [result] = self._model.generate(
                padded,
                [prompt],
                beam_size=beams,
                # CTranslate2 gives half of this to the new tokens.
                max_length=2 * most,
                return_scores=True,
                return_no_speech_prob=True,
            )
            if result.no_speech_prob > _MOST_NO_SPEECH:
                break
            tokens = result.sequences_ids[0]
            if result.scores[0] >= _LEAST_SCORE and len(tokens) < most:
                text = self._tokenizer.decode(tokens).strip()
                return text if any(map(str.isalnum, text)) else ""
        return ""

    def _language(self, states: States) -> str:
        """Told that other speech is English, Whisper would make up a translation."""
        language, probability = self._model.detect_language(_tensor(states.last))[0][0]
        return language if probability >= _SURELY_NOT_ENGLISH else _ENGLISH


def _tensor(frames: np.ndarray) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(frames[None]))


def _convert(name: str, out: Path) -> None:
    source = os.fspath(fetch(name))
    print("Preparing Whisper for this CPU (once)", file=sys.stderr)
    converter = ctranslate2.converters.TransformersConverter(source, copy_files=[TOKENIZER_FILE])
    converter.convert(os.fspath(out), quantization="int8", force=True)
