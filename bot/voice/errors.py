"""Why a voice note was not heard. Each message can be shown to the customer who sent it."""

from ..errors import AttuneError


class BadNote(AttuneError):
    """It is not audio that Attune reads."""


class NoteTooLarge(BadNote):
    """It is past the limit of size or of length."""


class NoSpeech(BadNote):
    """It is silence or noise, or too unclear to transcribe."""
