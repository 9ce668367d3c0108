"""The editable files of prompts/. One in the author's folder replaces the shipped one."""

from pathlib import Path
from typing import TypeVar

from ..errors import AttuneError
from ..resources import PROMPTS
from ..section import checked
from ..yaml_files import read_yaml

T = TypeVar("T")


def find(name: str, folder: str | None) -> Path:
    if folder is None:
        return PROMPTS / name
    own = Path(folder).expanduser()
    if not own.is_dir():
        raise AttuneError(f"responder.prompts: {folder} is not a folder. Create it, or unset this.")
    return own / name if (own / name).exists() else PROMPTS / name


def read(path: Path, kind: type[T]) -> T:
    return checked(read_yaml(path), kind, str(path))
