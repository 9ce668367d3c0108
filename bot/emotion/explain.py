"""Shapley values: how much each word of a message moves one score."""

import math
import re
from functools import lru_cache
from pathlib import Path

from ..errors import AttuneError
from .model import EmotionModel
from .reading import FLAGS, Reading

_PERMUTATIONS = 12
# The cost is words times permutations, so a long message is explained in runs of words.
_MOST_PARTS = 32
_MAX_CHARACTERS = 5_000


def deciding_score(reading: Reading) -> str:
    """The score that a person would want explained."""
    reason = reading["escalate"]
    return "upset" if reason == "uncertain" else reason or reading["emotion"]


def word_values(model: EmotionModel, text: str, target: str) -> list[tuple[str, float]]:
    """Each word with its value. They add up to the message's score less an empty message's."""
    known = (*FLAGS, "upset", *model.spec.labels)
    if target not in known:
        raise AttuneError(f"Unknown score {target!r}. Choose from {', '.join(known)}.")
    if len(text) > _MAX_CHARACTERS:
        raise AttuneError(f"A message over {_MAX_CHARACTERS:,} characters is too long to explain.")
    words = text.split()
    if not words:
        return []
    import torch
    from captum.attr import ShapleyValueSampling

    run = math.ceil(len(words) / _MOST_PARTS)
    parts = [words[start : start + run] for start in range(0, len(words), run)]

    def scores(present: torch.Tensor) -> torch.Tensor:
        texts = (
            " ".join(word for part, kept in zip(parts, row, strict=True) if kept for word in part)
            for row in present.tolist()
        )
        return torch.tensor([{**r["scores"], **r}[target] for r in model.predict(texts)])

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        values = ShapleyValueSampling(scores).attribute(
            torch.ones(1, len(parts)),
            n_samples=_PERMUTATIONS if run == 1 else _PERMUTATIONS // 3,
            perturbations_per_eval=len(parts),
        )
    return [
        (word, round(value / len(part), 4))
        for part, value in zip(parts, values[0].tolist(), strict=True)
        for word in part
    ]


def explain(model_version: str, text: str, target: str, state: Path) -> list[tuple[str, float]]:
    """`word_values` from the model version that read the message, even if it has been replaced."""
    return word_values(_kept_model(model_version, state), text, target)


@lru_cache(maxsize=2)
def _kept_model(version: str, state: Path) -> EmotionModel:
    from .bundle import kept

    if not (re.fullmatch(r"\w+", version) and kept(version, state).is_dir()):
        raise AttuneError(f"Model version {version} is no longer in the state folder.")
    return EmotionModel.load(kept(version, state), device="cpu")
