"""A Rasa project on disk: finding it, writing the reference one, and knowing when to retrain."""

from collections.abc import Iterator
from pathlib import Path

from ..emotion.spec import SHIPPED
from ..errors import AttuneError
from ..resources import REFERENCE_ASSISTANT
from ..yaml_files import read_yaml

_REFERENCE_FILES = ("*.yml", "data/*.yml", "actions/shop/*.py", "actions/shop/*.json")
_WRITTEN_FILES = {
    "actions/__init__.py": (
        '"""Importing Attune\'s actions registers them with the action server."""\n\n'
        "import rasa_attune.actions  # noqa: F401\n"
    ),
    ".gitignore": ".attune/\n.rasa/\nmodels/\nresults/\n__pycache__/\n",
}


def is_project(folder: Path) -> bool:
    return (folder / "config.yml").is_file() and domain(folder).exists()


def domain(project: Path) -> Path:
    file = project / "domain.yml"
    return file if file.exists() else project / "domain"


def write_reference(folder: Path) -> None:
    """Write the reference assistant. A file that is already right keeps its date."""
    sources = (file for pattern in _REFERENCE_FILES for file in REFERENCE_ASSISTANT.glob(pattern))
    files = {str(file.relative_to(REFERENCE_ASSISTANT)): file.read_bytes() for file in sources}
    files |= {name: text.encode() for name, text in _WRITTEN_FILES.items()}
    try:
        for name, content in files.items():
            target = folder / name
            if not target.exists() or target.read_bytes() != content:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
    except OSError as error:
        raise AttuneError(f"Cannot write to {folder}: {error.strerror}.") from None


def current_model(project: Path) -> Path | None:
    """The newest trained model, unless something that it was trained from has changed since."""
    newest = max(project.glob("models/*.tar.gz"), key=lambda m: m.stat().st_mtime, default=None)
    # Change times also move when an older file is copied in, or one is removed from a folder.
    changed = max(path.stat().st_ctime for path in _training_inputs(project) if path.exists())
    return newest if newest and newest.stat().st_mtime >= changed else None


def _training_inputs(project: Path) -> Iterator[Path]:
    roots = [project / "config.yml", domain(project), project / "data", SHIPPED]
    for component in read_yaml(project / "config.yml").get("pipeline", []):
        for key in ("data", "model", "encoder"):
            named = component.get(key, []) if isinstance(component, dict) else []
            roots += [project / str(n) for n in (named if isinstance(named, list) else [named])]
    for root in roots:
        yield root
        yield from root.rglob("*")
