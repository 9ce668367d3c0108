"""One reading from a voice note's words and its tone.

Both sets of scores are calibrated, so the tone enters as a likelihood ratio on the words' odds.
It was learnt from actors, and most upset customers speak evenly. So a flat voice is no evidence at
all, and even the clearest tone can only tip what the words leave open.
"""

from typing import Any

import msgspec

from ..section import Probability
from .reading import MAY_BE_UPSET, Reading, Tone, Words, make_reading
from .spec import Spec

# A tone that is certain multiplies the odds of its emotion by one more than this.
_EMOTION_WEIGHT = 3.0
# Fury is not abuse, so it says less about aggression.
_AGGRESSION_WEIGHT = 1.0
_SOUNDS_LIKE = {
    "neutral": (),
    "anger": ("anger", "disgust"),
    "frustration": ("frustration", "anger", "disgust"),
}


class _Tone(msgspec.Struct):
    emotion: str
    confidence: Probability
    scores: dict[str, Probability]
    upset: Probability
    model: str


def as_tone(value: Any) -> Tone | None:
    """`value` if it is a tone. A message's metadata may hold anything."""
    try:
        return msgspec.to_builtins(msgspec.convert(value, _Tone))
    except msgspec.ValidationError:
        return None


def fused(words: Reading, tone: Tone, spec: Spec) -> Reading:
    def evidence(label: str) -> float:
        # Upset words in a bright voice are more likely sarcasm than joy.
        if words["upset"] >= MAY_BE_UPSET and label not in spec.upset:
            return 0
        return min(1, sum(tone["scores"].get(n, 0) for n in _SOUNDS_LIKE.get(label, (label,))))

    odds = {name: p * (1 + _EMOTION_WEIGHT * evidence(name)) for name, p in words["scores"].items()}
    total = sum(odds.values())
    raised = words["aggression"] * (1 + _AGGRESSION_WEIGHT * tone["upset"])
    reading = make_reading(
        {label: value / total for label, value in odds.items()},
        (raised / (raised + 1 - words["aggression"]), words["safety"], words["requested"]),
        spec.upset,
        msgspec.structs.asdict(spec.thresholds),
        words["model"],
        Words(**{key: words[key] for key in Words.__annotations__}),  # type: ignore[literal-required, typeddict-item]
    )
    return {**words, **reading, "tone": tone}
