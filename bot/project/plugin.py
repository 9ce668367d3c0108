"""What an existing bot needs in order to use Attune, as edits to its files."""

import re
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import AttuneError
from ..resources import REFERENCE_ASSISTANT
from ..tables import read_text
from ..yaml_files import dump_yaml, parse_yaml, read_yaml
from . import fit
from .layout import action_sources, domain
from .reference import REGISTER_ACTIONS
from .slots import SLOTS
from .yaml_edits import with_entries, with_items, with_value, wrapped

_COMPONENTS = "rasa_attune.components"
_ACTIONS = ("action_acknowledge", "action_escalate")
_ACTION_SERVER = {"url": "http://127.0.0.1:5055/webhook"}


class Edit(NamedTuple):
    """One file, by its name in the project, and the parts that `after` adds to `before`."""

    name: str
    before: str
    after: str
    parts: list[str]


def edits(project: Path, slots: bool = False) -> list[Edit]:
    """All that is missing. Nothing is written, so one bad file leaves every file as it was."""
    declare = partial(_domain, slots=slots)
    steps = (_config, _endpoints, _credentials, declare, _action_import, _settings, _ignored)
    return [edit for step in steps if (edit := step(project)).parts]


def credentials_with_desk(project: Path) -> str:
    return _credentials(project).after


def require_plugin(project: Path) -> None:
    """Refuse a project that could not hand a customer to the desk."""
    needed = [("EmotionClassifier", "config.yml"), ("CarePolicy", "config.yml")]
    for part, name in [*needed, ("CareTrackerStore", "endpoints.yml")]:
        if not _YamlFile(project, name).mentions(part):
            raise AttuneError(f"{project / name} does not name {part}. Run `attune init` there.")


class _YamlFile:
    """A file being edited. The result is checked against the data that it should now hold."""

    def __init__(self, project: Path, name: str) -> None:
        self._name, self._path = name, project / name
        self._before = _text(self._path)
        self._text = _plain(self._before)
        self.values = read_yaml(self._path) if self._before else {}
        self._parts: list[str] = []

    def listed(self, key: str) -> list[Any]:
        if not isinstance(items := self.values.get(key, []), list):
            raise AttuneError(f"{self._path}: `{key}` should be a list.")
        return items

    def append(self, part: str, key: str, items: list[Any]) -> None:
        self._change(part, key, self.listed(key) + items, with_items(self._text, key, items))

    def extend(self, part: str, key: str, entries: dict[str, Any]) -> None:
        value = {**self.values.get(key, {}), **entries}
        self._change(part, key, value, with_entries(self._text, key, entries))

    def set(self, part: str, key: str, value: Any) -> None:
        self._change(part, key, value, with_value(self._text, key, value))

    def wrap(self, part: str, key: str, value: dict[str, Any], inner_key: str) -> None:
        text = wrapped(self._text, key, value, inner_key)
        self._change(part, key, {**value, inner_key: self.values[key]}, text)

    def mentions(self, name: str) -> bool:
        # A bot may have a MyEmotionClassifier of its own, but a MyCarePolicy is a subclass.
        whole = "." * (name == "EmotionClassifier") + name
        return whole in str(parse_yaml(self._text, self._name))

    @property
    def edit(self) -> Edit:
        return Edit(self._name, self._before, _like(self._before, self._text), self._parts)

    def _change(self, part: str, key: str, value: Any, text: str) -> None:
        self.values[key] = value
        try:
            written = parse_yaml(text, self._name)
        except AttuneError:
            written = {}
        if any(written.get(k) != v for k, v in self.values.items()):
            raise AttuneError(
                f"{self._path} is laid out in a way that Attune cannot edit safely. "
                f"Add {part} to `{key}` yourself (docs/existing-bot.md), and run this again."
            )
        self._text = text
        self._parts.append(part)


def _config(project: Path) -> Edit:
    config = _YamlFile(project, "config.yml")
    fit.require_default_recipe(project)
    if not config.mentions("CarePolicy"):
        fit.require_free_class_name(project)
    for key, part in [("pipeline", "EmotionClassifier"), ("policies", "CarePolicy")]:
        if not config.mentions(part):
            # Rasa fills in its defaults only while the list is absent.
            defaults = [] if key in config.values else _rasa_defaults(key)
            config.append(part, key, [*defaults, {"name": f"{_COMPONENTS}.{part}"}])
    return config.edit


