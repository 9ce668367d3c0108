"""Labelled messages, as the trainer and the evaluator take them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import AttuneError
from ..tables import DELIMITED, JSON_LINES, Row, read_rows

SUFFIXES = (*DELIMITED, *JSON_LINES, ".txt")
EMOTION_COLUMNS = ("emotion", "label")
# The names under which a file may give each flag, in the order of reading.FLAGS.
FLAG_COLUMNS = (("aggressive", "aggression"), ("safety",), ("requested",))
_ANSWERS = {"true": 1.0, "yes": 1.0, "y": 1.0, "1": 1.0, "1.0": 1.0}
_ANSWERS |= {"false": 0.0, "no": 0.0, "n": 0.0, "0": 0.0, "0.0": 0.0}


class Example(NamedTuple):
    """`emotions` gives each right label its share, best first. A flag of None is unlabelled."""

    text: str
    emotions: Mapping[str, float]
    flags: tuple[float | None, ...]
    place: str = ""
    kind: str = ""
    # Of a clip, whose `text` is its path.
    speaker: str = ""

    @property
    def emotion(self) -> str | None:
        return next(iter(self.emotions), None)


def read_examples(paths: Iterable[Path], column: str | None = None) -> list[Example]:
    examples = []
    for path in paths:
        found = [example for row in _rows(path, column) if (example := to_example(row))]
        if not found:
            raise AttuneError(
                f"{path} has no labelled message. Give each an `emotion` (or `label`), "
                "`aggressive`, `safety` or `requested`."
            )
        examples += found
    return examples


def to_example(row: Row) -> Example | None:
    """The row's labels, or None if it has none."""
    named = _first(row.fields, EMOTION_COLUMNS)
    labels = [] if named is None else named if isinstance(named, list) else [named]
    names = list(dict.fromkeys(label_name(str(label)) for label in labels))
    shares = [1.0] if len(names) == 1 else [0.7, *(0.3 / (len(names) - 1) for _ in names[1:])]
    flags = tuple(_flag(row, columns) for columns in FLAG_COLUMNS)
    if not names and all(flag is None for flag in flags):
        return None
    if not row.text:
        raise AttuneError(f"{row.place}: there is a label but no message.")
    emotions = dict(zip(names, shares, strict=False))
    return Example(row.text, emotions, flags, row.place, str(row.fields.get("kind") or ""))


def label_name(written: str) -> str:
    """An accent can be saved as one character or as two."""
    return unicodedata.normalize("NFC", written.strip().lower())


def check_labels(examples: Iterable[Example], labels: Sequence[str], remedy: str = "") -> None:
    for example in examples:
        for label in example.emotions:
            if label not in labels:
                raise AttuneError(
                    f"{example.place}: unknown emotion {label!r}. "
                    f"The labels are {', '.join(labels)}. {remedy}".strip()
                )


def _rows(path: Path, column: str | None) -> Iterator[Row]:
    for row in read_rows(path, column):
        if path.suffix.lower() in DELIMITED + JSON_LINES:
            yield row
            continue
        if not (line := row.text.rstrip("; \t")):
            continue
        at = max(line.rfind(";"), line.rfind("\t"))
        if at < 0:
            raise AttuneError(
                f"{row.place}: expected `text;label`. For a file with a header, a title or "
                "commas, end its name in .csv."
            )
        text, label = _unquoted(line[:at]), _unquoted(line[at + 1 :])
        if not (text.lower() == "text" and label.lower() in EMOTION_COLUMNS):
            yield Row(text, {"emotion": label}, row.place)


def _unquoted(cell: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell := cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _first(fields: Mapping[str, Any], columns: Sequence[str]) -> Any:
    return next((fields[c] for c in columns if fields.get(c) not in (None, "")), None)


def _flag(row: Row, columns: Sequence[str]) -> float | None:
    value = _first(row.fields, columns)
    if value is None:
        return None
    if (answer := _ANSWERS.get(str(value).lower())) is None:
        raise AttuneError(f"{row.place}: `{columns[0]}` must be true or false, not {value!r}.")
    return answer
