"""When the quick reader, a small pupil of the full model, may have the last word."""

from .reading import FLAGS, Reading

# Chosen on development data, for the least work that leaves the full model's figures as they are.
_LEAST_CONFIDENCE = 0.6
_MOST_FLAG = 0.05


def is_plain(reading: Reading) -> bool:
    """Whether the full model would hardly differ. Whatever might escalate is left to it."""
    highest_flag = max(reading[flag] for flag in FLAGS)  # type: ignore[literal-required]
    return reading["confidence"] >= _LEAST_CONFIDENCE and highest_flag <= _MOST_FLAG
