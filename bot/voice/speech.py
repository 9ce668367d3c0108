"""Finding the speech in a recording."""

from collections.abc import Iterator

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
# A shout is this many blocks that are nearly as loud as anything, and well above the background.
_SHOUT_BLOCKS, _SHOUT_LEVEL, _OVER_BACKGROUND = 6, _LEVEL / 3, 3

Span = dict[str, int]


def levelled(samples: np.ndarray) -> np.ndarray:
    """At one loudness, so that a microphone's gain does not pass for a raised voice."""
    # The fourth-loudest block, since the loudest may be a click.
    loud = np.sort(_loudness(samples))[-4:][0]
    return (samples * (_LEVEL / max(loud, _QUIETEST))).clip(-1, 1).astype(np.float32)


def pieces(samples: np.ndarray, shouts: bool = False) -> list[np.ndarray]:
    """The speech without its long pauses, in pieces that Whisper can read. Steady noise has none.

    The detector misses some angry and frightened `shouts`, which are then left to Whisper.
    """
    spans = get_speech_timestamps(samples, _DETECTION)
    if shouts:
        spans = sorted([*spans, *_loud_gaps(samples, spans)], key=lambda span: span["start"])
    found, _ = collect_chunks(samples, spans, max_duration=LONGEST_PIECE_SECONDS)
    return [piece for piece in found if len(piece)]


def _loud_gaps(samples: np.ndarray, spans: list[Span]) -> Iterator[Span]:
    loudness, longest = _loudness(samples), LONGEST_PIECE_SECONDS * RATE
    loud = loudness > max(_SHOUT_LEVEL, _OVER_BACKGROUND * np.percentile(loudness, 10))
    edges = [0, *(span[edge] for span in spans for edge in ("start", "end")), len(samples)]
    for after, before in zip(edges[::2], edges[1::2], strict=True):
        for start in range(after, before, longest):
            end = min(start + longest, before)
            if loud[start // _BLOCK : end // _BLOCK].sum() >= _SHOUT_BLOCKS:
                yield {"start": start, "end": end}


def _loudness(samples: np.ndarray) -> np.ndarray:
    """Of each twentieth of a second."""
    return np.pad(samples, (0, -len(samples) % _BLOCK)).reshape(-1, _BLOCK).std(axis=1)
