"""Where a project keeps its parts, and whether its model is still current."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..emotion.spec import SHIPPED
from ..yaml_files import read_yaml


def is_project(folder: Path) -> bool:
    return (folder / "config.yml").is_file() and domain(folder).exists()


def domain(project: Path) -> Path:
    file = project / "domain.yml"
    return file if file.exists() else project / "domain"


def why_no_project(folder: Path) -> str | None:
    """What to do about a folder that looks like a Rasa project, with its files named otherwise."""
    usual = {"config": folder / "config.yml", "domain": domain(folder)}
    absent = [part for part, path in usual.items() if not path.exists()]
    if not absent or not (folder / "data").is_dir():
        return None
    others = [
        str(path.relative_to(folder))
        for part in absent
        for pattern in (f"*{part}*.y*ml", f"*/*{part}*.y*ml", f"{part}*/*.y*ml")
        for path in sorted(folder.glob(pattern))
    ]
    others = [name for name in dict.fromkeys(others) if not name.startswith(".")]
    if len(absent) == len(usual) and not others:
        return None
    lacked = " and no ".join(f"{part}.yml" for part in absent)
    return (
        f"{folder.absolute()} has no {lacked}{', only ' * bool(others)}{', '.join(others)}. Attune "
        "needs config.yml, and domain.yml or domain/, at the top of the project. Move or link "
        "yours there."
    )


def action_sources(project: Path) -> list[Path]:
    # As in Python, a package wins over a module of the same name.
    if (project / "actions.py").exists() and not (project / "actions/__init__.py").exists():
        return [project / "actions.py"]
    return sorted(project.glob("actions/**/*.py"))


def current_model(project: Path) -> Path | None:
    """The newest trained model, unless something that it was trained from has changed since."""
    newest = max(project.glob("models/*.tar.gz"), key=lambda m: m.stat().st_mtime, default=None)
    # Change times also move when an older file is copied in, or one is removed from a folder.
    changed = max(path.stat().st_ctime for path in _training_inputs(project) if path.exists())
    return newest if newest and newest.stat().st_mtime >= changed else None


def named_at(project: Path, before: dict[str, Any]) -> float | None:
    """When config.yml got a new `assistant_id`, if that is all that has changed since `before`.

    Rasa writes one as a bot's first training begins, which is no edit.
    """
    config = project / "config.yml"
    now = read_yaml(config)
    only_named = before != now == before | {"assistant_id": now.get("assistant_id")}
    return config.stat().st_ctime if only_named else None


def _training_inputs(project: Path) -> Iterator[Path]:
    roots = [project / "config.yml", domain(project), project / "data", SHIPPED]
    for component in read_yaml(project / "config.yml").get("pipeline", []):
        for key in ("data", "model", "encoder", "vectors", "tagger", "wordnet"):
            named = component.get(key, []) if isinstance(component, dict) else []
            roots += [project / str(n) for n in (named if isinstance(named, list) else [named])]
    for root in roots:
        yield root
        yield from root.rglob("*")
