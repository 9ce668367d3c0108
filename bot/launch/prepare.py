"""Builds the generator, in a process of its own so that the launcher never holds torch.

With the argument `voice` it builds the voice models instead, as the desk's image does.
"""

import sys

from ..desk.hearing_worker import load_listener
from ..errors import AttuneError
from ..respond.prepare import prepare
from ..settings import load_settings

if __name__ == "__main__":
    try:
        if sys.argv[1:] == ["voice"]:
            load_listener(load_settings().voice)
        else:
            prepare(load_settings().responder)
    except AttuneError as error:
        sys.exit(f"attune: {error}")
