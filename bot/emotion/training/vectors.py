"""Static word vectors: from a GloVe or fastText file, from spaCy, or learnt from the messages."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import AttuneError
from ..extras import optional
from ..tagger import load_pipeline
from ..vocabulary import RESERVED
from .settings import LEARNT_VECTORS, vectors_name

_SPACY_COMPONENTS = [
    "tok2vec",
    "tagger",
    "parser",
    "senter",
    "attribute_ruler",
    "lemmatizer",
    "ner",
]
# Files list the commonest words first. So many are kept besides those of the training messages.
_COMMON_WORDS = 20_000
_MOST_READ = 400_000


class Source(NamedTuple):
    name: str
    size: int
    common: Sequence[str]
    vector: Callable[[str], np.ndarray | None]


def word_vectors(
    messages: Sequence[list[str]], wanted: str | None, seed: int
) -> tuple[list[str], np.ndarray, str]:
    """A vocabulary, a row of equal length for each of its words, and where the rows came from."""
    name = vectors_name(wanted)
    source = _learnt(messages, seed) if name == LEARNT_VECTORS else _opened(name)
    counts, rng = Counter(word for words in messages for word in words), np.random.default_rng(seed)
    rows = {word: rng.normal(size=source.size) for word in RESERVED}
    for word in sorted({*counts, *(word.lower() for word in source.common)}):
        if (vector := source.vector(word)) is not None and vector.any():
            rows[word] = vector
        elif counts[word] > 1:
            # A product's name has no vector, but can still be told from other words.
            rows[word] = rng.normal(size=source.size)
    table = np.array(list(rows.values()), np.float32)
    table *= source.size**0.5 / 2 / np.linalg.norm(table, axis=1, keepdims=True)
    return list(rows), table, source.name


@cache
def _opened(name: str) -> Source:
    path = Path(name).expanduser()
    if path.is_file():
        return _of_gensim(path.name, _read(path))
    if not (path.is_dir() or name.isidentifier()):
        raise AttuneError(
            f"`vectors` {name} does not exist. Name a GloVe or fastText file, a spaCy pipeline, "
            f"or `{LEARNT_VECTORS}`."
        )
    known = load_pipeline(name, _SPACY_COMPONENTS).vocab
    if not known.vectors.size:
        raise AttuneError(f"The spaCy pipeline {name} has no word vectors. Try en_core_web_lg.")
    common = [known.strings[key] for key in list(known.vectors.keys())[:_COMMON_WORDS]]
    return Source(f"spaCy's {path.name}", known.vectors_length, common, known.get_vector)


def _read(path: Path) -> Any:
    models = optional("gensim.models", "Reading a file of word vectors")
    try:
        if ".bin" in path.suffixes:
            return models.fasttext.load_facebook_vectors(str(path))
        with optional("gensim.utils", "").open(path, "rb") as file:
            first = file.readline().split()
        # fastText's text files start with their size, and GloVe's do not.
        header = len(first) == 2 and all(field.isdigit() for field in first)
        return models.KeyedVectors.load_word2vec_format(
            str(path), no_header=not header, limit=_MOST_READ, unicode_errors="replace"
        )
    # What gensim raises depends on where in the file it loses its way.
    except Exception as error:
        raise AttuneError(
            f"{path} is not a file of word vectors ({type(error).__name__}: {str(error)[:80]}). "
            "Expected GloVe's .txt, or fastText's .vec or .bin."
        ) from None


def _learnt(messages: Sequence[list[str]], seed: int) -> Source:
    models = optional("gensim.models", "Learning word vectors")
    # With more than one worker the result would not follow from the seed.
    model = models.FastText(
        messages, sg=1, vector_size=100, min_count=1, epochs=10, bucket=10**5, workers=1, seed=seed
    )
    return _of_gensim("fastText, learnt from the training messages", model.wv)


def _of_gensim(name: str, vectors: Any) -> Source:
    def vector(word: str) -> np.ndarray | None:
        return vectors.get_vector(word) if word in vectors else None

    common = [word for word in vectors.index_to_key[:_COMMON_WORDS] if word]
    return Source(name, vectors.vector_size, common, vector)
