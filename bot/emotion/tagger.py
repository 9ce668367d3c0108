"""Words with their lemmas and parts of speech, from a spaCy pipeline."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from ..errors import AttuneError
from .extras import optional

# spaCy counts these as stop words, but each turns the sense of a sentence.
_NEGATIONS = {"no", "not", "never", "nor", "neither", "none", "nobody", "noone", "nothing"}
_NEGATIONS |= {"nowhere", "cannot", "without"}
_NOT_NEEDED = ["parser", "senter", "ner"]


class Word(NamedTuple):
    start: int
    end: int
    lemma: str
    part_of_speech: str
    # False for stop words and punctuation.
    kept: bool


class Tagger:
    def __init__(self, name: str | Path, remember: bool = False) -> None:
        """`remember` is for training. A served model must not hold on to customers' words."""
        self._pipeline = load_pipeline(name, _NOT_NEEDED)
        self._memory: dict[str, list[Word]] | None = {} if remember else None
        self._lock = Lock()

    def __call__(self, texts: Sequence[str]) -> list[list[Word]]:
        known = {} if self._memory is None else self._memory
        # Outside a zone, spaCy keeps every new word for good. Only one zone can be open.
        with self._lock, self._pipeline.memory_zone():
            new = [text for text in dict.fromkeys(texts) if text not in known]
            for text, document in zip(new, self._pipeline.pipe(new, batch_size=64), strict=True):
                known[text] = [_word(token) for token in document]
        return [known[text] for text in texts]

    def save(self, folder: Path) -> None:
        self._pipeline.to_disk(folder)


@cache
def training_tagger(name: str) -> Tagger:
    """Shared by the folds and trials of one process, so that each message is tagged once."""
    return Tagger(name, remember=True)


def load_pipeline(name: str | Path, exclude: Sequence[str]) -> Any:
    """A spaCy pipeline by package name or folder."""
    spacy = optional("spacy", f"The pipeline {Path(name).name}")
    folder = Path(name).expanduser()
    try:
        return spacy.load(folder if folder.is_dir() else str(name), exclude=exclude)
    except (OSError, ValueError):
        if str(name).isidentifier() and not folder.exists():
            raise AttuneError(
                f"spaCy has no pipeline {name}. Install it: python -m spacy download {name}"
            ) from None
        raise AttuneError(f"{name} does not hold a spaCy pipeline.") from None


def _word(token: Any) -> Word:
    # The norm spells a contraction out: "won't" is the two words "will" and "not".
    negation = token.norm_ in _NEGATIONS
    contracted = token.norm_ != token.lower_
    lemma = token.norm_ if negation or contracted else token.lemma_.lower() or token.lower_
    stop = token.is_stop or token.vocab[lemma].is_stop
    kept = negation or not (stop or token.is_punct or token.is_space)
    return Word(token.idx, token.idx + len(token), lemma, token.pos_, kept)
