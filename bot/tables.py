"""Messages in users' files: plain lines, CSV, TSV and JSON Lines."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from bs4 import UnicodeDammit

from .errors import AttuneError

TEXT_COLUMNS = ("text", "message", "utterance", "sentence", "content", "body")
DELIMITED = (".csv", ".tsv")
JSON_LINES = (".jsonl", ".ndjson", ".json")
MAX_FILE_BYTES = 500_000_000
MAX_MESSAGE_CHARACTERS = 100_000
_HEADER_WITHIN_ROWS = 20


class Row(NamedTuple):
    """One message. `fields` holds its other columns, by lower-case name."""

    text: str
    fields: dict[str, Any]
    place: str


def read_text(path: Path) -> str:
    """The text of a file, or of standard input for `-`."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            too_large = str(path) != "-" and path.stat().st_size > MAX_FILE_BYTES
            data = b"" if too_large else file.read()
    except OSError as error:
        raise AttuneError(f"Cannot read {path}: {error.strerror}.") from None
    if too_large:
        raise AttuneError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB. Split it.")
    # In a fixed order. A statistical guess takes some UTF-8 for Windows-1252, and garbles it.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
    if "\0" in text or (text and not encoding.startswith(("utf-", "windows-1252"))):
        raise AttuneError(f"{path} is not a text file. Save it as UTF-8 text, CSV or JSON Lines.")
    return text


def read_rows(
    path: Path, column: str | None = None, usual: tuple[str, ...] = TEXT_COLUMNS
) -> Iterator[Row]:
    """The messages of a file, by its suffix. `column` names the one that holds the text."""
    text = read_text(path)
    names = (_key(column),) if column else usual
    if path.suffix.lower() in DELIMITED:
        rows = _delimited(text, path, names)
    elif path.suffix.lower() in JSON_LINES:
        rows = _json_lines(text, path, names)
    else:
        rows = (Row(line, {}, place) for line, place in numbered_lines(text, path))
    for row in rows:
        if len(row.text) > MAX_MESSAGE_CHARACTERS:
            raise AttuneError(
                f"{row.place}: the message is over {MAX_MESSAGE_CHARACTERS:,} characters."
            )
        yield row


def read_messages(paths: Iterable[Path], column: str | None = None) -> Iterator[str]:
    return (row.text for path in paths for row in read_rows(path, column))


def _key(name: str) -> str:
    return " ".join(name.lower().split())


def numbered_lines(text: str, path: Path) -> Iterator[tuple[str, str]]:
    for number, match in enumerate(re.finditer(r"([^\r\n]*)(?:\r*\n|\r|$)", text), start=1):
        if line := match[1].strip():
            yield line, f"{path}, line {number}"


def _json_lines(text: str, path: Path, names: tuple[str, ...]) -> Iterator[Row]:
    for line, place in numbered_lines(text, path):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise AttuneError(f'{place}: expected one JSON object a line, like {{"text": "hi"}}.')
        fields = {_key(name): value for name, value in record.items()}
        message = next((fields.pop(name) for name in names if name in fields), None)
        if not isinstance(message, str):
            raise AttuneError(f'{place}: the object needs a "{names[0]}" that is a string.')
        yield Row(message.strip(), fields, place)


def _records(text: str, path: Path, delimiter: str) -> Iterator[tuple[list[str], str]]:
    """The rows that are not empty, each with the line that it starts on."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield [cell.strip() for cell in cells], f"{path}, line {start}"
            start = reader.line_num + 1
    except csv.Error as error:
        raise AttuneError(f"{path}, line {start}: {error}. Check its quotation marks.") from None


def _delimiter(text: str, path: Path, names: tuple[str, ...]) -> str:
    """The separator under which one of the first lines is a header that names the text."""
    order = "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|"
    for line, _ in islice(numbered_lines(text, path), _HEADER_WITHIN_ROWS):
        for delimiter in order:
            if any(_key(cell.strip(' "')) in names for cell in line.split(delimiter)):
                return delimiter
    raise AttuneError(
        f"{path}: no header names a column {' or '.join(map(repr, names))}. "
        "Add a header, or name the column with --column."
    )


def _delimited(text: str, path: Path, names: tuple[str, ...]) -> Iterator[Row]:
    records = _records(text, path, _delimiter(text, path, names))
    headers = ([_key(cell) for cell in cells] for cells, _ in records)
    header = next((cells for cells in headers if set(cells) & set(names)), None)
    if header is None:
        raise AttuneError(f"{path}: the header is inside quotation marks that never close.")
    name = next(name for name in names if name in header)
    if twice := [key for key in header if key and header.count(key) > 1]:
        raise AttuneError(f"{path}: the header has two columns named {twice[0]!r}.")
    for cells, place in records:
        if any(cells[len(header) :]):
            raise AttuneError(
                f"{place}: {len(cells)} cells under {len(header)} columns. "
                "Put a message that holds the separator in quotation marks."
            )
        if [_key(cell) for cell in cells] != header:
            fields = dict(zip(header, cells, strict=False))
            yield Row(fields.pop(name, ""), fields, place)
