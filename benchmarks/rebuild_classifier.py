"""Rebuild the shipped classifier: train a larger teacher, then a student on its soft labels.

python -m benchmarks.rebuild_classifier --corpora DIR
"""

import csv
import random
from pathlib import Path

import torch
import typer
from msgspec.structs import replace

from benchmarks import corpora as public
from rasa_attune.emotion.examples import Example, read_examples, to_example
from rasa_attune.emotion.network import encoder_folder, for_inference, load_network, new_network
from rasa_attune.emotion.scoring import probabilities
from rasa_attune.emotion.spec import SPEC_FILE, Calibration, read_spec
from rasa_attune.emotion.training.corpus import held_out, shipped_corpus
from rasa_attune.emotion.training.dataset import Dataset
from rasa_attune.emotion.training.fit import predict_logits
from rasa_attune.emotion.training.settings import TrainingSettings
from rasa_attune.emotion.training.trainer import fresh_spec, train_network
from rasa_attune.emotion.windows import Windows, normalise
from rasa_attune.tables import Row

ROOT = Path(__file__).parent.parent
TEACHER = "FacebookAI/roberta-base", TrainingSettings(epochs=3, learning_rate=5e-4)
STUDENT = "distilbert/distilroberta-base", TrainingSettings(epochs=4, learning_rate=7e-4)
GOEMOTIONS_LABELLED, GOEMOTIONS_WEAK, BANKING_WEAK, TOXIC_WEAK = 3000, 4000, 2500, 1200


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


def gather(corpora: Path) -> tuple[Dataset, list[Example]]:
    """The labelled data, and open text for the teacher to label."""
    rng = random.Random(0)
    training, validation = shipped_corpus()
    for example in labelled_banking(corpora):
        (validation if held_out(normalise(example.text)) else training).append(example)
    validation += public.convabuse(corpora, "valid")
    reddit = public.goemotions(corpora, "train")
    rng.shuffle(reddit)
    training += public.convabuse(corpora, "train") + reddit[:GOEMOTIONS_LABELLED]
    comments = [text for text in public.toxic_spans(corpora) if len(text) < 120]
    texts = [e.text for e in reddit[-GOEMOTIONS_WEAK:]] + rng.sample(comments, TOXIC_WEAK)
    texts += rng.sample(public.banking77(corpora, "train"), BANKING_WEAK)
    unlabelled = [Example(text, {}, public.UNLABELLED) for text in texts]

    def unseen(examples: list[Example], seen: set[str]) -> list[Example]:
        return [e for e in examples if not e.text or normalise(e.text) not in seen]

    seen = test_texts(corpora)
    validation = unseen(validation, seen)
    seen |= {normalise(e.text) for e in validation}
    training = unseen(training, seen)
    seen |= {normalise(e.text) for e in training}
    return Dataset(training, validation, validation), unseen(unlabelled, seen)


def taught(teacher: Path, examples: list[Example]) -> list[Example]:
    """Each label averaged with the teacher's score, or that score where there is no label."""
    spec = read_spec(teacher)
    network, tokenizer = load_network(spec, teacher)
    windows = Windows(tokenizer, spec.window_tokens)
    logits = predict_logits(for_inference(network), windows, spec, examples)
    scores, flags = probabilities(logits, replace(spec, calibration=Calibration()))
    blended = []
    for example, row, row_flags in zip(examples, scores.tolist(), flags.tolist(), strict=True):
        own = 0.5 if example.emotions else 0.0
        emotions = {
            label: own * example.emotions.get(label, 0) + (1 - own) * score
            for label, score in zip(spec.labels, row, strict=True)
        }
        pairs = zip(example.flags, row_flags, strict=True)
        flag_targets = tuple(s if known is None else 0.7 * known + 0.3 * s for known, s in pairs)
        blended.append(Example(example.text, emotions, flag_targets))
    return blended


def train(encoder: str, settings: TrainingSettings, dataset: Dataset, out: Path) -> None:
    print(f"Training {encoder} on {len(dataset.training):,} messages", flush=True)
    torch.manual_seed(settings.seed)
    spec = fresh_spec(settings, encoder)
    train_network(*new_network(spec, encoder_folder(spec)), spec, dataset, settings, out)


def main(
    corpora: Path = typer.Option(...),
    out: Path = ROOT / "bot/emotion/weights",
    teacher: Path = typer.Option(ROOT / "results/teacher", help="Reused if it is complete."),
) -> None:
    dataset, unlabelled = gather(corpora)
    if not (teacher / SPEC_FILE).exists():
        train(*TEACHER, dataset, teacher)
    lessons = taught(teacher, dataset.training + unlabelled)
    train(*STUDENT, dataset._replace(training=lessons), out)


if __name__ == "__main__":
    typer.run(main)
