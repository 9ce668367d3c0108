"""YAML input, with errors that name the file and the line."""

from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from .errors import AttuneError
from .tables import read_text


class _Constructor(SafeConstructor):
    """Importing Rasa makes every loader expand `${NAME}`. Our processes must all read one thing."""


_Constructor.add_constructor("!env_var", SafeConstructor.construct_scalar)


def parse_yaml(text: str, source: str) -> Any:
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = _Constructor
    try:
        return reader.load(text)
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        raise AttuneError(f"{source}, line {line}: not valid YAML: {error.problem}") from None
    except (YAMLError, RecursionError) as error:
        raise AttuneError(f"{source}: not valid YAML: {' '.join(str(error).split())}") from None


def read_yaml(path: Path) -> dict[str, Any]:
    """The file's top-level mapping. A key left empty counts as not set."""
    values = parse_yaml(read_text(path), str(path)) or {}
    if not isinstance(values, dict):
        raise AttuneError(f"{path}: expected `key: value` lines at the top level.")
    return {key: value for key, value in values.items() if value is not None}


def dump_yaml(values: Any) -> str:
    writer, text = YAML(), StringIO()
    writer.dump(values, text)
    return text.getvalue()


def write_yaml(values: dict[str, Any], path: Path) -> None:
    path.write_text(dump_yaml(values), "utf-8")
