"""The tone figures of docs/voice.md, and the recipe of the shipped tone model.

python -m benchmarks.voice run --corpora DIR [RUN...]    # skips what is already there
python -m benchmarks.voice tables
python -m benchmarks.voice rebuild --corpora DIR         # writes bot/voice/weights
python -m benchmarks.voice shipped --corpora DIR
"""

import json
import random
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks import speech_corpora
from benchmarks.speech_corpora import SHARED_LABELS, clips, shared
from rasa_attune import EmotionModel
from rasa_attune.cli.options import with_range
from rasa_attune.emotion.evaluation.metrics import emotion_figures, score_figures
from rasa_attune.emotion.examples import Example, read_examples
from rasa_attune.emotion.fusion import fused
from rasa_attune.emotion.reading import is_heated
from rasa_attune.emotion.targets import Targets
from rasa_attune.emotion.training import trainer
from rasa_attune.emotion.training.dataset import Dataset
from rasa_attune.emotion.training.settings import TrainingSettings
from rasa_attune.voice.corpora import UPSET_TONES
from rasa_attune.voice.tone import ToneModel

RESULTS = Path("results/voice")
SHIPPED = {"architecture": "whisper-head"}
HEAD = {**SHIPPED, "augment": []}
# A quarter of the paper's width, which takes a tenth of the time.
DCRF = {"architecture": "dcrf-bilstm", "recurrent_size": 128, "learning_rate": 2e-3, "epochs": 8}
# Its varied copies would be three quarters of the work.
DCRF_UNVARIED = {**DCRF, "augment": [], "epochs": 10}
RUNS: dict[str, dict[str, Any]] = {
    "cremad/whisper-head": HEAD,
    "ravdess/whisper-head": HEAD,
    "emodb/whisper-head": HEAD,
    "cremad/dcrf-bilstm": DCRF_UNVARIED,
    "ravdess/dcrf-bilstm": {**DCRF, "epochs": 4},
    "emodb/dcrf-bilstm": {**DCRF, "epochs": 4},
    "together/dcrf-bilstm": DCRF_UNVARIED,
    "leaked-ravdess/dcrf-bilstm": DCRF,
    "leaked-emodb/dcrf-bilstm": DCRF,
    "leaked-emodb/dcrf-bilstm-pca": {**DCRF, "pca": 97},
    "leaked-emodb/dcrf-bilstm-512": {"architecture": "dcrf-bilstm"},
}
_VOICE_OF = {"frustration": "disgust", "confusion": "neutral", "surprise": "neutral"}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def settings_for(values: dict[str, Any], labels: list[str]) -> TrainingSettings:
    upset = [label for label in UPSET_TONES if label in labels]
    return TrainingSettings.of({**values, "labels": labels, "upset": upset}, "")


def _folds(corpus: str, values: dict, corpora: Path) -> list[tuple[Dataset, list[Example], Any]]:
    if corpus.startswith("leaked-"):
        found = clips(corpora, corpus.removeprefix("leaked-"))
        settings = settings_for(values, sorted({clip.emotion for clip in found}))
        training, validation, test = speech_corpora.leaked(found, settings.augment)
        return [(Dataset(training, validation, validation), test, settings)]
    folds = getattr(speech_corpora, corpus)(corpora)
    settings = settings_for(values, sorted({clip.emotion for clip in folds[0][0]}))
    return [(trainer.dataset_for(learnt, settings), test, settings) for learnt, test in folds]


@app.command()
def run(
    names: Annotated[list[str] | None, typer.Argument()] = None,
    corpora: Path = typer.Option(...),
    results: Path = RESULTS,
) -> None:
    """Train and score each run that has no result yet. The folds' test clips are pooled."""
    for name in names or RUNS:
        if (path := results / f"{name}.json").exists():
            continue
        print(name, flush=True)
        started, truth, scores, validation = time.process_time(), [], [], []
        for dataset, test, settings in _folds(name.split("/")[0], RUNS[name], corpora):
            with TemporaryDirectory() as out:
                start = trainer.starting_network(dataset, settings)
                validation.append(trainer.train_network(*start, dataset, settings, Path(out)))
                tones = ToneModel(out).predict(clip.text for clip in test)
            truth += [settings.labels.index(clip.emotion) for clip in test]
            scores += [list(tone["scores"].values()) for tone in tones]
        facts = {"labels": settings.labels, "truth": truth, "scores": scores}
        facts |= {"validation": validation, "cpu_seconds": round(time.process_time() - started)}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(facts))


