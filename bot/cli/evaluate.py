"""attune evaluate"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..emotion.architectures import is_speech
from ..emotion.model import EmotionModel
from ..emotion.spec import read_spec
from ..errors import AttuneError
from ..settings import load_settings
from ..voice.corpora import holds_clips
from .learning import Labelled, read_labelled
from .options import Column, Format, ModelDir, OutputFormat, with_range


def evaluate(
    files: Labelled,
    model: ModelDir = None,
    out: Annotated[Path, typer.Option(help="The folder for the two reports.")] = Path("results"),
    output: OutputFormat = Format.text,
    column: Column = None,
) -> None:
    """Score a model on labelled messages or clips, and write a JSON and an HTML report."""
    speech = is_speech(read_spec(model).architecture) if model else any(map(holds_clips, files))
    examples = read_labelled(files, column, speech)
    if speech:
        from ..voice.tone import ToneModel

        classifier: Any = ToneModel(model, None if model else load_settings().voice.whisper)
    else:
        classifier = EmotionModel.load(model)
    from ..emotion.evaluation import evaluator, page

    report = (evaluator.evaluate_tone if speech else evaluator.evaluate)(classifier, examples)
    json_path, html_path = out / "emotion-report.json", out / "emotion-report.html"
    try:
        out.mkdir(parents=True, exist_ok=True)
        json_path.write_text(json.dumps(report, indent=2))
        html_path.write_text(page.render(report), "utf-8", errors="replace")
    except OSError as error:
        raise AttuneError(
            f"Cannot write to {out}: {error.strerror}. Choose another --out."
        ) from None
    if output is Format.jsonl:
        print(json.dumps(report))
    else:
        print("\n".join(f"{name:<20}{value}" for name, value in _summary(report).items()))
        print(f"Reports: {html_path} and {json_path}")


def _summary(report: dict[str, Any]) -> dict[str, object]:
    lines = {"messages": report["messages"]}
    if emotion := report["emotion"]:
        lines["emotion accuracy"] = with_range(emotion["accuracy"])
        lines["emotion macro-F1"] = with_range(emotion["macro_f1"])
        lines["calibration error"] = emotion["calibration_error"]
    if "escalation" not in report:
        return lines | {"unweighted accuracy": with_range(emotion["unweighted_accuracy"])}
    lines |= {
        f"{name} F1": with_range(f["f1"]) for name, f in report["flags"].items() if f["support"]
    }
    lines["escalated"] = f"{report['escalation']['rate']:.1%}"
    lines["bias audit"] = f"{report['bias']['rate']:.1%} of decisions changed"
    return lines
