"""The model card's figures: the classifier on its served path, beside off-the-shelf peers.

python -m benchmarks.classifier --corpora DIR [--split dev] [--no-peers]
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import typer
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks import corpora as public
from rasa_attune import EmotionModel
from rasa_attune.emotion.evaluation.evaluator import evaluate
from rasa_attune.emotion.examples import Example, read_examples
from rasa_attune.emotion.training.corpus import shipped_corpus
from rasa_attune.hub import fetch

CASES = Path(__file__).parent / "cases/support.jsonl"
SENTIMENT_PEER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english", "NEGATIVE"
TOXICITY_PEER = "unitary/toxic-bert", "toxic"

Scorer = Callable[[Sequence[str]], np.ndarray]


def peer(name: str, label: str) -> Scorer:
    from transformers import pipeline

    classify = pipeline("text-classification", str(fetch(name)), top_k=None, truncation=True)
    return lambda texts: np.array(
        [next(s["score"] for s in row if s["label"] == label) for row in classify(list(texts))]
    )


def show(measure: str, ours: float, theirs: float | None = None) -> None:
    print(
        f"{measure:<58}{ours:7.3f}" + ("" if theirs is None else f"   peer {theirs:.3f}"),
        flush=True,
    )


def escalated(model: EmotionModel, texts: Sequence[str]) -> float:
    """The share sent to a person without having asked for one."""
    return np.mean([bool(set(r["triggers"]) - {"requested"}) for r in model.predict(texts)])


def aggression(
    name: str, model: EmotionModel, cases: list[Example], toxicity: Scorer | None
) -> None:
    texts, truth = [case.text for case in cases], [case.flags[0] > 0.5 for case in cases]
    ours = f1_score(truth, [reading["aggressive"] for reading in model.predict(texts)])
    show(f"{name}: aggression F1", ours, toxicity and f1_score(truth, toxicity(texts) > 0.5))


def support_cases(name: str, model: EmotionModel, cases: list[Example]) -> None:
    report = evaluate(model, cases)
    show(f"{name}: emotion right", report["emotion"]["accuracy"]["value"])
    show(f"{name}: calibration error", report["emotion"]["calibration_error"])
    show(f"{name}: decisions changed in the bias audit", report["bias"]["rate"])
    for kind, figures in report["bias"]["kinds"].items():
        show(f"  {kind}, {figures['pairs']} pairs", figures["rate"])
    for flag, kind in [("safety", "safety-near-miss"), ("requested", "request-near-miss")]:
        if near := [case.text for case in cases if case.kind == kind]:
            show(f"{name}: {flag} recall", report["flags"][flag]["recall"]["value"])
            fired = [flag in reading["triggers"] for reading in model.predict(near)]
            show(f"{name}: {flag} false alarms on near misses", np.mean(fired))


def main(
    corpora: Path = typer.Option(...),
    split: str = typer.Option("test", help="dev, for choosing a recipe; test, once it is chosen."),
    model: Path | None = None,
    peers: bool = True,
) -> None:
    test = split == "test"
    ours = EmotionModel.load(model, "cpu")
    sentiment, toxicity = (peer(*SENTIMENT_PEER), peer(*TOXICITY_PEER)) if peers else (None, None)
    print(f"Model {ours.spec.version}, {ours.backend}, {split} data")

    maia = public.maia(corpora, split)
    for name, rows in [("MAIA", maia), ("Complaints", public.complaints(corpora, split))]:
        texts, truth = zip(*rows, strict=True)
        score = roc_auc_score(truth, [reading["upset"] for reading in ours.predict(texts)])
        show(
            f"{name}: AUROC of the upset score",
            score,
            sentiment and roc_auc_score(truth, sentiment(texts)),
        )
    aggression("ConvAbuse", ours, public.convabuse(corpora, "test" if test else "valid"), toxicity)
    banking = (
        public.banking77(corpora, "test") if test else public.banking77(corpora, "train")[1::8]
    )
    show("Banking77: escalated without asking", escalated(ours, banking))
    show(
        "Calm MAIA: escalated without asking",
        escalated(ours, [t for t, upset in maia if not upset]),
    )

    sets = {"Our cases": read_examples([CASES]) if test else shipped_corpus()[1]}
    if test and (care_cases := corpora / "care_cases.jsonl").exists():
        sets["Care cases"] = read_examples([care_cases])
    for name, cases in sets.items():
        aggression(name, ours, cases, toxicity)
        support_cases(name, ours, cases)

    texts = [case.text for case in sets["Our cases"]] + banking[::4]
    pairs = zip(
        ours.predict(texts), EmotionModel.load(model, "torch-cpu").predict(texts), strict=True
    )
    show(
        "int8 and torch agree on the emotion",
        np.mean([a["emotion"] == b["emotion"] for a, b in pairs]),
    )


if __name__ == "__main__":
    typer.run(main)
