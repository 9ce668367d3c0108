"""Choosing what to train and validate on: the user's messages, cleaned, beside our own."""

import random
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...errors import AttuneError
from ..examples import Example, check_labels
from ..reading import FLAGS
from ..windows import normalise
from .corpus import shipped_corpus

# Below this many, each message is too precious to hold out.
_ENOUGH_TO_HOLD_OUT = 100
# A few corrections are repeated, or our own rows would drown them.
_OWN_ROWS_AN_EPOCH, _MOST_REPEATS = 256, 8
_REPLAYED_FOR_EACH, _MOST_REPLAYED = 2, 3000
_CONFLICTS_LISTED = 10


class Dataset(NamedTuple):
    training: list[Example]
    # Picks the best epoch.
    validation: list[Example]
    # Sets confidence and thresholds, and so is never trained on.
    calibration: list[Example]

    def without(self, examples: Sequence[Example]) -> "Dataset":
        gone = {normalise(e.text) for e in examples}
        return Dataset(*([e for e in part if normalise(e.text) not in gone] for part in self))


def assemble(own: Sequence[Example], labels: Sequence[str], seed: int, fresh: bool) -> Dataset:
    """A `fresh` network learns our whole corpus; the shipped one replays enough not to forget."""
    check_labels(own, labels, "For a label set of your own, see `upset` in docs/training.md.")
    rng = random.Random(seed)
    own = without_repeats(own)
    own_texts = {normalise(e.text) for e in own}
    corpus, corpus_held = (
        [_restricted(e, labels) for e in part if normalise(e.text) not in own_texts]
        for part in shipped_corpus()
    )
    if unseen := set(labels).difference(*(e.emotions for e in (*own, *corpus))):
        raise AttuneError(f"No message is labelled {min(unseen)!r}. Add some, or drop the label.")
    training, held = _split(own, rng)
    checked = held or training
    wanted = len(corpus) // 4 if fresh else _OWN_ROWS_AN_EPOCH
    training = training * min(_MOST_REPEATS, max(1, wanted // max(1, len(training))))
    if fresh:
        return Dataset(training + corpus, checked + corpus_held, held + corpus_held)
    replayed = rng.sample(corpus, min(_REPLAYED_FOR_EACH * len(training), _MOST_REPLAYED))
    # As many of ours as of theirs, so that neither learning nor forgetting goes unnoticed.
    ours = rng.sample(corpus_held, min(len(corpus_held), max(len(checked), 60)))
    return Dataset(training + replayed, checked + ours, held + corpus_held)


def without_repeats(
    examples: Sequence[Example], key: Callable[[str], str] = normalise
) -> list[Example]:
    """One example for each message, without the labels that its copies disagree on."""
    copies = defaultdict(list)
    for example in examples:
        copies[key(example.text)].append(example)
    merged, conflicts = [], []
    for group in copies.values():
        example, disputed = _merge(group)
        if disputed:
            places = " and ".join(e.place for e in group[:3])
            conflicts.append(f"  {places} disagree on {', '.join(disputed)}")
        if example.emotions or any(flag is not None for flag in example.flags):
            merged.append(example)
    if duplicates := len(examples) - len(copies):
        print(f"Duplicate messages merged: {duplicates}", file=sys.stderr)
    if conflicts:
        print(f"Conflicting labels left out: {len(conflicts)}", file=sys.stderr)
        print("\n".join(conflicts[:_CONFLICTS_LISTED]), file=sys.stderr)
    return merged


def _merge(group: Sequence[Example]) -> tuple[Example, list[str]]:
    labelled = [e for e in group if e.emotions]
    disputed = ["emotion"] if len({e.emotion for e in labelled}) > 1 else []
    emotions = labelled[0].emotions if labelled and not disputed else {}
    flags = []
    for index, name in enumerate(FLAGS):
        values = {e.flags[index] for e in group} - {None}
        if len(values) > 1:
            disputed.append(name)
        flags.append(values.pop() if len(values) == 1 else None)
    return group[0]._replace(emotions=emotions, flags=tuple(flags)), disputed


def _restricted(example: Example, labels: Sequence[str]) -> Example:
    """Under another label set, a row keeps its flags, and its emotion only if that is shared."""
    if set(example.emotions) <= set(labels):
        return example
    best = example.emotion or ""
    return example._replace(emotions={best: 1.0} if best in labels else {})


def hold_out(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """The part of the user's messages that is learnt, and the part that is not, if any."""
    return _split(examples, random.Random(seed))


def _split(examples: Sequence[Example], rng: random.Random) -> tuple[list[Example], list[Example]]:
    """Hold out a tenth of each label."""
    if len(examples) < _ENOUGH_TO_HOLD_OUT:
        return list(examples), []
    by_label = defaultdict(list)
    for example in rng.sample(examples, len(examples)):
        by_label[example.emotion].append(example)
    return (
        [e for group in by_label.values() for e in group[len(group) // 10 :]],
        [e for group in by_label.values() for e in group[: len(group) // 10]],
    )
