"""What `attune doctor` checks. A check returns what it found, or raises the fault and remedy."""

import asyncio
import os
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

import httpx

from ..desk.rasa_link import RasaLink
from ..emotion.model import EmotionModel
from ..errors import AttuneError
from ..escalation.store import Store
from ..project.layout import current_model, is_project
from ..project.plugin import edits
from ..respond.prepare import prepare
from ..settings import Settings, load_settings
from ..yaml_files import read_yaml
from .launcher import require_rasa


class Finding(NamedTuple):
    subject: str
    passed: bool
    text: str


def examine(state_dir: Path | None, servers: bool) -> Iterator[Finding]:
    yield _finding("Versions", _versions)
    yield _finding("Project", _project)
    yield _finding("Classifier", _classifier)
    try:
        settings = load_settings(state_dir)
    except AttuneError as error:
        yield Finding("Settings", False, str(error))
        return
    yield Finding("Settings", True, "valid")
    yield _finding("Responder", lambda: _responder(settings))
    yield _finding("Database", lambda: f"{Store(settings).engine.name}, with the current schema")
    if servers:
        yield _finding("Rasa", lambda: asyncio.run(_rasa(settings)))
        yield _finding("Actions", _actions)


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, check())
    except AttuneError as error:
        return Finding(subject, False, str(error))


def _versions() -> str:
    require_rasa()
    return f"Attune {version('rasa-attune')}, Rasa {version('rasa')}"


def _project() -> str:
    project = Path.cwd()
    if not is_project(project):
        return "none in this folder, so `attune up` would run the reference assistant"
    if missing := [f"{part} in {edit.name}" for edit in edits(project) for part in edit.parts]:
        raise AttuneError(f"It lacks {'; '.join(missing)}. Run `attune init`.")
    if not (model := current_model(project)):
        raise AttuneError("Its model is missing or stale. Run `rasa train`, or `attune up`.")
    return f"complete, and {model.name} is current"


def _classifier() -> str:
    model = EmotionModel.load()
    return f"the shipped model {model.spec.version} loads, on {model.backend}"


def _responder(settings: Settings) -> str:
    prepare(settings.responder)
    return f"its prompts are valid and the generator is {settings.responder.generator}"


async def _rasa(settings: Settings) -> str:
    link = RasaLink(settings)
    try:
        await link.check()
    finally:
        await link.aclose()
    return f"has a model and accepts the desk, at {settings.rasa_url}"


def _actions() -> str:
    endpoint = read_yaml(Path("endpoints.yml")).get("action_endpoint")
    if not (isinstance(endpoint, dict) and endpoint.get("url")):
        raise AttuneError("endpoints.yml has no action_endpoint. Run `attune init`.")
    url = os.path.expandvars(str(endpoint["url"]))
    try:
        listed = httpx.get(urljoin(url, "actions"), trust_env=False).raise_for_status().text
    except (httpx.HTTPError, httpx.InvalidURL):
        raise AttuneError(f"No action server answers at {url}. Run `rasa run actions`.") from None
    if "action_acknowledge" not in listed:
        raise AttuneError(f"The server at {url} lacks Attune's. Import rasa_attune.actions there.")
    return f"registered at {url}"
