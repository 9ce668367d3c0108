"""The papers' corpora, split for the comparison of architectures."""

import csv
import html
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.model_selection import train_test_split

from rasa_attune.emotion.examples import Example, read_examples
from rasa_attune.emotion.training.synonyms import Synonyms
from rasa_attune.emotion.windows import normalise

# The ensemble's paper gives these counts, but not which rows it took.
_EIGHT_CLASSES = {"sadness": 5000, "happiness": 5000, "surprise": 2000, "fun": 1700}
_EIGHT_CLASSES |= {"empty": 800, "enthusiasm": 700, "neutral": 500, "worry": 500}


class Split(NamedTuple):
    training: list[Example]
    validation: list[Example]
    test: list[Example]

    @property
    def labels(self) -> list[str]:
        return sorted({label for e in self.training for label in e.emotions})


def emotion6(corpora: Path) -> Split:
    folder = corpora / "research/emotion6"
    return _clean(Split(*(read_examples([folder / f"{n}.txt"]) for n in ("train", "val", "test"))))


def isear(corpora: Path) -> Split:
    return _clean(_stratified(_isear_rows(corpora), test=0.3))


def isear_leaked(corpora: Path) -> Split:
    """The wrong way round: every row gets a reworded twin, and only then are they split."""
    rows = _isear_rows(corpora)
    texts = Synonyms(None, "en_core_web_sm").reworded([e.text for e in rows], random.Random(0))
    twins = [e._replace(text=text) for e, text in zip(rows, texts, strict=True)]
    return _stratified(rows + twins, test=0.3)


def crowdflower12(corpora: Path) -> Split:
    return _clean(_stratified([e for e in _tweets(corpora) if e.emotion != "empty"], test=0.2))


def crowdflower8(corpora: Path) -> Split:
    rows, rng, chosen = _tweets(corpora), random.Random(0), []
    for label, count in _EIGHT_CLASSES.items():
        chosen += rng.sample([e for e in rows if e.emotion == label], count)
    return _clean(_stratified(chosen, test=0.2))


def _isear_rows(corpora: Path) -> list[Example]:
    """Without the rows that start with a note, such as "[ No response.]"."""
    lines = (corpora / "research/isear/isear.csv").read_text("utf-8").splitlines()[1:]
    rows = []
    for number, fields in enumerate(line.split("|") for line in lines):
        text = " ".join(" ".join(fields[40:-2]).replace("á", " ").split())
        if text and not text.startswith("["):
            rows.append(_example(text, fields[36], number))
    return rows


def _tweets(corpora: Path) -> list[Example]:
    with (corpora / "research/crowdflower/text_emotion.csv").open(encoding="utf-8") as file:
        return [
            _example(re.sub(r"@\w+", "", html.unescape(row["content"])), row["sentiment"], number)
            for number, row in enumerate(csv.DictReader(file))
        ]


def _example(text: str, label: str, number: int) -> Example:
    return Example(text, {label: 1.0}, (None, None, None), f"row {number}")


def _stratified(rows: Sequence[Example], test: float) -> Split:
    """A tenth of what is not the test is validation."""

    def cut(rows: Sequence[Example], share: float) -> list[list[Example]]:
        labels = [e.emotion for e in rows]
        return train_test_split(rows, test_size=share, stratify=labels, random_state=0)

    rest, tested = cut(rows, test)
    return Split(*cut(rest, 0.1), tested)


def _clean(split: Split) -> Split:
    """The test stays whole, and a text that it or validation holds leaves the other parts."""
    parts, seen = [], set()
    for part in reversed(split):
        parts.append([e for e in part if normalise(e.text) not in seen])
        seen |= {normalise(e.text) for e in part}
    return Split(*reversed(parts))
