"""From a message to the token windows that the network reads."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

from emoji import replace_emoji
from tokenizers import Encoding, Tokenizer

from ..text import well_formed

# For each message, the windows that a network reads.
Inputs = Callable[[Sequence[str]], list[list[list[Any]]]]


def normalise(text: str) -> str:
    """One spelling for text that reads the same, with emoji as words that the encoder knows."""
    if not text.isascii():
        text = replace_emoji(well_formed(text), lambda _, data: f" {data['en'].replace('_', ' ')} ")
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_QUOTES)
        # Invisible characters would split a word in two.
        text = "".join(c for c in text if unicodedata.category(c) != "Cf")
    return _CHANT.sub(r"\1\1", " ".join(_LINK.sub(" link", text.lower()).split()) + " ").strip()


# The encoder loses the sense of a phrase that is said many times over.
_CHANT = re.compile(r"(?<!\S)((?:\S{1,30} ){1,12}?)\1{2,}")
# An address is many tokens of noise.
_LINK = re.compile(r"(?:https?://|pic\.twitter\.com/)[!-~]+")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Windows:
    """Splits a long message into overlapping windows, so that it is read to its end."""

    def __init__(self, tokenizer: Tokenizer, size: int, each_end: int | None = None) -> None:
        """With `each_end`, only that many of a message's first and last windows are kept."""
        self._each_end = each_end
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(size, stride=size // 4)
        # A customer who types "</s>" has typed four characters.
        self._tokenizer.encode_special_tokens = True

    def __call__(self, texts: Sequence[str]) -> list[list[list[int]]]:
        return [[window.ids for window in self._split(normalise(text))] for text in texts]

    def _split(self, normalised: str) -> list[Encoding]:
        first = self._tokenizer.encode(normalised)
        windows, count = [first, *first.overflowing], self._each_end
        return windows[:count] + windows[count:][-count:] if count else windows
