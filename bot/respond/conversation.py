"""A conversation as plain data, whichever store it came from."""

from typing import Literal, NamedTuple

from ..emotion.reading import Reading

Sender = Literal["customer", "bot", "agent", "system"]


class Line(NamedTuple):
    sender: Sender
    text: str
    reading: Reading | None = None
    acknowledgement: bool = False