@app.command()
def tables(results: Path = RESULTS) -> None:
    print("| Run | Test clips | Unweighted accuracy | Accuracy | Validation macro-F1 |")
    for name in RUNS:
        if (path := results / f"{name}.json").exists():
            result = json.loads(path.read_bytes())
            targets = Targets(np.eye(len(result["labels"]))[result["truth"]], np.empty(0))
            figures = score_figures(targets, np.array(result["scores"]), result["labels"])
            cells = [with_range(figures[key]) for key in ("unweighted_accuracy", "accuracy")]
            cells.append(f"{np.mean(result['validation']):.1%}")
            print("|", " | ".join([name, str(len(result["truth"])), *cells]), "|")


@app.command()
def rebuild(corpora: Path = typer.Option(...), out: Path = Path("bot/voice/weights")) -> None:
    """CREMA-D without its test speakers, and EmoDB."""
    learnt = speech_corpora.cremad(corpora)[0][0] + shared(clips(corpora, "emodb"))
    trainer.train(learnt, settings_for(SHIPPED, SHARED_LABELS), out)


@app.command()
def shipped(corpora: Path = typer.Option(...)) -> None:
    """The shipped model on speakers and on a corpus that it never heard, and its fusion."""
    model = ToneModel()
    tested = {"CREMA-D": speech_corpora.cremad(corpora)[0][1], "RAVDESS": clips(corpora, "ravdess")}
    for name, found in tested.items():
        tones = dict(
            zip((c.text for c in found), model.predict(c.text for c in found), strict=True)
        )
        known = shared(found)
        targets = Targets.of(known, SHARED_LABELS)
        figures = emotion_figures(targets, [tones[c.text] for c in known], SHARED_LABELS)
        print(name, len(known), with_range(figures["unweighted_accuracy"]), end="; ")
        print("calibration error", figures["calibration_error"])
        heated = Counter(c.emotion for c in found if is_heated({"tone": tones[c.text]}))
        counts = Counter(c.emotion for c in found)
        print("  heated:", ", ".join(f"{k} {heated[k] / n:.1%}" for k, n in counts.items()))
    _fusion(
        {label: [tones[c.text] for c in known if c.emotion == label] for label in SHARED_LABELS}
    )


def _fusion(tones: dict[str, list]) -> None:
    """No corpus has both real complaints and real voices, so messages are given actors' tones."""
    text, rng = EmotionModel.load(), random.Random(0)
    cases = read_examples([Path(__file__).parent / "cases/support.jsonl"])
    words, targets = text.predict(c.text for c in cases), Targets.of(cases, text.spec.labels)
    voices = {
        "matching": lambda case: _VOICE_OF.get(case.emotion, case.emotion or "neutral"),
        "neutral": lambda case: "neutral",
        "random": lambda case: rng.choice(SHARED_LABELS),
        "angry": lambda case: "anger",
    }
    runs = {"words alone": words} | {
        f"{name} voice": [
            fused(reading, rng.choice(tones[voice(case)]), text.spec)
            for case, reading in zip(cases, words, strict=True)
        ]
        for name, voice in voices.items()
    }
    for name, readings in runs.items():
        figures = emotion_figures(targets, readings, text.spec.labels)
        print(
            f"{name:<16} accuracy {with_range(figures['accuracy'])}, "
            f"calibration error {figures['calibration_error']}, "
            f"escalated {sum(r['escalate'] is not None for r in readings)} of {len(cases)}"
        )


if __name__ == "__main__":
    app()
