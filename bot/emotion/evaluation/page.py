"""An evaluation as one HTML page that needs no other file."""

import base64
import io
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter


def render(report: dict[str, Any]) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.filters["percent"] = "{:.1%}".format
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    emotion, escalation = report["emotion"], report.get("escalation")
    return template.render(
        **report,
        reliability_plot=_reliability(emotion["reliability"]) if emotion else None,
        escalation_plot=escalation and _escalation(escalation, report["model"]["thresholds"]),
    )


def _reliability(bins: list[dict[str, float]]) -> str:
    axes = _axes("Confidence", "Right")
    axes.plot([0, 1], [0, 1], "--", color="grey", label="perfectly calibrated")
    axes.plot(
        [b["confidence"] for b in bins], [b["accuracy"] for b in bins], "o-", label="this model"
    )
    return _data_url(axes)


def _escalation(escalation: dict[str, Any], thresholds: dict[str, float]) -> str:
    axes = _axes("Threshold (dots: the model's own)", "Messages escalated")
    for reason, rates in escalation["curves"].items():
        [line] = axes.plot(escalation["thresholds"], rates, label=reason)
        axes.plot(thresholds[reason], escalation["by_reason"][reason], "o", color=line.get_color())
    return _data_url(axes)


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(6, 3.6), tight_layout=True).add_subplot(
        xlabel=across, ylabel=up, xlim=(0, 1)
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.25)
    return axes


def _data_url(axes: Axes) -> str:
    axes.legend(frameon=False)
    image = io.BytesIO()
    axes.figure.savefig(image, format="svg")
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
