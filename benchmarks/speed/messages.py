"""Real messages, each different, in a fixed random order."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpora as public


class Messages(NamedTuple):
    questions: list[str]
    tweets: list[str]
    # Those two, with support chats, abuse and Reddit comments.
    mixed: list[str]

    @classmethod
    def read(cls, corpora: Path, split: str) -> "Messages":
        test = split == "test"
        questions = public.banking77(corpora, "test" if test else "train")
        questions = questions if test else questions[1::8]
        tweets = [text for text, _ in public.complaints(corpora, split)]
        others = [text for text, _ in public.maia(corpora, split)]
        others += [
            example.text for example in public.convabuse(corpora, split if test else "valid")
        ]
        others += public.goemotions_texts(corpora, split)
        return cls(_shuffled(questions), _shuffled(tweets), _shuffled(questions + tweets + others))

    @property
    def by_kind(self) -> dict[str, list[str]]:
        return {"bank questions": self.questions, "tweets to brands": self.tweets}


def _shuffled(texts: Iterable[str]) -> list[str]:
    distinct = sorted({" ".join(text.split()) for text in texts} - {""})
    return random.Random(0).sample(distinct, len(distinct))
