"""Lines of a conversation with known readings, for the responder's tests."""

from rasa_attune.emotion.reading import DEFAULT_LABELS, DEFAULT_UPSET, make_reading
from rasa_attune.respond.conversation import Line

_THRESHOLDS = {"aggression": 0.5, "safety": 0.5, "requested": 0.5, "uncertain": 0.0}


def customer(text, emotion="neutral", confidence=0.9, aggression=0.0, safety=0.0):
    rest = (1 - confidence) / (len(DEFAULT_LABELS) - 1)
    scores = {label: confidence if label == emotion else rest for label in DEFAULT_LABELS}
    reading = make_reading(scores, (aggression, safety, 0.0), DEFAULT_UPSET, _THRESHOLDS, "test")
    return Line("customer", text, reading)


def bot(text="Here is the answer."):
    return Line("bot", text)


def acknowledged(text="That sounds hard."):
    return Line("bot", text, acknowledgement=True)
