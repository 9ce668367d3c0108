"""The tables of docs/architectures.md.

python -m benchmarks.architectures run --corpora DIR [RUN...]    # skips what is already there
python -m benchmarks.architectures tables
python -m benchmarks.architectures latency --corpora DIR         # on an idle machine
"""

import json
import time
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks import emotion_corpora
from benchmarks.emotion_corpora import Split
from rasa_attune import EmotionModel
from rasa_attune.emotion.bundle import serving_folder
from rasa_attune.emotion.evaluation.baselines import BASELINES, baseline_scores
from rasa_attune.emotion.evaluation.metrics import score_figures
from rasa_attune.emotion.spec import VOCABULARY_DIR
from rasa_attune.emotion.targets import Targets
from rasa_attune.emotion.training.dataset import Dataset
from rasa_attune.emotion.training.settings import TrainingSettings

RESULTS = Path("results/architectures")
MINILM = {"encoder": "sentence-transformers/all-MiniLM-L6-v2", "learning_rate": 1e-3}
BERT = "google-bert/bert-base-uncased"
PLAIN = {"class_weights": "none", "encoder_dropout": False}
LONG = {"batch_size": 64, "patience": 5}
DISTILROBERTA = {**PLAIN, "encoder": "distilbert/distilroberta-base"}
ROBERTA = {"architecture": "roberta-bilstm", "augment": ["synonyms"], "encoder_dropout": False}
SMALL_ROBERTA = {**ROBERTA, **MINILM, "epochs": 3}
VECTORS = {"vectors": "en_core_web_lg", "class_weights": "root"}
TCN = {**VECTORS, "architecture": "tcn-bigru", "epochs": 3}
ENSEMBLE = {**VECTORS, "architecture": "ensemble", "epochs": 6}
# By corpus and name: the settings of a network, or None for a baseline.
RUNS: dict[str, dict[str, Any] | None] = {
    "emotion6/bert-bilstm": {**MINILM, "epochs": 3, "class_weights": "none"},
    "emotion6/minilm-long": {**PLAIN, **MINILM, **LONG, "epochs": 5, "dropout": 0.4},
    "emotion6/distilroberta": {**DISTILROBERTA, "epochs": 2, "learning_rate": 6e-4},
    "emotion6/distilroberta-long": {**DISTILROBERTA, **LONG, "epochs": 4, "learning_rate": 8e-4},
    "emotion6/bert-base": {**PLAIN, "encoder": BERT, "epochs": 2, "learning_rate": 5e-4},
    "emotion6/roberta-bilstm": {**SMALL_ROBERTA, "epochs": 1, "augment": []},
    "emotion6/tcn-bigru": TCN,
    "emotion6/ensemble": ENSEMBLE,
    "isear/roberta-bilstm": {**ROBERTA, "epochs": 2, "batch_size": 16},
    "isear/small": SMALL_ROBERTA,
    "isear/small-without-bilstm": {**SMALL_ROBERTA, "without": ["bilstm"]},
    "isear/small-without-attention": {**SMALL_ROBERTA, "without": ["attention"]},
    "isear_leaked/small": {**SMALL_ROBERTA, "augment": []},
    "crowdflower12/tcn-bigru": TCN,
    "crowdflower8/ensemble": ENSEMBLE,
}
RUNS |= {f"{run.split('/')[0]}/{name}": None for run in RUNS for name in BASELINES}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@cache
def split_of(corpus: str, corpora: Path) -> Split:
    return getattr(emotion_corpora, corpus)(corpora)


def settings_for(values: dict[str, Any], split: Split) -> TrainingSettings:
    """The corpus alone is learnt, without the noise that is meant for support messages."""
    return TrainingSettings.of({"augment": [], **values, "labels": split.labels, "upset": []}, "")


