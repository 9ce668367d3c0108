"""What `attune doctor` checks. A check returns what it found, or raises the fault and remedy."""

import asyncio
import os
from collections.abc import Callable, Iterator
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

import httpx
from packaging.requirements import Requirement

from ..desk.hearing_worker import load_listener
from ..desk.rasa_link import RasaLink
from ..emotion.model import EmotionModel
from ..errors import AttuneError
from ..escalation.redis_link import RedisLink
from ..escalation.store import Store
from ..project.fit import language_fault
from ..project.layout import current_model, is_project, why_no_project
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
    if is_project(Path.cwd()):
        yield _finding("Model", _model)
    yield _finding("Classifier", _classifier)
    try:
        settings = load_settings(state_dir)
    except AttuneError as error:
        yield Finding("Settings", False, str(error))
        return
    yield Finding("Settings", True, "valid")
    yield _finding("Responder", lambda: _responder(settings))
    yield _finding("Voice", lambda: _voice(settings))
    yield _finding("Database", lambda: f"{Store(settings).engine.name}, with the current schema")
    if url := settings.redis_url:
        yield _finding("Redis", lambda: _redis(url))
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
    if unmet := list(_unmet_requirements()):
        raise AttuneError(f"{'; '.join(unmet)}. Install rasa-attune[rasa] again.")
    return f"Attune {version('rasa-attune')}, Rasa {version('rasa')}"


def _unmet_requirements() -> Iterator[str]:
    """Installing another package into a bot's environment may have replaced one of ours."""
    for needed in map(Requirement, requires("rasa-attune") or []):
        marker = needed.marker
        if marker and not any(marker.evaluate({"extra": name}) for name in ("rasa", "models")):
            continue
        try:
            found = version(needed.name)
        except PackageNotFoundError:
            yield f"{needed.name} is not installed"
        else:
            if not needed.specifier.contains(found, prereleases=True):
                yield f"{needed.name} is {found}, and Attune needs {needed.specifier}"


def _project() -> str:
    project = Path.cwd()
    if misnamed := why_no_project(project):
        raise AttuneError(misnamed)
    if not is_project(project):
        return "none in this folder, so `attune up` would run the reference assistant"
    if missing := [f"{part} in {edit.name}" for edit in edits(project) for part in edit.parts]:
        raise AttuneError(f"It lacks {'; '.join(missing)}. Run `attune init`.")
    if fault := language_fault(project):
        raise AttuneError(fault)
    return "it has every part of Attune"


def _model() -> str:
    if not (model := current_model(Path.cwd())):
        raise AttuneError("It is missing or stale. Run `rasa train`, or `attune up`.")
    return f"{model.name} is current"


def _classifier() -> str:
    model = EmotionModel.load()
    return f"the shipped model {model.spec.version} loads, on {model.backend}"


def _responder(settings: Settings) -> str:
    prepare(settings.responder)
    return f"its prompts are valid and the generator is {settings.responder.generator}"


def _voice(settings: Settings) -> str:
    voice = settings.voice
    if voice.enabled is False:
        return "off, by voice.enabled"
    if not voice.is_on:
        return "off. The extra rasa-attune[voice] turns it on"
    load_listener(voice)
    return f"its models load, for notes of up to {voice.max_seconds} seconds"


def _redis(url: str) -> str:
    if not RedisLink(url).answers():
        raise AttuneError("It does not answer. Start it, or check the address in redis_url.")
    return "it answers"


async def _rasa(settings: Settings) -> str:
    link = RasaLink(settings)
    try:
        faults = await link.faults()
    finally:
        await link.aclose()
    if any(faults):
        raise AttuneError(" ".join(dict.fromkeys(filter(None, faults))))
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
