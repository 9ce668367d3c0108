"""Whether Attune suits a project: what stops `attune init`, and what its author should know."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import AttuneError
from ..yaml_files import read_yaml
from .layout import action_sources

_OUR_ACTION = re.compile(rb"""return\s+["'](action_(?:acknowledge|escalate))["']""")
_TRAINING_DATA = re.compile(rb"^(\xef\xbb\xbf)?(nlu|stories|rules):", re.MULTILINE)
_NOT_FOR_TRAINING = {"data", "domain", "tests", "results", "node_modules", "site-packages"}


def require_default_recipe(project: Path) -> None:
    if (recipe := _config(project).get("recipe", "default.v1")) != "default.v1":
        raise AttuneError(
            f"{project / 'config.yml'} uses the recipe {recipe}. Attune needs default.v1."
        )


def require_free_class_name(project: Path) -> None:
    """Rasa finds a component by its class name alone, so two of one name become the same."""
    for step in _classifiers(project):
        if not step["name"].startswith("rasa_attune."):
            raise AttuneError(
                f"{project / 'config.yml'} names {step['name']}, which Rasa cannot tell from "
                "Attune's EmotionClassifier. Rename that class or remove it, and run this again."
            )


def require_free_action_names(project: Path) -> None:
    """An action server keeps one action of each name, and drops the other without a word."""
    for source in action_sources(project):
        if found := _OUR_ACTION.search(source.read_bytes()):
            raise AttuneError(
                f"{source} has an action named {found[1].decode()}, and so has Attune. Rename "
                "yours there, in the domain and in your stories and rules, and run this again."
            )


def language_fault(project: Path) -> str | None:
    language = str(_config(project).get("language", "en"))
    own_model = any(step.keys() & {"model", "encoder"} for step in _classifiers(project))
    if own_model or re.match(r"(?i)en($|[-_]|glish)", language):
        return None
    return (
        f"config.yml has `language: {language}`, and Attune reads and writes English only. In "
        "another language it misses abuse and may escalate calm customers. Give "
        "EmotionClassifier an `encoder` and messages in that language (docs/training.md)."
    )


def cautions(project: Path) -> Iterator[str]:
    if fault := language_fault(project):
        yield fault
    if "imports" not in _config(project) and (others := _other_training_data(project)):
        data = ["data"] * (project / "data").is_dir() + others
        yield (
            f"`attune up` trains on data/ only, and there is training data in {', '.join(others)}. "
            f"Move it there, or after each change run `rasa train --data {' '.join(data)}` first."
        )


def _config(project: Path) -> dict[str, Any]:
    return read_yaml(project / "config.yml")


def _classifiers(project: Path) -> list[dict[str, Any]]:
    pipeline = _config(project).get("pipeline")
    steps = [s for s in pipeline if isinstance(s, dict)] if isinstance(pipeline, list) else []
    return [step for step in steps if str(step.get("name")).endswith(".EmotionClassifier")]


def _other_training_data(project: Path) -> list[str]:
    """The project's top-level files and folders that hold some."""
    found = set()
    for folder, inner, names in os.walk(project):
        inner[:] = [name for name in inner if name[0] != "." and name not in _NOT_FOR_TRAINING]
        for path in (Path(folder, name) for name in names if not name.startswith("test_")):
            readable = path.suffix in (".yml", ".yaml") and os.access(path, os.R_OK)
            if readable and _TRAINING_DATA.search(path.read_bytes()):
                found.add(path.relative_to(project).parts[0])
    return sorted(found)
