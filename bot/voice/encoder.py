"""Whisper's encoder, whose one pass serves both the words and the tone."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from faster_whisper.feature_extractor import FeatureExtractor
from safetensors import SafetensorError  # type: ignore[attr-defined]
from torch import Tensor
from torch.nn.functional import gelu
from transformers import AutoModel
from transformers.utils import logging

from ..emotion.model import has_gpu
from ..errors import AttuneError
from ..hub import fetch
from ..precision import has_bfloat16
from .audio import RATE

FRAMES_A_SECOND = 50
_SAMPLES_IN_A_FRAME = RATE // FRAMES_A_SECOND
_SILENT_FRAMES_KEPT = 15
# How many silent frames one may stand for, by the encoder's depth. Small bears far more than tiny.
_MERGED_BY_DEPTH, _MERGED_OTHERWISE = {4: 1, 12: 31}, 7


class States(NamedTuple):
    # (layer, frame, feature) over the speech alone.
    layers: Tensor
    # (frame, feature) from the last layer, and how many of Whisper's frames each stands for.
    last: np.ndarray
    counts: np.ndarray


class Encoder:
    """Whisper pads all speech to 30 seconds, and repeats itself if the padding is cut off.

    So the padding is thinned instead: one silent frame stands for many, and attention weighs it
    accordingly. The work then follows the length of the speech, and the words hardly change.
    """

    def __init__(self, name: str) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        device = torch.device("cuda" if has_gpu() else "cpu")
        dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
        try:
            whole = AutoModel.from_pretrained(fetch(name), dtype=dtype)
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).splitlines()[0]
            raise AttuneError(f"{name} does not hold a Whisper model: {cause}") from None
        if whole.config.model_type != "whisper":
            raise AttuneError(f"{name} holds a {whole.config.model_type}, not a Whisper model.")
        self.config = whole.config
        self._encoder = whole.encoder.to(device).eval()
        self._log_mel = FeatureExtractor(self.config.num_mel_bins)

    @torch.inference_mode()
    def __call__(self, piece: np.ndarray) -> States:
        encoder, spoken = self._encoder, math.ceil(len(piece) / _SAMPLES_IN_A_FRAME)
        merged = _MERGED_BY_DEPTH.get(len(encoder.layers), _MERGED_OTHERWISE)
        counts = frame_counts(spoken, self.config.max_source_positions, merged)
        padded = np.pad(piece, (0, len(counts) * _SAMPLES_IN_A_FRAME - len(piece)))
        like = encoder.conv1.weight
        mel = like.new_tensor(self._log_mel(padded, padding=0)[None])
        states = gelu(encoder.conv2(gelu(encoder.conv1(mel)))).transpose(1, 2)
        states = states.float() + encoder.embed_positions.weight[counts.cumsum() - 1]
        bias, layers = like.new_tensor(np.log(counts))[None, None, None], []
        for layer in encoder.layers:
            # Spelt out, so that the running sum keeps its precision.
            normed = layer.self_attn_layer_norm(states.to(like))
            states = states + layer.self_attn(normed, attention_mask=bias)[0]
            states = states + layer.fc2(gelu(layer.fc1(layer.final_layer_norm(states.to(like)))))
            layers.append(states[0, :spoken])
        last = encoder.layer_norm(states.to(like))[0].float().cpu().numpy()
        return States(torch.stack(layers).cpu(), last, counts)


def frame_counts(spoken: int, frames: int, merged: int) -> np.ndarray:
    """How many of Whisper's `frames` each computed one stands for."""
    whole = min(spoken + _SILENT_FRAMES_KEPT, frames)
    count, rest = divmod(frames - whole, merged)
    return np.array([1] * whole + [rest] * (rest > 0) + [merged] * count)


@lru_cache(maxsize=2)
def whisper_encoder(name: str) -> Encoder:
    return Encoder(name)
