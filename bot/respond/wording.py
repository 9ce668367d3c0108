"""The approved words around a generated topic, and the sentences to fall back on."""

import re
import zlib
from collections.abc import Sequence
from typing import Annotated

import msgspec

from ..emotion.reading import DEFAULT_LABELS
from ..section import Section
from . import files
from .conversation import Line
from .tact import DE_ESCALATING, UPSET

TOPIC = "{topic}"
TONES = (*(label for label in DEFAULT_LABELS if label != "neutral"), UPSET, *DE_ESCALATING)
_APOLOGY = re.compile(r"\b(?:sorry|apolog)", re.IGNORECASE)

Sentences = Annotated[list[str], msgspec.Meta(min_length=1)]


class Tone(Section, frozen=True):
    frames: Sentences
    templates: Sentences

    def __post_init__(self) -> None:
        for frame in self.frames:
            if frame.count(TOPIC) != 1 or not opening_of(frame):
                raise ValueError(f"the frame {frame!r} needs some words and then one {TOPIC}")


class DraftWording(Section, frozen=True):
    taking_over: str
    recap: str
    closing: str
    calm: str


class Wording(Section, frozen=True):
    tones: dict[str, Tone]
    draft: DraftWording

    def __post_init__(self) -> None:
        if missing := [name for name in TONES if name not in self.tones]:
            raise ValueError(f"`tones` lacks {', '.join(missing)}")

    def frame(self, tone: str, lines: Sequence[Line]) -> str:
        """A frame for the last line, with an opening that is new to this chat if one is left."""
        frames, earlier = self.tones[tone].frames, said(lines)
        fresh = [f for f in frames if not any(s.startswith(opening_of(f)) for s in earlier)]
        return _pick(_tactful(fresh, earlier) or _tactful(frames, earlier) or frames, lines)

    def template(self, tone: str, lines: Sequence[Line]) -> str | None:
        """A sentence not yet said in this chat. Saying nothing is better than repeating one."""
        earlier = said(lines)
        fresh = _tactful([t for t in self.tones[tone].templates if t not in earlier], earlier)
        return _pick(fresh, lines) if fresh else None


def load_wording(folder: str | None) -> Wording:
    return files.read(files.find("wording.yml", folder), Wording)


def opening_of(frame: str) -> str:
    return frame.partition(TOPIC)[0].rstrip()


def said(lines: Sequence[Line]) -> list[str]:
    return [line.text for line in lines if line.acknowledgement]


def _tactful(sentences: list[str], earlier: list[str]) -> list[str]:
    just_apologised = bool(earlier and _APOLOGY.search(earlier[-1]))
    return [s for s in sentences if not (just_apologised and _APOLOGY.search(s))]


def _pick(sentences: list[str], lines: Sequence[Line]) -> str:
    """Varied between messages, yet the same for a retried one."""
    return sentences[zlib.crc32(ascii(lines[-1].text).encode()) % len(sentences)]
