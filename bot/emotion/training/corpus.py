"""Our own support corpus: model-written and model-labelled, in data/corpus/emotion."""

import zlib

from ...resources import REFERENCE_ASSISTANT
from ...tables import read_rows
from ..examples import Example, to_example
from ..reading import DEFAULT_UPSET
from ..windows import normalise

# A file cannot hold an empty message, but a customer can send one.
_EMPTY = Example("", {"neutral": 1.0}, (0.0, 0.0, 0.0))
# Someone who reports a fault is somewhat upset, even when calm, puzzled or worried comes first.
_LEAST_UPSET_WITH_GRIEVANCE = 0.33


def shipped_corpus() -> tuple[list[Example], list[Example]]:
    """The training and the validation rows, split as they were for the shipped model."""
    training, validation = {}, {}
    for path in sorted((REFERENCE_ASSISTANT / "data/corpus/emotion").glob("*.jsonl")):
        for row in read_rows(path):
            if example := to_example(row):
                key = normalise(row.text)
                if held_out(key):
                    validation[key] = example
                else:
                    training[key] = (
                        with_grievance(example) if row.fields.get("grievance") else example
                    )
    return [*training.values(), *[_EMPTY] * 10], list(validation.values())


def held_out(text: str) -> bool:
    """One text in ten, always the same ones however a corpus grows."""
    return zlib.crc32(text.encode()) % 10 == 0


def with_grievance(example: Example) -> Example:
    upset = sum(example.emotions.get(label, 0) for label in DEFAULT_UPSET)
    if upset >= _LEAST_UPSET_WITH_GRIEVANCE:
        return example
    kept = (1 - _LEAST_UPSET_WITH_GRIEVANCE) / (1 - upset)
    emotions = {label: share * kept for label, share in example.emotions.items()}
    emotions["frustration"] = emotions.get("frustration", 0) + 1 - kept
    return example._replace(emotions=emotions)
