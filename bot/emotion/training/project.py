"""The model for a Rasa project: the shipped one, or one trained once on the project's messages."""

import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import msgspec

from ...errors import AttuneError
from ...hub import built, folder_stamp
from ..examples import SUFFIXES, Example
from ..spec import SHIPPED, read_spec
from .settings import TrainingSettings, vectors_name

DEFAULT_DATA = "data/emotion"


class ProjectSettings(TrainingSettings, frozen=True):
    """EmotionClassifier's entry in config.yml."""

    data: str | tuple[str, ...] = DEFAULT_DATA
    # A folder from `attune train`, served as it is.
    model: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.speech:
            raise ValueError(
                f"{self.architecture} reads speech. Train it with `attune train`, "
                "and name it as `voice.model` in attune.yml"
            )

    def files(self) -> list[Path]:
        """The labelled files, with folders opened. Only the default folder may be absent."""
        files = []
        for name in [self.data] if isinstance(self.data, str) else self.data:
            path = Path(name)
            if path.is_dir():
                found = (f for f in path.rglob("*") if f.suffix.lower() in SUFFIXES)
                files += sorted(f for f in found if not f.name.startswith((".", "~$")))
            elif path.exists():
                files.append(path)
            elif name != DEFAULT_DATA:
                raise AttuneError(f"config.yml, EmotionClassifier: `data` {name} does not exist.")
        return files


def project_model(examples: Sequence[Example], settings: ProjectSettings) -> Path:
    if settings.model:
        if examples:
            raise AttuneError(
                f"{examples[0].place} is labelled, but `model` in config.yml is served untrained. "
                "Remove one of the two."
            )
        return Path(settings.model)
    shipped = read_spec(SHIPPED)
    same_labels = (settings.label_names, set(settings.upset_names)) == (
        shipped.labels,
        set(shipped.upset),
    )
    same_budget = settings.escalation_budget == TrainingSettings().escalation_budget
    if not examples and settings.starts_from(shipped) and same_labels and same_budget:
        return SHIPPED

    def build(folder: Path) -> None:
        from .trainer import train

        train(examples, settings, folder)

    # Rasa reruns a component after any edit to the NLU data, so the key is what we learn from.
    return built(f"trained-{fingerprint(examples, settings)}", build)


def fingerprint(examples: Sequence[Example], settings: TrainingSettings, *more: object) -> str:
    """Changes with anything that would change the trained model."""
    content = sorted(repr((e.text, e.emotions, e.flags)) for e in examples)
    key = [content, settings, sources_stamp(settings), read_spec(SHIPPED).version, *more]
    return hashlib.sha256(msgspec.json.encode([key, version("rasa-attune")])).hexdigest()[:16]


def sources_stamp(settings: TrainingSettings) -> str:
    """Changes with the local files that the settings name, and with the default vectors."""
    vectors = vectors_name(settings.vectors) if settings.has("vectors") else ""
    names = (settings.encoder, settings.tagger, settings.wordnet, vectors)
    stamp = "".join(folder_stamp(name or "") for name in names)
    if (file := Path(vectors).expanduser()).is_file():
        stamp += f"{file.stat().st_size} {file.stat().st_mtime_ns}"
    return stamp
