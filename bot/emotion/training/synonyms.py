"""Augmentation by WordNet synonyms that keep a word's part of speech and its polarity."""

import math
import os
import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ...errors import AttuneError
from ..extras import optional
from ..tagger import Word, training_tagger

_FILES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
_DEBIAN_FOLDER = "/usr/share/wordnet"
_SHARE_OF_WORDS = 0.1


class Synonyms:
    def __init__(self, wordnet: str | None, tagger: str) -> None:
        folder = wordnet or os.environ.get("WNSEARCHDIR") or _DEBIAN_FOLDER
        self._synonyms = read_wordnet(Path(folder).expanduser())
        vader = optional("vaderSentiment.vaderSentiment", "Augmenting with synonyms")
        self._valence = vader.SentimentIntensityAnalyzer().lexicon
        self._tagger = training_tagger(tagger)

    def reworded(self, texts: Sequence[str], rng: random.Random) -> list[str]:
        """Each text with a tenth of its words replaced, as far as they have synonyms."""
        pairs = zip(texts, self._tagger(texts), strict=True)
        return [self._reworded(text, words, rng) for text, words in pairs]

    def _reworded(self, text: str, words: Sequence[Word], rng: random.Random) -> str:
        choices = [(word, found) for word in words if (found := self._choices(text, word))]
        count = min(len(choices), math.ceil(_SHARE_OF_WORDS * len(words)))
        for word, found in sorted(rng.sample(choices, count), reverse=True):
            text = text[: word.start] + rng.choice(found) + text[word.end :]
        return text

    def _choices(self, text: str, word: Word) -> list[str]:
        # WordNet has base forms only, which would not fit in the place of "broke" or "parcels".
        if not word.kept or text[word.start : word.end].lower() != word.lemma:
            return []
        found = self._synonyms.get((word.lemma, word.part_of_speech), [])
        return [other for other in found if self._polarity(other) == self._polarity(word.lemma)]

    def _polarity(self, word: str) -> int:
        valence = self._valence.get(word, 0)
        return (valence > 0) - (valence < 0)


@cache
def read_wordnet(folder: Path) -> dict[tuple[str, str], list[str]]:
    """For a lemma and its part of speech, the other single words of its commonest sense.

    NLTK's reader refuses the database as Debian packs it, which has no `lexnames`.
    """
    synonyms = {}
    try:
        for part, suffix in _FILES.items():
            senses = {fields[0]: _members(fields) for fields in _records(folder / f"data.{suffix}")}
            for fields in _records(folder / f"index.{suffix}"):
                lemma, commonest = fields[0], fields[-int(fields[2])]
                if others := [word for word in senses[commonest] if word != lemma]:
                    synonyms[lemma, part] = others
    except (OSError, ValueError, LookupError):
        raise AttuneError(
            f"Augmenting with synonyms needs WordNet, and {folder} does not hold it. Install it: "
            "apt install wordnet-base, or name its `dict` folder in the setting `wordnet`."
        ) from None
    return synonyms


def _records(path: Path) -> list[list[str]]:
    """The licence at the top is indented, and a gloss follows a bar."""
    lines = path.read_text("utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def _members(fields: Sequence[str]) -> list[str]:
    words = (word.partition("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2])
    return [word for word in words if word.isalpha() and word.islower()]
