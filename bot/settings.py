"""attune.yml with its ATTUNE_* overrides: everything that needs no retraining."""

import hashlib
import hmac
import os
import secrets
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from .desk.settings import DeskSettings
from .errors import AttuneError
from .escalation.settings import EscalationSettings
from .respond.settings import ResponderSettings
from .section import Section, checked
from .voice.settings import VoiceSettings
from .yaml_files import parse_yaml, read_yaml

PREFIX = "ATTUNE_"


class Settings(Section, frozen=True):
    state_dir: str = ".attune"
    database_url: str | None = None
    redis_url: str | None = None
    secret: str | None = None
    # Several replicas are separated by commas.
    rasa_url: str = "http://127.0.0.1:5005"
    escalation: EscalationSettings = msgspec.field(default_factory=EscalationSettings)
    responder: ResponderSettings = msgspec.field(default_factory=ResponderSettings)
    desk: DeskSettings = msgspec.field(default_factory=DeskSettings)
    voice: VoiceSettings = msgspec.field(default_factory=VoiceSettings)

    @property
    def state(self) -> Path:
        """The state folder, made on first use and private: it holds transcripts and secrets."""
        folder = Path(self.state_dir).expanduser().absolute()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise AttuneError(
                f"Cannot use {folder} for state ({error.strerror}). Choose another --state-dir."
            ) from None
        return folder

    @property
    def sqlite_file(self) -> Path:
        return self.state / "attune.db"

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.sqlite_file}"

    def key(self, purpose: str) -> str:
        """A secret for one purpose, the same in every process of this installation."""
        master = self.secret or _generated_secret(self.state / "secret")
        return hmac.new(master.encode(), purpose.encode(), hashlib.sha256).hexdigest()


def load_settings(state_dir: Path | None = None) -> Settings:
    """Read $ATTUNE_CONFIG, or attune.yml in the working folder if there is one."""
    named = os.environ.get(f"{PREFIX}CONFIG")
    path = Path(named or "attune.yml")
    values = read_yaml(path) if named or path.exists() else {}
    overridden = _override(values, os.environ)
    if state_dir is not None:
        values["state_dir"] = str(state_dir)
    return checked(values, Settings, ", ".join([str(path), *overridden]))


def _override(values: dict[str, Any], environment: Mapping[str, str]) -> list[str]:
    """Apply ATTUNE_SECTION__KEY variables to `values`, and return the names applied."""
    applied = []
    for name, text in sorted(environment.items()):
        *sections, key = name.removeprefix(PREFIX).lower().split("__")
        # Platforms inject names such as ATTUNE_PORT for a service called "attune".
        if not name.startswith(PREFIX) or not (sections or key in Settings.__struct_fields__):
            continue
        target = values
        for section in sections:
            if not isinstance(target.get(section), dict):
                target[section] = {}
            target = target[section]
        target[key] = parse_yaml(text, name) if text.startswith(("[", "{")) else text
        applied.append(name)
    return applied


@lru_cache
def _generated_secret(path: Path) -> str:
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(32))
        return path.read_text()
