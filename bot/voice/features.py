"""The 190 acoustic features of `dcrf-bilstm`, for each tenth of a second."""

from functools import cache

import librosa
import numpy as np
from librosa.filters import wavelet
from scipy.ndimage import uniform_filter1d

from .audio import RATE

FEATURES = 190
_WINDOW, _HOP, _FRAMES_IN_A_STEP = 1024, 512, 3
# The deviation of a cepstral coefficient, and its slopes, are taken over this many frames.
_CONTEXT = 9
_FEWEST_SAMPLES = _CONTEXT * _HOP
# From C2 upwards, in hertz.
_LOWEST_NOTE, _OCTAVES = 65.40639, 5


def acoustic_steps(piece: np.ndarray) -> np.ndarray:
    """(step, feature): 80 MFCC, 36 chroma, 64 log-mel, 6 contrast, 3 energy, 1 zero-crossing."""
    piece, feature = np.pad(piece, (0, max(0, _FEWEST_SAMPLES - len(piece)))), librosa.feature
    spectrum = np.abs(librosa.stft(piece, n_fft=_WINDOW, hop_length=_HOP))
    mel = librosa.power_to_db(feature.melspectrogram(S=spectrum**2, sr=RATE, n_mels=64))
    mfcc = feature.mfcc(S=mel, n_mfcc=20)
    variance = uniform_filter1d(mfcc**2, _CONTEXT) - uniform_filter1d(mfcc, _CONTEXT) ** 2
    notes = _constant_q(piece)
    energy = feature.rms(S=spectrum, frame_length=_WINDOW)
    loudness = librosa.amplitude_to_db(energy)
    rows = [
        mfcc,
        feature.delta(mfcc, width=_CONTEXT),
        feature.delta(mfcc, width=_CONTEXT, order=2),
        np.sqrt(variance.clip(0)),
        feature.chroma_stft(S=spectrum**2, sr=RATE, tuning=0),
        feature.chroma_cqt(C=notes, bins_per_octave=12),
        feature.chroma_cens(C=notes, bins_per_octave=12, win_len_smooth=_CONTEXT),
        mel,
        feature.spectral_contrast(S=spectrum, sr=RATE, n_bands=5),
        energy,
        loudness,
        feature.delta(loudness, width=_CONTEXT),
        feature.zero_crossing_rate(piece, frame_length=_WINDOW, hop_length=_HOP),
    ]
    count = min(row.shape[1] for row in rows) // _FRAMES_IN_A_STEP
    frames = np.concatenate([row[:, : count * _FRAMES_IN_A_STEP] for row in rows])
    return frames.T.reshape(count, _FRAMES_IN_A_STEP, FEATURES).mean(axis=1).astype(np.float16)


def _constant_q(piece: np.ndarray) -> np.ndarray:
    """`librosa.cqt` builds its filters on every call, which takes longer than all the rest."""
    filters = _wavelets()
    padded = np.pad(piece, filters.shape[1] // 2)
    frames = librosa.util.frame(padded, frame_length=filters.shape[1], hop_length=_HOP)
    return np.abs(filters @ frames.astype(filters.dtype))


@cache
def _wavelets() -> np.ndarray:
    notes = librosa.cqt_frequencies(12 * _OCTAVES, fmin=_LOWEST_NOTE)
    filters, lengths = wavelet(freqs=notes, sr=RATE, pad_fft=False)
    return (filters * np.sqrt(lengths)[:, None]).astype(np.complex64)
