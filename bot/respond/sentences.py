"""Where a customer's sentences end."""

import re

_END = re.compile(r"(?<=[.!?])(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)\s+")


def sentences_of(text: str) -> list[str]:
    return _END.split(text)
