"""The optional libraries of the other architectures and of `attune tune`."""

from importlib import import_module
from typing import Any

from ..errors import AttuneError

_REQUIREMENTS = {
    "gensim": "gensim>=4.3.3",
    "optuna": "optuna>=4",
    "spacy": "spacy>=3.8.4,<3.9",
    "vaderSentiment": "vaderSentiment>=3.3",
}


def optional(module: str, purpose: str) -> Any:
    """Import `module`, or say how to install it."""
    library = module.partition(".")[0]
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise AttuneError(
            f"{purpose} needs {library}. Install it: pip install '{_REQUIREMENTS[library]}'"
        ) from None
