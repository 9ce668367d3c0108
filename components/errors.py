"""Attune's errors, in the form that Rasa prints as one line."""

from collections.abc import Iterator
from contextlib import contextmanager

from rasa.shared.exceptions import InvalidConfigException

from rasa_attune.errors import AttuneError


@contextmanager
def as_rasa_error() -> Iterator[None]:
    try:
        yield
    except AttuneError as error:
        raise InvalidConfigException(str(error)) from None
