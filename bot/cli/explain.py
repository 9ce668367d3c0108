"""attune explain"""

import json
from typing import Annotated

import typer

from ..emotion.explain import deciding_score, word_values
from ..emotion.model import EmotionModel
from .options import Format, ModelDir, OutputFormat, printable

_BAR = 30


def explain(
    text: Annotated[str, typer.Argument(help="One message.")],
    target: Annotated[
        str | None,
        typer.Option(
            help="aggression, safety, requested, upset or a label. [default: what decided]"
        ),
    ] = None,
    output: OutputFormat = Format.text,
    model: ModelDir = None,
) -> None:
    """Show how much each word of a message moved its reading."""
    classifier = EmotionModel.load(model)
    [reading] = classifier.predict([text])
    target = (target or deciding_score(reading)).lower()
    values = word_values(classifier, text, target)
    if output is Format.jsonl:
        words = [{"word": word, "value": value} for word, value in values]
        print(json.dumps({"text": text, **reading, "target": target, "words": words}))
        return
    print("{emotion} ({confidence:.0%}), escalate:".format(**reading), reading["escalate"] or "no")
    print(f"Shapley values for {target}:")
    for word, value in values:
        bar = ("+" if value > 0 else "-") * round(abs(value) * _BAR)
        bar = typer.style(bar, fg="red" if value > 0 else "blue")
        typer.echo(f"  {printable(word):<18} {value:+.3f} {bar}")
