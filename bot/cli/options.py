"""Arguments and output that several commands share."""

import json
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

import typer


class Format(str, Enum):
    text = "text"
    jsonl = "jsonl"


Files = Annotated[
    list[Path],
    typer.Argument(help="Messages: .txt (one a line), CSV, TSV, JSON Lines, or - for stdin."),
]
Column = Annotated[str | None, typer.Option(help="The column that holds the message.")]
OutputFormat = Annotated[Format, typer.Option("--format", case_sensitive=False)]
ModelDir = Annotated[
    Path | None,
    typer.Option("--model", help="A folder from `attune train`, not the shipped model."),
]
StateDir = Annotated[
    Path | None, typer.Option(help="Where the database and secrets live. [default: .attune]")
]


def printable(text: str) -> str:
    """Customers' text on one line, with nothing that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)


def with_range(figure: Mapping[str, float]) -> str:
    return "{value:.1%} ({low:.1%} to {high:.1%})".format(**figure)


def write_records(
    records: Iterable[Mapping[str, Any]], output: Format, columns: Sequence[str]
) -> None:
    """Print whole records as JSON Lines, or their `columns` for a person to read."""
    for record in records:
        if output is Format.jsonl:
            print(json.dumps(record))
        else:
            cells = ("-" if record[c] in (None, "") else printable(str(record[c])) for c in columns)
            print("  ".join(cell.ljust(11) for cell in cells).rstrip())
