"""Between an audio file and its samples, which are always mono, at 16 kHz and from -1 to 1."""

import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby
from typing import Any

import av
import numpy as np

from .errors import BadNote, NoteTooLarge
from .settings import VoiceSettings

RATE = 16_000
# FFmpeg knows hundreds more, among them playlists that would make it open other files and hosts.
_CONTAINERS = "wav,flac,mp3,mov,ogg,matroska"
_UNREADABLE = "That is not audio that we can read. Use WAV, FLAC, MP3, M4A, Ogg or WebM."
# The last PyAV for Python 3.10 refuses a tag that is not UTF-8 unless told. Later ones never do.
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if hasattr(av.container.Container, "metadata_errors") else {}
)
# A recorder that stops at the limit runs a little over it.
_GRACE_SECONDS = 1


def decode(data: bytes, settings: VoiceSettings) -> np.ndarray:
    """It stops at the limit of length, whatever the file says of itself."""
    settings.check_size(len(data))
    blocks, room = [], (settings.max_seconds + _GRACE_SECONDS) * RATE
    try:
        for block in _blocks(data):
            blocks.append(block)
            if (room := room - len(block)) < 0:
                raise NoteTooLarge(f"A voice note may last at most {settings.max_seconds} seconds.")
        samples = np.concatenate(blocks)
    except (av.FFmpegError, IndexError, ValueError):
        raise BadNote(_UNREADABLE) from None
    return np.nan_to_num(samples).clip(-1, 1)


def to_mp3(samples: np.ndarray) -> bytes:
    """What every browser plays. It holds none of the tags or other streams of the original."""
    frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
    frame.rate, file = RATE, io.BytesIO()
    with av.open(file, "w", format="mp3") as container:
        stream = container.add_stream("mp3", RATE, layout="mono", bit_rate=32_000)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def _blocks(data: bytes) -> Iterator[np.ndarray]:
    # Recordings that were joined end to end may differ in rate or channels.
    for _, run in groupby(_frames(data), lambda f: (f.rate, f.layout.name, f.format.name)):
        resampler = av.AudioResampler("flt", "mono", RATE)
        for frame in chain(run, [None]):
            yield from (part.to_ndarray()[0] for part in resampler.resample(frame))


def _frames(data: bytes) -> Iterator[av.AudioFrame]:
    options = {"format_whitelist": _CONTAINERS}
    with av.open(io.BytesIO(data), "r", options=options, **_ANY_TAGS) as container:
        for packet in container.demux(container.streams.audio[0]):
            # A tag in the middle or at the end of an MP3 is a packet that holds no sound.
            with suppress(av.InvalidDataError):
                yield from packet.decode()
