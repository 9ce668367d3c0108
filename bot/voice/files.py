"""Audio files on disk."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ..errors import AttuneError
from .errors import BadNote
from .settings import VoiceSettings

AUDIO = (".wav", ".flac", ".mp3", ".m4a", ".mp4", ".ogg", ".oga", ".opus", ".webm", ".weba")
# No path can hold it.
_VARIED = "\0"

T = TypeVar("T")


def is_audio(path: str | Path) -> bool:
    return str(path).lower().endswith(AUDIO)


def read_note(path: Path, settings: VoiceSettings, use: Callable[[bytes], T]) -> T:
    """What `use` makes of a file's bytes. Any error names the file."""
    try:
        settings.check_size(path.stat().st_size)
        return use(path.read_bytes())
    except OSError as error:
        raise AttuneError(f"Cannot read {path}: {error.strerror}.") from None
    except BadNote as error:
        raise type(error)(f"{path}: {error}") from None


def varied(path: str, variation: str) -> str:
    """The name of a file's copy with more or less noise, or another speed or pitch."""
    return path + _VARIED + variation


def variation_of(take: str) -> tuple[str, str]:
    path, _, variation = take.partition(_VARIED)
    return path, variation
