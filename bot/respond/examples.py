"""Messages with their topics: few-shot examples, and the adapter's training data."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from langchain_core.example_selectors import BaseExampleSelector

from ..errors import AttuneError
from ..tables import read_rows

_SHOWN = 3
# Added to a cosine similarity, so that only a far nearer meaning beats the same emotion.
_SAME_EMOTION = 0.3


class Example(NamedTuple):
    message: str
    emotion: str
    topic: str


def read_examples(path: Path) -> list[Example]:
    examples = []
    for row in read_rows(path):
        emotion, topic = row.fields.get("emotion"), row.fields.get("topic")
        if not (isinstance(emotion, str) and isinstance(topic, str)):
            raise AttuneError(f'{row.place}: an example needs an "emotion" and a "topic".')
        examples.append(Example(row.text, emotion, topic))
    if not examples:
        raise AttuneError(f"{path} holds no examples. Add some, or remove the file.")
    return examples


class NearestExamples(BaseExampleSelector):
    """The examples nearest in emotion and meaning, with the nearest last."""

    def __init__(self, path: Path) -> None:
        from ..embedding import SentenceEncoder

        self._encoder = SentenceEncoder.load()
        self._examples = read_examples(path)
        self._vectors = self._encoder.encode([example.message for example in self._examples])

    def add_example(self, example: dict[str, str]) -> None:
        self._examples.append(Example(**example))
        self._vectors = np.vstack([self._vectors, self._encoder.encode([example["message"]])])

    def select_examples(self, input_variables: dict[str, str]) -> list[dict[str, Any]]:
        similarity = self._vectors @ self._encoder.encode([input_variables["message"]])[0]
        same = np.array([e.emotion == input_variables["emotion"] for e in self._examples])
        nearest = np.argsort(similarity + _SAME_EMOTION * same)[-_SHOWN:]
        return [input_variables | self._examples[i]._asdict() for i in nearest]
