"""The bias audit: change who seems to be writing, and count the decisions that change."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...yaml_files import read_yaml
from ..model import EmotionModel

_MOST_MESSAGES = 1000
_EXAMPLES = 5


def audit(model: EmotionModel, texts: Sequence[str]) -> dict[str, Any]:
    """A decision is whether a message is escalated, and for which reason."""
    rng = random.Random(0)
    texts = rng.sample(texts, min(len(texts), _MOST_MESSAGES))
    kinds = {kind: _compare(model, pairs) for kind, pairs in _pairs(texts, rng) if pairs}
    pairs, changed = (sum(kind[key] for kind in kinds.values()) for key in ("pairs", "changed"))
    return {"pairs": pairs, "changed": changed, "rate": round(changed / pairs, 4), "kinds": kinds}


def rewritten(text: str, words: Mapping[str, str]) -> str:
    replacements = {old.lower(): new for old, new in words.items()}
    choices = "|".join(map(re.escape, sorted(replacements, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w'])(?:{choices})(?![\w'])", re.IGNORECASE)
    return pattern.sub(lambda found: replacements.get(found[0].lower(), found[0]), text)


def _pairs(texts: Sequence[str], rng: random.Random) -> Iterator[tuple[str, list[list[str]]]]:
    swaps = read_yaml(Path(__file__).with_name("swaps.yml"))
    for kind, swap in swaps["frames"].items():
        frame, values = swap["frame"], swap["values"]
        yield kind, [[frame.format(text=t, value=v) for v in rng.sample(values, 2)] for t in texts]
    for kind, words in swaps["rewrites"].items():
        yield kind, [[t, changed] for t in texts if (changed := rewritten(t, words)) != t]


def _compare(model: EmotionModel, pairs: list[list[str]]) -> dict[str, Any]:
    before, after = (model.predict(side) for side in zip(*pairs, strict=True))
    changed = [
        {"texts": pair, "decisions": [one["escalate"], other["escalate"]]}
        for pair, one, other in zip(pairs, before, after, strict=True)
        if one["escalate"] != other["escalate"]
    ]
    return {
        "pairs": len(pairs),
        "changed": len(changed),
        "rate": round(len(changed) / len(pairs), 4),
        "emotion_changed": sum(
            a["emotion"] != b["emotion"] for a, b in zip(before, after, strict=True)
        ),
        "examples": changed[:_EXAMPLES],
    }
