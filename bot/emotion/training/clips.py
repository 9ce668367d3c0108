"""Choosing the clips to train and validate on."""

import random
import sys
from collections import defaultdict
from collections.abc import Sequence

from ...errors import AttuneError
from ...voice.files import varied
from ..examples import Example
from .dataset import Dataset, without_repeats
from .settings import TrainingSettings

_ONE_HELD_OUT_IN = 8
_FEWEST_SPEAKERS = 3


def assemble_clips(clips: Sequence[Example], settings: TrainingSettings) -> Dataset:
    """Split first, by speaker, and only then add a varied copy of each training clip."""
    labels = settings.label_names
    wanted = [clip for clip in clips if set(clip.emotions) <= set(labels)]
    if len(wanted) < len(clips):
        print(f"Clips of other labels left out: {len(clips) - len(wanted)}", file=sys.stderr)
    training, held = _split(without_repeats(wanted, str), random.Random(settings.seed))
    if unseen := set(labels).difference(*(clip.emotions for clip in training)):
        raise AttuneError(
            f"Too few clips are labelled {min(unseen)!r}. Add some, or drop the label."
        )
    return Dataset(with_copies(training, settings.augment), held, held)


def with_copies(clips: Sequence[Example], variations: Sequence[str]) -> list[Example]:
    return [*clips, *(c._replace(text=varied(c.text, how)) for how in variations for c in clips)]


def _split(clips: Sequence[Example], rng: random.Random) -> tuple[list[Example], list[Example]]:
    """Hold out some speakers of each corpus, or some clips if too few speakers are known."""
    speakers = defaultdict(set)
    for clip in clips:
        if clip.speaker:
            speakers[clip.kind].add(clip.speaker)
    groups = [sorted(group) for group in speakers.values() if len(group) >= _FEWEST_SPEAKERS]
    if groups:
        held = {name for group in groups for name in _some(group, rng)}
    else:
        print("Too few speakers are named to keep them apart in validation.", file=sys.stderr)
        held = set(_some([clip.text for clip in clips], rng))
    out = {clip.text for clip in clips if held & {clip.speaker, clip.text}}
    return [c for c in clips if c.text not in out], [c for c in clips if c.text in out]


def _some(names: Sequence[str], rng: random.Random) -> list[str]:
    return rng.sample(names, min(len(names), max(1, round(len(names) / _ONE_HELD_OUT_IN))))
