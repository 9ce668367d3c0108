"""Attune's Rasa components, under the names that config.yml and endpoints.yml use."""

from .classifier import EmotionClassifier
from .desk_channel import DeskChannel
from .featurizer import SentenceFeaturizer
from .lock_store import CareLockStore
from .policy import CarePolicy
from .socket_channel import SocketChannel
from .tracker_store import CareTrackerStore

__all__ = [
    "CareLockStore",
    "CarePolicy",
    "CareTrackerStore",
    "DeskChannel",
    "EmotionClassifier",
    "SentenceFeaturizer",
    "SocketChannel",
]
