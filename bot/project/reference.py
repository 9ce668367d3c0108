"""The reference assistant, as a project of the user's own."""

from collections.abc import Mapping
from pathlib import Path

from ..errors import AttuneError
from ..resources import REFERENCE_ASSISTANT

REGISTER_ACTIONS = "import rasa_attune.actions  # noqa: F401 (registers Attune's actions)\n"
_COPIED = ("*.yml", "data/*.yml", "actions/shop/*.py", "actions/shop/*.json")
_WRITTEN = {
    "actions/__init__.py": REGISTER_ACTIONS,
    ".gitignore": ".attune/\n.rasa/\nmodels/\nresults/\n__pycache__/\n",
}


def write_reference(folder: Path) -> None:
    sources = (file for pattern in _COPIED for file in REFERENCE_ASSISTANT.glob(pattern))
    files = {str(file.relative_to(REFERENCE_ASSISTANT)): file.read_bytes() for file in sources}
    write_files(folder, files | {name: text.encode() for name, text in _WRITTEN.items()})


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """A file that is already right keeps its date, so that its model does not become stale."""
    try:
        for name, content in files.items():
            target = folder / name
            if not target.exists() or target.read_bytes() != content:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
    except OSError as error:
        raise AttuneError(f"Cannot write to {error.filename}: {error.strerror}.") from None