def _endpoints(project: Path) -> Edit:
    endpoints = _YamlFile(project, "endpoints.yml")
    if "action_endpoint" not in endpoints.values:
        endpoints.set("an action server", "action_endpoint", _ACTION_SERVER)
    if not (isinstance(server := endpoints.values["action_endpoint"], dict) and server.get("url")):
        raise AttuneError(
            f"{project / 'endpoints.yml'}: `action_endpoint` has no `url`. Give it one, or "
            "remove it and run `attune init`."
        )
    if not endpoints.mentions(part := "CareTrackerStore"):
        store = {"type": f"{_COMPONENTS}.{part}"}
        if "tracker_store" in endpoints.values:
            endpoints.wrap(part, "tracker_store", store, "store")
        else:
            endpoints.set(part, "tracker_store", store)
    return endpoints.edit


def _credentials(project: Path) -> Edit:
    credentials = _YamlFile(project, "credentials.yml")
    if not (project / "credentials.yml").exists():
        # With no credentials file, Rasa opens the REST channel.
        credentials.set("the REST channel", "rest", None)
    if not credentials.mentions(part := "DeskChannel"):
        credentials.set(part, f"{_COMPONENTS}.{part}", None)
    return credentials.edit


def _domain(project: Path, slots: bool) -> Edit:
    root = domain(project)
    sources = [root] if root.is_file() else [*root.rglob("*.yml"), *root.rglob("*.yaml")]
    parts = {source: read_yaml(source) for source in sources}
    declared = str([part.get("actions") for part in parts.values()])
    file = _YamlFile(project, root.name if root.is_file() else f"{root.name}/attune.yml")
    if absent := [action for action in _ACTIONS if f"'{action}'" not in declared]:
        file.append(" and ".join(absent), "actions", absent)
    if slots and (undeclared := _undeclared_slots(parts)):
        file.extend(", ".join(undeclared), "slots", undeclared)
    edit = file.edit
    return edit if edit.before else edit._replace(after=dump_yaml({"version": "3.1"}) + edit.after)


def _undeclared_slots(domain_files: dict[Path, dict[str, Any]]) -> dict[str, Any]:
    declared: set[str] = set()
    for path, part in domain_files.items():
        if not isinstance(slots := part.get("slots", {}), dict):
            raise AttuneError(f"{path}: `slots` should be `name: settings` lines.")
        declared.update(slots)
    return {name: slot for name, slot in SLOTS.items() if name not in declared}


def _action_import(project: Path) -> Edit:
    sources = action_sources(project)
    name = "actions.py" if project / "actions.py" in sources else "actions/attune.py"
    imports = re.compile(r"^\s*(import|from) (rasa_attune\.actions|\.acknowledge)\b", re.MULTILINE)
    present = any(imports.search(_text(source)) for source in sources)
    if not present:
        fit.require_free_action_names(project)
    return _appended(project, name, "" if present else REGISTER_ACTIONS, "Attune's actions")


def _settings(project: Path) -> Edit:
    present = (project / "attune.yml").exists()
    # The shop's own choices are left as comments, to show the form.
    sample = re.sub(r"(?m)^(?=[^#\n])", "# ", read_text(REFERENCE_ASSISTANT / "attune.yml"))
    return _appended(project, "attune.yml", "" if present else sample, "settings")


def _ignored(project: Path) -> Edit:
    present = ".attune" in _text(project / ".gitignore")
    rule = "" if present else "# Attune's transcripts and secrets\n.attune/\n"
    return _appended(project, ".gitignore", rule, "the state folder")


def _appended(project: Path, name: str, addition: str, part: str) -> Edit:
    before = _text(project / name)
    kept = _plain(before)
    after = _like(before, kept + "\n" * bool(kept) + addition)
    return Edit(name, before, after, [part] if addition else [])


def _rasa_defaults(key: str) -> list[Any]:
    if not (rasa := find_spec("rasa")) or not rasa.origin:
        raise AttuneError(
            f"config.yml leaves `{key}` to Rasa, which is not installed here. "
            "Install Attune with its extra: rasa-attune[rasa]"
        )
    folder = Path(rasa.origin).parent
    return read_yaml(folder / "engine/recipes/config_files/default_config.yml")[key]


def _text(path: Path) -> str:
    """Exactly what is in the file. Rasa reads UTF-8 only."""
    try:
        return path.read_bytes().decode() if path.exists() else ""
    except OSError as error:
        raise AttuneError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise AttuneError(f"{path} is not UTF-8. Save it as UTF-8.") from None


def _plain(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return text if not text or text.endswith("\n") else f"{text}\n"


def _like(original: str, text: str) -> str:
    """The text with the original's byte-order mark and line ends."""
    mark = "\ufeff" * original.startswith("\ufeff")
    return mark + (text.replace("\n", "\r\n") if "\r\n" in original else text)
