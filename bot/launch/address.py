"""Where a running `attune up` has put Rasa, for commands that run beside it."""

from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace

from ..settings import Settings


def up_lock(settings: Settings) -> FileLock:
    return FileLock(settings.state / "up.lock", timeout=0)


def rasa_url_file(settings: Settings) -> Path:
    return settings.state / "rasa-url"


def with_running_rasa(settings: Settings) -> Settings:
    try:
        with up_lock(settings):
            return settings
    except Timeout:
        file = rasa_url_file(settings)
        return replace(settings, rasa_url=file.read_text()) if file.exists() else settings
