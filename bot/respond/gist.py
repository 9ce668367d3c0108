"""The part of a long message that a generator is shown. A small model loses its way in more."""

import re
from collections.abc import Callable

from .prompts import clipped, plain
from .sentences import sentences_of

_CHARACTERS = 240
# A row of one emoji costs three tokens apiece and says no more than the first.
_RUN = re.compile(r"([^\w\s])\1{3,}")


def gist(message: str, signs: Callable[[str], int]) -> str:
    """All of a short line of text. Of a long one, the sentences with most `signs`, in order."""
    message = _RUN.sub(r"\1", message)
    if len(message) <= _CHARACTERS:
        return plain(message)
    sentences = [clipped(plain(part), _CHARACTERS) for part in sentences_of(message)]
    scores = [signs(sentence) for sentence in sentences]
    if not any(scores):
        return clipped(plain(message), _CHARACTERS)
    kept, room = [], _CHARACTERS
    for at in sorted(range(len(sentences)), key=lambda at: -scores[at]):
        if scores[at] and len(sentences[at]) <= room:
            kept.append(at)
            room -= len(sentences[at]) + 1
    # "It won't start" needs the sentence before, which says what "it" is.
    first = min(kept)
    if first and len(sentences[first - 1]) <= room:
        kept.append(first - 1)
    return " ".join(sentences[at] for at in sorted(kept)).strip()
