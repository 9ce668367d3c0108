"""attune evaluate"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..emotion.examples import read_examples
from ..emotion.model import EmotionModel
from ..errors import AttuneError
from .options import Column, Format, ModelDir, OutputFormat, with_range


def evaluate(
    files: Annotated[list[Path], typer.Argument(help="Labelled messages, as for `attune train`.")],
    model: ModelDir = None,
    out: Annotated[Path, typer.Option(help="The folder for the two reports.")] = Path("results"),
    output: OutputFormat = Format.text,
    column: Column = None,
) -> None:
    """Score the classifier on labelled messages, and write a JSON and an HTML report."""
    examples = read_examples(files, column)
    classifier = EmotionModel.load(model)
    from ..emotion.evaluation import evaluator, page

    report = evaluator.evaluate(classifier, examples)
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
    lines |= {
        f"{name} F1": with_range(f["f1"]) for name, f in report["flags"].items() if f["support"]
    }
    lines["escalated"] = f"{report['escalation']['rate']:.1%}"
    lines["bias audit"] = f"{report['bias']['rate']:.1%} of decisions changed"
    return lines
