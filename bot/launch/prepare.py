"""Builds the generator, in a process of its own so that the launcher never holds torch."""

import sys

from ..errors import AttuneError
from ..respond.prepare import prepare
from ..settings import load_settings

if __name__ == "__main__":
    try:
        prepare(load_settings().responder)
    except AttuneError as error:
        sys.exit(f"attune: {error}")
