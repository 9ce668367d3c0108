"""The `voice` section of attune.yml."""

from importlib.util import find_spec
from typing import Annotated

import msgspec

from ..errors import AttuneError
from ..section import Section
from .errors import NoteTooLarge


class VoiceSettings(Section, frozen=True):
    # None: on wherever the extra is installed.
    enabled: bool | None = None
    # A folder from `attune train`, not the shipped tone model.
    model: str | None = None
    # A hub name or folder. None is the Whisper that the tone model was trained on.
    whisper: str | None = None
    max_seconds: Annotated[int, msgspec.Meta(ge=1, le=600)] = 120
    max_megabytes: Annotated[int, msgspec.Meta(ge=1, le=100)] = 25

    @property
    def is_on(self) -> bool:
        return has_voice() if self.enabled is None else self.enabled

    @property
    def max_bytes(self) -> int:
        return self.max_megabytes * 10**6

    def check_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise NoteTooLarge(f"A voice note may be at most {self.max_megabytes} MB.")


# Training reads what a desk would refuse.
LONGEST_CLIPS = VoiceSettings(max_seconds=600, max_megabytes=100)


def has_voice() -> bool:
    return all(find_spec(module) for module in ("faster_whisper", "librosa", "transformers"))


def require_voice() -> None:
    if not has_voice():
        raise AttuneError("Voice is not installed. Add the extra: rasa-attune[voice]")
