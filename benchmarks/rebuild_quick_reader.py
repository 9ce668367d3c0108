"""Distil the shipped classifier into its quick reader.

python -m benchmarks.rebuild_quick_reader --corpora DIR
"""

import random
from pathlib import Path

import numpy as np
import torch
import typer
from msgspec.structs import replace

from benchmarks import corpora as public
from benchmarks.rebuild_classifier import ROOT, gather, test_texts
from rasa_attune.emotion.examples import Example
from rasa_attune.emotion.network import encoder_folder, for_inference, load_network, new_network
from rasa_attune.emotion.scoring import probabilities
from rasa_attune.emotion.spec import SHIPPED, read_spec
from rasa_attune.emotion.training.dataset import Dataset
from rasa_attune.emotion.training.fit import predict_logits
from rasa_attune.emotion.training.settings import TrainingSettings
from rasa_attune.emotion.training.trainer import fresh_spec, train_network
from rasa_attune.emotion.windows import Windows, normalise
from rasa_attune.tables import read_rows

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SETTINGS = TrainingSettings(epochs=4, learning_rate=1e-3, batch_size=64, class_weights="none")
ADAPTER_RANK, RECURRENT_SIZE = 64, 96
# Softer targets say more about the runners-up. Calibration sharpens the pupil again.
TEMPERATURE = 2
REDDIT_ROWS, OFFENSIVE_ROWS = 12_000, 2_000


def lessons(corpora: Path, taught: Dataset) -> list[str]:
    """The teacher's own training messages, and more that need no label."""
    rng = random.Random(0)
    banking = public.banking77(corpora, "train")
    texts = [e.text for e in taught.training] + banking
    texts += [row.text for row in read_rows(ROOT / "data/corpus/acknowledgements.jsonl")]
    texts += rng.sample(public.goemotions_texts(corpora, "train"), REDDIT_ROWS)
    texts += rng.sample(public.davidson(corpora), OFFENSIVE_ROWS)
    # Every eighth bank question is development data.
    held = test_texts(corpora) | set(map(normalise, banking[1::8]))
    held |= {normalise(e.text) for e in taught.validation}
    return [text for key, text in {normalise(t): t for t in texts}.items() if key not in held]


def labelled_by_teacher(texts: list[str]) -> list[Example]:
    spec = read_spec(SHIPPED)
    network, tokenizer = load_network(spec, SHIPPED)
    network, windows = for_inference(network), Windows(tokenizer, spec.window_tokens)
    unlabelled = [Example(text, {}, ()) for text in texts]
    logits = predict_logits(network, windows, spec, unlabelled)
    scores, flags = map(np.ndarray.tolist, probabilities(logits / TEMPERATURE, spec))
    return [
        Example(text, dict(zip(spec.labels, row, strict=True)), tuple(row_flags))
        for text, row, row_flags in zip(texts, scores, flags, strict=True)
    ]


def main(corpora: Path = typer.Option(...), out: Path = ROOT / "bot/emotion/weights") -> None:
    out /= f"quick-{read_spec(SHIPPED).version}"
    taught = gather(corpora)
    dataset = taught._replace(training=labelled_by_teacher(lessons(corpora, taught)))
    torch.manual_seed(SETTINGS.seed)
    spec = fresh_spec(SETTINGS, ENCODER)
    spec = replace(spec, adapter_rank=ADAPTER_RANK, recurrent_size=RECURRENT_SIZE)
    train_network(*new_network(spec, encoder_folder(spec)), spec, dataset, SETTINGS, out)


if __name__ == "__main__":
    typer.run(main)
