"""Finding the speech in a recording."""

import numpy as np
from faster_whisper.vad import VadOptions, collect_chunks, get_speech_timestamps

from .audio import RATE

# Whisper reads 30 seconds at a time, and ends its sentence better with silence to spare.
LONGEST_PIECE_SECONDS = 28
_DETECTION = VadOptions(
    threshold=0.4,
    min_speech_duration_ms=100,
    max_speech_duration_s=LONGEST_PIECE_SECONDS,
    min_silence_duration_ms=600,
    speech_pad_ms=300,
)
_LEVEL, _QUIETEST, _BLOCK = 0.1, 3e-4, RATE // 20


def levelled(samples: np.ndarray) -> np.ndarray:
    """At one loudness, so that a microphone's gain does not pass for a raised voice."""
    blocks = np.pad(samples, (0, -len(samples) % _BLOCK)).reshape(-1, _BLOCK)
    # The fourth-loudest twentieth of a second, since the loudest may be a click.
    loud = np.sort(blocks.std(axis=1))[-4:][0]
    return (samples * (_LEVEL / max(loud, _QUIETEST))).clip(-1, 1).astype(np.float32)


def pieces(samples: np.ndarray) -> list[np.ndarray]:
    """The speech without its long pauses, in pieces that Whisper can read. Noise has none."""
    if not (spans := get_speech_timestamps(samples, _DETECTION)):
        return []
    found, _ = collect_chunks(samples, spans, max_duration=LONGEST_PIECE_SECONDS)
    return [piece for piece in found if len(piece)]
