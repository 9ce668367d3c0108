"""The peak memory of `attune classify`, as its file grows."""

from itertools import cycle, islice

from benchmarks.speed.classifier import classify
from benchmarks.speed.messages import Messages


def run(messages: Messages) -> None:
    for count in (5000, 100_000):
        # There are not so many different ones, so each is made different by a number.
        texts = [f"{text} {n}" for n, text in enumerate(islice(cycle(messages.questions), count))]
        print(f"attune classify, {count:,} messages: {classify(texts)[1]:.0f} MB", flush=True)
