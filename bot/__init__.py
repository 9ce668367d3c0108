"""Attune: emotion-aware customer care for Rasa."""

from .emotion.model import EmotionModel
from .emotion.reading import Reading
from .errors import AttuneError

__all__ = ["AttuneError", "EmotionModel", "Reading"]
