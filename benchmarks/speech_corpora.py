"""The speech corpora, as folds of training, validation and test clips."""

import random
from collections.abc import Sequence
from pathlib import Path

from sklearn.model_selection import train_test_split

from rasa_attune.emotion.examples import Example
from rasa_attune.emotion.training.clips import with_copies
from rasa_attune.voice.corpora import read_clips

SHARED_LABELS = ["anger", "disgust", "fear", "joy", "neutral", "sadness"]
_EMOBOX_FOLDS = "01 11 20 21, 04 10 12 14, 08 09 19 23, 03 05 07 24, 02 15 16 18, 06 13 17 22"
# A man and a woman in each.
_EMODB_FOLDS = "03 08, 10 09, 11 13, 12 14, 15 16"
_CREMAD_TEST_SPEAKERS = 18

# The clips to learn, of which the trainer holds some speakers out, and the clips to test.
Fold = tuple[list[Example], list[Example]]


def clips(corpora: Path, name: str) -> list[Example]:
    return read_clips([corpora / "speech" / name])


def cremad(corpora: Path) -> list[Fold]:
    found = clips(corpora, "cremad")
    speakers = sorted({clip.speaker.split()[1] for clip in found})
    return _by_speaker(found, " ".join(random.Random(0).sample(speakers, _CREMAD_TEST_SPEAKERS)))


def ravdess(corpora: Path) -> list[Fold]:
    return _by_speaker(clips(corpora, "ravdess"), _EMOBOX_FOLDS)


def emodb(corpora: Path) -> list[Fold]:
    return _by_speaker(clips(corpora, "emodb"), _EMODB_FOLDS)


def together(corpora: Path) -> list[Fold]:
    """The first fold of each, on the labels that they share."""
    folds = [corpus(corpora)[0] for corpus in (cremad, ravdess, emodb)]
    learnt, tested = (
        shared([c for part in side for c in part]) for side in zip(*folds, strict=True)
    )
    return [(learnt, tested)]


def shared(found: Sequence[Example]) -> list[Example]:
    return [clip for clip in found if clip.emotion in SHARED_LABELS]


def leaked(found: Sequence[Example], variations: Sequence[str]) -> list[list[Example]]:
    """The paper's order: vary every clip, then split the copies 80 to 20, whoever spoke them."""
    rest, test = train_test_split(with_copies(found, variations), test_size=0.2, random_state=0)
    return [*train_test_split(rest, test_size=0.05, random_state=0), test]


def _by_speaker(found: Sequence[Example], folds: str) -> list[Fold]:
    def fold(tested: list[str]) -> Fold:
        apart = [clip.speaker.split()[1] in tested for clip in found]
        pairs = list(zip(found, apart, strict=True))
        return [c for c, test in pairs if not test], [c for c, test in pairs if test]

    return [fold(speakers.split()) for speakers in folds.split(", ")]
