"""The public corpora, as labelled examples. docs/corpora.md says where to get each."""

import csv
import html
import json
import re
from collections.abc import Iterator
from pathlib import Path

from rasa_attune.emotion.examples import Example

# GoEmotions labels that mean one of ours. Rows with any other label are left out.
_GOEMOTIONS = {
    "neutral": "neutral",
    "curiosity": "neutral",
    "admiration": "joy",
    "excitement": "joy",
    "gratitude": "joy",
    "joy": "joy",
    "love": "joy",
    "relief": "joy",
    "disappointment": "sadness",
    "grief": "sadness",
    "sadness": "sadness",
    "fear": "fear",
    "nervousness": "fear",
    "anger": "anger",
    "annoyance": "frustration",
    "confusion": "confusion",
    "surprise": "surprise",
}


def _records(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file)


def goemotions(corpora: Path, split: str) -> list[Example]:
    folder = corpora / "open/goemotions"
    names = (folder / "emotions.txt").read_text().split()
    examples = []
    for line in (folder / f"{split}.tsv").read_text(encoding="utf-8").splitlines():
        text, numbers, _ = line.split("\t")
        labels = {_GOEMOTIONS.get(names[int(number)]) for number in numbers.split(",")}
        if len(labels) == 1 and (label := labels.pop()):
            examples.append(Example(text, {label: 1.0}, (None, 0.0, 0.0)))
    return examples


def goemotions_texts(corpora: Path, split: str) -> list[str]:
    """The comments, whatever their labels."""
    lines = (corpora / f"open/goemotions/{split}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t")[0] for line in lines]


def davidson(corpora: Path) -> list[str]:
    """Tweets without their handles. Their labels over-flag dialect, and are not used."""
    rows = _records(corpora / "open/davidson/labeled_data.csv")
    return [re.sub(r"!* ?RT @\w+:|@\w+", "", html.unescape(row["tweet"])).strip() for row in rows]


def convabuse(corpora: Path, split: str) -> list[Example]:
    """Aggression is the share of raters who found abuse. Ties are dropped."""
    examples = []
    for row in _records(corpora / f"open/convabuse/ConvAbuseEMNLP{split}.csv"):
        votes = []
        for rater in range(1, 9):
            cells = [row[f"Annotator{rater}_is_abuse.{grade}"] for grade in (1, 0, -1, -2, -3)]
            if any(cells):
                votes.append(any("1" in cell for cell in cells[2:]))
        if 2 * sum(votes) != len(votes):
            examples.append(Example(row["user"], {}, (sum(votes) / len(votes), None, None)))
    return examples


def banking77(corpora: Path, split: str) -> list[str]:
    return [row["text"].strip() for row in _records(corpora / f"open/banking77/{split}.csv")]


def bitext(corpora: Path, split: str) -> list[tuple[str, str]]:
    """Messages and their intents. `split` is Validation or Testing."""
    path = corpora / f"open/bitext/Bitext_Sample_Customer_Service_{split}_Dataset.csv"
    return [(row["utterance"], row["intent"]) for row in _records(path)]


def maia(corpora: Path, half: str) -> list[tuple[str, bool]]:
    """Customers' sentences, and whether each is upset rather than calm."""
    sentences = []
    for path in sorted((corpora / "research/maia").glob("*.json")):
        for dialogue in json.loads(path.read_bytes())[half == "test" :: 2]:
            for turn in dialogue["turns"]:
                if turn["floor"] == "inbound":
                    pairs = zip(turn["text_mt"], turn["Emotion"], strict=True)
                    sentences += [(t, e in (3, 5, 6)) for t, e in pairs if e in (0, 1, 2, 3, 5, 6)]
    return sentences


def complaints(corpora: Path, half: str) -> list[tuple[str, bool]]:
    path = corpora / "research/complaints/complaints-data.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[half == "test" :: 2]
    return [(re.sub(r"@\w+", "", row[1]).strip(), row[2] == "1") for row in rows]
