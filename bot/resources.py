"""Where the installed package keeps its data."""

from pathlib import Path

# Not resolved: in an editable install these are links, and only the links form the package.
_PACKAGE = Path(__file__).parent

PROMPTS = _PACKAGE / "prompts"
REFERENCE_ASSISTANT = _PACKAGE / "reference"
