"""The words that a network with static vectors knows, and how a message becomes their numbers."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tokenizers import Encoding, Regex, Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import Split
from tokenizers.processors import TemplateProcessing

from ..errors import AttuneError
from .spec import VOCABULARY_DIR, Spec
from .tagger import Tagger, Word
from .windows import Windows, normalise

# The first entries of every vocabulary. No message can spell them, since it is lower-cased.
RESERVED = ("[NONE]", "[UNKNOWN]")
_NONE, _UNKNOWN = range(len(RESERVED))
# A fused token is one number: its word piece, plus its lemma's number times this.
PIECES = 2**20

_WORDS_FILE, _TAGGER_DIR = "words.json", "tagger"
# As GloVe splits them: "don't" is "do" and "n't", and an emoticon stays whole.
_WORD = Split(Regex(r"\w{1,40}(?=n't)|n't|'?\w{1,40}|[^\w\s]{1,3}"), "removed", invert=True)


class Vocabulary(NamedTuple):
    """With a tagger its words are lemmas, and stop words are not among them."""

    words: Sequence[str]
    tagger: Tagger | None

    @classmethod
    def load(cls, model: Path) -> "Vocabulary":
        folder = model / VOCABULARY_DIR
        try:
            listed = json.loads((folder / _WORDS_FILE).read_bytes())
            words, tagged = listed["words"], listed["tagged"]
        except (OSError, ValueError, LookupError, TypeError):
            raise AttuneError(f"{folder} is missing or damaged. Train the model again.") from None
        return cls(words, Tagger(folder / _TAGGER_DIR) if tagged else None)

    def save(self, model: Path) -> None:
        folder = model / VOCABULARY_DIR
        folder.mkdir(exist_ok=True)
        listed = {"tagged": bool(self.tagger), "words": self.words}
        (folder / _WORDS_FILE).write_text(json.dumps(listed))
        if self.tagger:
            self.tagger.save(folder / _TAGGER_DIR)

    @property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def tokenizer(self) -> Tokenizer:
        """Into whole words, after a mark that keeps an empty message from having no token."""
        tokenizer, mark = Tokenizer(WordLevel(self.numbers, RESERVED[_UNKNOWN])), RESERVED[_NONE]
        tokenizer.pre_tokenizer = _WORD
        tokenizer.post_processor = TemplateProcessing(f"{mark} $A", special_tokens=[(mark, _NONE)])
        return tokenizer

    def windows(self, tokenizer: Tokenizer, size: int, each_end: int | None = None) -> Windows:
        if self.tagger:
            return FusedWindows(tokenizer, size, each_end, self.tagger, self.numbers)
        return Windows(tokenizer, size, each_end)


def words_of(texts: Sequence[str], tagger: Tagger | None) -> list[list[str]]:
    texts = [normalise(text) for text in texts]
    if tagger:
        return [[word.lemma for word in words if word.kept] for words in tagger(texts)]
    return [[word for word, _ in _WORD.pre_tokenize_str(text)] for text in texts]


def open_windows(spec: Spec, model: Path, tokenizer: Tokenizer, each_end: int | None) -> Windows:
    """How the model in a folder reads a message. This needs no network to be built."""
    make = Vocabulary.load(model).windows if spec.vectors else Windows
    return make(tokenizer, spec.window_tokens, each_end)


class FusedWindows(Windows):
    """Each word piece carries the number of the lemma that it is part of."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        size: int,
        each_end: int | None,
        tagger: Tagger,
        numbers: dict[str, int],
    ) -> None:
        super().__init__(tokenizer, size, each_end)
        self._tagger = tagger
        self._numbers = numbers

    def __call__(self, texts: Sequence[str]) -> list[list[list[int]]]:
        messages = [(text, self._split(text)) for text in map(normalise, texts)]
        # Only what is read is tagged, so `each_end` bounds this work too.
        read = [text[_span(window)] for text, windows in messages for window in windows]
        tagged = iter(self._tagger(read))
        return [[self._fused(w, next(tagged)) for w in windows] for _, windows in messages]

    def _fused(self, window: Encoding, words: Sequence[Word]) -> list[int]:
        origin, starts = _span(window).start, [word.start for word in words]

        def lemma(start: int, end: int) -> int:
            at = bisect_right(starts, end - 1 - origin) - 1
            if start == end or at < 0 or not words[at].kept:
                return _NONE
            return self._numbers.get(words[at].lemma, _UNKNOWN)

        pieces = zip(window.ids, window.offsets, strict=True)
        return [piece + PIECES * lemma(*offsets) for piece, offsets in pieces]


def _span(window: Encoding) -> slice:
    real = [offsets for offsets in window.offsets if offsets[0] < offsets[1]] or [(0, 0)]
    return slice(real[0][0], real[-1][1])
