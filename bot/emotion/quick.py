"""When the quick reader, a small pupil of the full model, may have the last word."""

from .reading import Reading

# Chosen on development data, for the least work that leaves the full model's figures as they are.
_LEAST_FOR_NEUTRAL, _LEAST_FOR_A_FEELING = 0.65, 0.8
_MOST = {"aggression": 0.02, "safety": 0.005, "requested": 0.01}


def is_plain(reading: Reading) -> bool:
    """Whether the full model would hardly differ. Whatever might escalate is left to it."""
    least = _LEAST_FOR_NEUTRAL if reading["emotion"] == "neutral" else _LEAST_FOR_A_FEELING
    flagged = any(reading[flag] > most for flag, most in _MOST.items())  # type: ignore[literal-required]
    return reading["confidence"] >= least and not flagged
