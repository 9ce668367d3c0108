"""Rebuild the shipped classifier from our corpus and the open ones.

python -m benchmarks.rebuild_classifier --corpora DIR
"""

import csv
import random
from pathlib import Path

import torch
import typer

from benchmarks import corpora as public
from rasa_attune.emotion.examples import Example, read_examples, to_example
from rasa_attune.emotion.network import encoder_folder, new_network
from rasa_attune.emotion.training.corpus import held_out, shipped_corpus
from rasa_attune.emotion.training.dataset import Dataset
from rasa_attune.emotion.training.settings import TrainingSettings
from rasa_attune.emotion.training.trainer import fresh_spec, train_network
from rasa_attune.emotion.windows import normalise
from rasa_attune.tables import Row

ROOT = Path(__file__).parent.parent
ENCODER = "sentence-transformers/all-mpnet-base-v2"
SETTINGS = TrainingSettings(epochs=3, learning_rate=5e-4)
# More Reddit comments than this would outweigh the support messages.
GOEMOTIONS_ROWS = 3000


def labelled_banking(corpora: Path) -> list[Example]:
    """The quarter of Banking77's training questions that we labelled."""
    texts = public.banking77(corpora, "train")
    with (ROOT / "data/corpus/banking77-labels.csv").open(newline="") as file:
        labels = {texts[int(row["row"])]: row["emotion"].split("/") for row in csv.DictReader(file)}
    unflagged = {"aggressive": False, "safety": False, "requested": False}
    rows = (Row(text, {"emotion": emotion, **unflagged}, "") for text, emotion in labels.items())
    return [example for row in rows if (example := to_example(row))]


def test_texts(corpora: Path) -> set[str]:
    """Whatever is scored later. Short messages recur by chance, and must not be trained on."""
    cases = read_examples([ROOT / "benchmarks/cases/support.jsonl"])
    if (care_cases := corpora / "care_cases.jsonl").exists():
        cases += read_examples([care_cases])
    texts = [e.text for e in (*cases, *public.convabuse(corpora, "test"))]
    texts += public.banking77(corpora, "test")
    texts += [t for t, _ in (*public.maia(corpora, "test"), *public.complaints(corpora, "test"))]
    return set(map(normalise, texts))


def gather(corpora: Path) -> Dataset:
    training, validation = shipped_corpus()
    for example in labelled_banking(corpora):
        (validation if held_out(normalise(example.text)) else training).append(example)
    validation += public.convabuse(corpora, "valid")
    reddit = public.goemotions(corpora, "train")
    random.Random(0).shuffle(reddit)
    training += public.convabuse(corpora, "train") + reddit[:GOEMOTIONS_ROWS]
    scored = test_texts(corpora)
    validation = unseen(validation, scored)
    training = unseen(training, scored | {normalise(e.text) for e in validation})
    return Dataset(training, validation, validation)


def unseen(examples: list[Example], seen: set[str]) -> list[Example]:
    return [e for e in examples if not e.text or normalise(e.text) not in seen]


def main(corpora: Path = typer.Option(...), out: Path = ROOT / "bot/emotion/weights") -> None:
    torch.manual_seed(SETTINGS.seed)
    spec = fresh_spec(SETTINGS, ENCODER)
    train_network(*new_network(spec, encoder_folder(spec)), spec, gather(corpora), SETTINGS, out)


if __name__ == "__main__":
    typer.run(main)
