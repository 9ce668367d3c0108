"""Notes whose words are known, and the errors in what was heard of them."""

import re
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

# What the actors of CREMA-D say, but for the sentence with a number in it.
_SENTENCES = {
    "TIE": "That is exactly what happened",
    "IOM": "I'm on my way to the meeting",
    "IWW": "I wonder what this is about",
    "TAI": "The airplane is almost full",
    "MTI": "Maybe tomorrow it will be cold",
    "IWL": "I would like a new alarm clock",
    "ITH": "I think I have a doctor's appointment",
    "DFA": "Don't forget a jacket",
    "ITS": "I think I've seen this before",
    "TSI": "The surface is slick",
    "WSI": "We'll stop in a couple of minutes",
}


def sentence_of(clip: str | Path) -> str | None:
    return _SENTENCES.get(Path(clip).name.split("_")[1])


def word_errors(said: Sequence[str], heard: Sequence[str]) -> float:
    pairs = [(_words(a), _words(b)) for a, b in zip(said, heard, strict=True)]
    return sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(a) for a, _ in pairs)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower().replace("'", ""))
