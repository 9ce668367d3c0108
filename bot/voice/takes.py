"""A take is a labelled audio file as a network hears it: as it is, or varied for training."""

import random
from collections.abc import Callable
from pathlib import Path

import librosa
import numpy as np
from scipy.ndimage import uniform_filter

from .audio import RATE, decode
from .files import read_note, variation_of
from .settings import LONGEST_CLIPS
from .speech import LONGEST_PIECE_SECONDS, levelled, pieces

_MOST_BYTES = 4 * 2**30


class _Memory(dict[tuple[str, str, int], np.ndarray]):
    size = 0


# Shared by the epochs, folds and trials of one process. Once it is full, the rest are made anew.
MEMORY = _Memory()


def remembered_steps(
    source: str, take: str, steps: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """The `steps` of each piece of a take, joined. `source` names that function."""
    key = (source, take, Path(variation_of(take)[0]).stat().st_mtime_ns)
    if (found := MEMORY.get(key)) is None:
        found = np.concatenate([steps(piece) for piece in speech_of(take)])
        if MEMORY.size < _MOST_BYTES:
            MEMORY[key] = found
            MEMORY.size += found.nbytes
    return found


def speech_of(take: str) -> list[np.ndarray]:
    path, variation = variation_of(take)
    samples = levelled(read_note(Path(path), LONGEST_CLIPS, lambda b: decode(b, LONGEST_CLIPS)))
    # Someone labelled it, so it is read even where the detector finds no speech.
    speech = pieces(samples) or [samples[: LONGEST_PIECE_SECONDS * RATE]]
    rng = random.Random(f"{Path(path).name} {variation}")
    return [_varied(piece, variation, rng)[: 30 * RATE] for piece in speech]


def _varied(piece: np.ndarray, variation: str, rng: random.Random) -> np.ndarray:
    if variation == "noise":
        level = rng.uniform(0.005, 0.035) * np.abs(piece).max()
        noise = np.random.default_rng(rng.getrandbits(32)).normal(0, level, len(piece))
        return (piece + noise).astype(np.float32)
    if variation == "denoise":
        return _denoised(piece, rng.uniform(2, 8), 10 ** rng.uniform(-2.5, -1))
    if variation == "stretch":
        return librosa.effects.time_stretch(piece, rate=rng.uniform(0.8, 1.2), n_fft=512)
    if variation == "pitch":
        semitones = rng.choice([-1, 1]) * rng.uniform(0.7, 2)
        return librosa.effects.pitch_shift(piece, sr=RATE, n_steps=semitones, n_fft=512)
    return piece


def _denoised(piece: np.ndarray, strength: float, floor: float) -> np.ndarray:
    """As browsers and phones do. In a corpus only loud voices stand clear of the room's noise, so
    without such copies a network takes a clean recording for an angry one.
    """
    spectrum = librosa.stft(piece, n_fft=512)
    power = uniform_filter(np.abs(spectrum) ** 2, 3) + 1e-12
    noise = np.percentile(power, 15, axis=1, keepdims=True)
    kept = np.clip(1 - strength * noise / power, floor, 1)
    return levelled(librosa.istft(spectrum * kept, length=len(piece)))