def network_scores(values: dict[str, Any], split: Split, out: Path) -> tuple[np.ndarray, dict]:
    from rasa_attune.emotion.scoring import probabilities
    from rasa_attune.emotion.spec import read_spec
    from rasa_attune.emotion.training.fit import predict_logits
    from rasa_attune.emotion.training.trainer import starting_network, train_network

    settings, started = settings_for(values, split), time.process_time()
    dataset = Dataset(split.training, split.validation, split.validation)
    network, tokenizer, spec = starting_network(dataset, settings)
    validation = train_network(network, tokenizer, spec, dataset, settings, out)
    facts = {"cpu_seconds": round(time.process_time() - started), "validation": validation}
    logits = predict_logits(network, network.inputs(tokenizer), spec, split.test)
    return probabilities(logits, read_spec(out))[0], facts


@app.command()
def run(
    names: Annotated[list[str] | None, typer.Argument()] = None,
    corpora: Path = typer.Option(...),
    results: Path = RESULTS,
) -> None:
    """Train and score each run that has no result yet."""
    for name in names or RUNS:
        if (path := results / f"{name}.json").exists():
            continue
        print(name, flush=True)
        corpus, model = name.split("/")
        split, values = split_of(corpus, corpora), RUNS[name]
        if values:
            scores, facts = network_scores(values, split, results / name)
        else:
            started = time.process_time()
            scores = baseline_scores(model, *split, split.labels)
            facts = {"cpu_seconds": round(time.process_time() - started)}
        targets, trained = Targets.of(split.test, split.labels), {e.place for e in split.training}
        facts |= {
            "settings": values,
            "rows": [len(part) for part in split],
            "labels": split.labels,
            "truth": targets.emotions.argmax(axis=1).tolist(),
            "twin_trained": [e.place in trained for e in split.test],
            "scores": scores.round(4).tolist(),
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(facts))


@app.command()
def tables(results: Path = RESULTS) -> None:
    """Print the test figures of the finished runs, with 95% bootstrap intervals."""
    print("| Run | Rows | Accuracy | Macro-F1 | One against rest | CPU seconds | Notes |")
    for name in sorted(RUNS):
        if (path := results / f"{name}.json").exists():
            print("|", " | ".join([name, *_cells(json.loads(path.read_bytes()))]), "|")


def _cells(result: dict[str, Any]) -> list[str]:
    labels, scores = result["labels"], np.array(result["scores"])
    targets = Targets(np.eye(len(labels))[result["truth"]], np.empty(0))
    figures, notes = score_figures(targets, scores, labels), []
    if result["settings"]:
        notes.append(f"mistakes found (AUROC) {figures['finding_mistakes']}")
        notes.append(f"calibration error {figures['calibration_error']}")
    if (twins := np.array(result["twin_trained"])).any():
        right = targets.right(scores)
        notes.append(f"{twins.mean():.1%} have a twin in training: {right[twins].mean():.1%} right")
        notes.append(f"the others {right[~twins].mean():.1%}")
    percents = [
        "{:.1f} ({:.1f} to {:.1f})".format(*(100 * v for v in figures[name].values()))
        for name in ("accuracy", "macro_f1", "one_against_rest")
    ]
    return [str(result["rows"]), *percents, str(result["cpu_seconds"]), "; ".join(notes)]


@app.command()
def latency(corpora: Path = typer.Option(...), results: Path = RESULTS) -> None:
    """One message at a time on the served CPU path, and the size of what that path loads."""
    texts = [e.text for e in split_of("emotion6", corpora).validation[:320]]
    for folder in sorted(path.parent for path in results.glob("emotion6/*/model.json")):
        model, times = EmotionModel.load(folder, device="cpu"), []
        for text in texts:
            started = time.perf_counter()
            model.predict([text])
            times.append(1000 * (time.perf_counter() - started))
        files = [*serving_folder(folder).iterdir(), *(folder / VOCABULARY_DIR).rglob("*")]
        median, slow = np.percentile(times[20:], [50, 95])
        size = sum(file.stat().st_size for file in files) / 1e6
        print(f"{folder.name:<16} median {median:.1f} ms, p95 {slow:.1f} ms, {size:.0f} MB")


if __name__ == "__main__":
    app()
