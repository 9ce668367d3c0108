"""Labelled clips: the public corpora by their file names, and lists of paths and labels."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from ..emotion.examples import Example, to_example
from ..emotion.reading import FLAGS
from ..errors import AttuneError
from ..tables import DELIMITED, JSON_LINES, TEXT_COLUMNS, Row, numbered_lines, read_rows, read_text
from .files import AUDIO, is_audio

# A low, slow voice passes for a sad one, so sadness is not among them.
UPSET_TONES = ("anger", "disgust", "frustration")

_PATH_COLUMNS = ("path", "file", "filename", "audio", "clip")
_SAMPLE_BYTES = 8000
_SEPARATOR = re.compile(r'\s*[,;|\t"]+\s*')
_SUFFIX = "|".join(map(re.escape, AUDIO))
_AUDIO_NAME = re.compile(rf"(?:{_SUFFIX})\b")
_PATH_FIRST = re.compile(rf'"?(.+?(?:{_SUFFIX}))(?:[\s,;|"]+(.*))?', re.IGNORECASE)
_SPELLINGS = {"angry": "anger", "happy": "joy", "happiness": "joy", "sad": "sadness"}
_SPELLINGS |= {"fearful": "fear", "disgusted": "disgust", "surprised": "surprise"}


def _codes(codes: str, labels: str) -> dict[str, str]:
    return dict(zip(codes.split(), labels.split(), strict=True))


_SIX = "anger disgust fear joy neutral sadness"
# For each corpus, the end of a clip's lower-case path without its suffix, and its labels' codes.
_CORPORA = {
    "crema-d": (
        r"/(?P<speaker>\d{4})_[a-z]{3}_(?P<label>[a-z]{3})_[a-z]{1,2}",
        _codes("ang dis fea hap neu sad", _SIX),
    ),
    "emodb": (
        r"/(?P<speaker>\d\d)[ab]\d\d(?P<label>[a-z])[a-z]",
        _codes("w e a f n t l", f"{_SIX} boredom"),
    ),
    "ravdess": (
        r"/0[1-3]-0[12]-(?P<label>\d\d)-\d\d-\d\d-\d\d-(?P<speaker>\d\d)",
        _codes("05 07 06 03 01 04 08 02", f"{_SIX} surprise calm"),
    ),
    "savee": (
        r"/(?P<speaker>dc|je|jk|kl)[/_](?P<label>[a-z]{1,2})\d\d",
        _codes("a d f h n sa su", f"{_SIX} surprise"),
    ),
    "tess": (
        r"/(?P<speaker>[oy])af?_[a-z]+_(?P<label>[a-z]+)",
        _codes("angry disgust fear happy neutral sad ps", f"{_SIX} surprise"),
    ),
}


def holds_clips(path: Path) -> bool:
    """Whether it is a folder with audio, or a list that names audio files and no messages."""
    if path.is_dir():
        return any(map(is_audio, path.rglob("*")))
    # A pipe can be read only once.
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            # Without its zero bytes, UTF-16 reads well enough for this.
            start = file.read(_SAMPLE_BYTES).replace(b"\0", b"").decode("latin-1").lower()
    except OSError:
        return False
    lines = [line.strip() for line in start.splitlines() if _SEPARATOR.sub("", line).strip()]
    named = sum(bool(_AUDIO_NAME.search(line)) for line in lines)
    has_text = any(set(_SEPARATOR.split(line)) & set(TEXT_COLUMNS) for line in lines)
    return is_audio(path) or (not has_text and named >= 2 and 2 * named >= len(lines))


def read_clips(paths: Iterable[Path], column: str | None = None) -> list[Example]:
    """The `text` of each example is the absolute path of its audio."""
    clips = []
    for path in paths:
        if not (found := list(_in_folder(path) if path.is_dir() else _listed(path, column))):
            raise AttuneError(
                f"{path} has no labelled clip. Name a folder of RAVDESS, TESS, SAVEE, EmoDB or "
                "CREMA-D, or a list with a `path` and a `label` for each clip."
            )
        clips += found
    return clips


def _in_folder(folder: Path) -> Iterator[Example]:
    files = (f for f in folder.absolute().rglob("*") if is_audio(f) and not f.name.startswith("."))
    clips = {path: _named(path) for path in sorted(files)}
    if unnamed := [path for path, clip in clips.items() if clip is None]:
        print(
            f"Left out for want of a label in the name: {len(unnamed)}, such as {unnamed[0]}",
            file=sys.stderr,
        )
    # Some downloads hold a corpus twice, in two folders.
    once = {(clip.speaker, path.stem.lower()): clip for path, clip in clips.items() if clip}
    yield from once.values()


def _named(path: Path) -> Example | None:
    name = path.with_suffix("").as_posix().lower()
    for corpus, (pattern, labels) in _CORPORA.items():
        if (match := re.search(pattern + "$", name)) and match["label"] in labels:
            emotions, speaker = {labels[match["label"]]: 1.0}, f"{corpus} {match['speaker']}"
            return Example(str(path), emotions, (None,) * len(FLAGS), str(path), corpus, speaker)
    return None


def _listed(path: Path, column: str | None) -> Iterator[Example]:
    """A relative path starts from the list's folder."""
    if is_audio(path):
        raise AttuneError(f"{path} is one clip. Name its folder, or a list of paths and labels.")
    for row in _rows(path, column):
        if (example := to_example(row)) is None or not example.emotions:
            continue
        if not (clip := (path.parent / Path(row.text).expanduser()).resolve()).is_file():
            raise AttuneError(f"{row.place}: there is no file {clip}.")
        named = _named(clip)
        yield example._replace(
            text=str(clip),
            flags=(None,) * len(FLAGS),
            emotions={_SPELLINGS.get(name, name): p for name, p in example.emotions.items()},
            speaker=str(row.fields.get("speaker") or (named.speaker if named else "")).lower(),
        )


def _rows(path: Path, column: str | None) -> Iterator[Row]:
    """A path shows where the rows begin, so a list needs no header if its paths come first."""
    suffix, lines = path.suffix.lower(), list(numbered_lines(read_text(path), path))
    above = list(takewhile(lambda line: not _PATH_FIRST.fullmatch(line[0]), lines))
    names = {name for line, _ in above for name in _SEPARATOR.split(line.lower())}
    if suffix in JSON_LINES or (suffix in DELIMITED and (column or names & set(_PATH_COLUMNS))):
        yield from read_rows(path, column, _PATH_COLUMNS)
        return
    for line, place in lines[len(above) :]:
        if _SEPARATOR.sub("", line):
            if not ((match := _PATH_FIRST.fullmatch(line)) and match[2]):
                raise AttuneError(f"{place}: expected the path of an audio file, then its label.")
            cells = _SEPARATOR.split(match[2])
            yield Row(match[1], dict(zip(("label", "speaker"), cells, strict=False)), place)
