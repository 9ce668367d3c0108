"""What changes a trained model: the component's entry in config.yml, or `attune train` options."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from ...section import Count, Probability, Section, checked
from ..architectures import ARCHITECTURES, DEFAULT_ARCHITECTURE
from ..examples import label_name
from ..reading import DEFAULT_LABELS, DEFAULT_UPSET
from ..spec import Spec

S = TypeVar("S", bound="TrainingSettings")

# As `vectors`: learn them from the training messages.
LEARNT_VECTORS = "corpus"


class TrainingSettings(Section, frozen=True):
    """The defaults are those of the default architecture. `of` gives any other its own."""

    architecture: str = DEFAULT_ARCHITECTURE
    # None is the encoder of the shipped model, whose weights are then the starting point.
    encoder: str | None = None
    labels: tuple[str, ...] = DEFAULT_LABELS
    upset: tuple[str, ...] | None = None
    epochs: Count = 6
    patience: Count = 2
    batch_size: Count = 32
    learning_rate: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 4e-4
    class_weights: Literal["none", "root", "inverse"] = "root"
    loss: Literal["cross-entropy", "focal"] = "cross-entropy"
    augment: tuple[Literal["noise", "synonyms", "denoise", "stretch", "pitch"], ...] = ("noise",)
    dropout: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.2
    encoder_dropout: bool = True
    recurrent_size: Annotated[int, msgspec.Meta(ge=2, le=2048)] = 128
    without: tuple[Literal["bilstm", "attention"], ...] = ()
    pca: Annotated[int, msgspec.Meta(ge=2, le=190)] | None = None
    vectors: str | None = None
    tagger: str = "en_core_web_sm"
    wordnet: str | None = None
    escalation_budget: Probability = 0.04
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0

    @classmethod
    def of(cls: type[S], values: Mapping[str, Any], source: str) -> S:
        """Checked settings: `values`, over the recipe of the architecture that they name."""
        architecture = ARCHITECTURES.get(str(values.get("architecture")))
        given = {k: v for k, v in values.items() if (k, v) != ("encoder", None)}
        return checked({**(architecture.recipe if architecture else {}), **given}, cls, source)

    def __post_init__(self) -> None:
        if self.architecture not in ARCHITECTURES:
            raise ValueError(
                f"unknown `architecture` {self.architecture!r}; "
                f"choose from {', '.join(ARCHITECTURES)}"
            )
        for name in ("encoder", "vectors", "without", "pca"):
            if getattr(self, name) and not self.has(name):
                raise ValueError(f"the architecture {self.architecture} has no `{name}`")
        foreign = {"synonyms"} if self.speech else {"denoise", "stretch", "pitch"}
        if unfit := foreign.intersection(self.augment):
            raise ValueError(
                f"the architecture {self.architecture} cannot `augment` by {min(unfit)}"
            )
        if len(self.label_names) < max(2, len(self.labels)):
            raise ValueError("`labels` needs two or more names, each once")
        if self.upset is None and not set(self.labels) <= set(DEFAULT_LABELS):
            raise ValueError("with your own `labels`, say in `upset` which of them mean upset")
        if unknown := set(self.upset_names) - set(self.label_names):
            raise ValueError(f"`upset` names {min(unknown)!r}, which is not in `labels`")

    @property
    def speech(self) -> bool:
        return ARCHITECTURES[self.architecture].speech

    def has(self, setting: str) -> bool:
        return setting in ARCHITECTURES[self.architecture].takes

    def starts_from(self, shipped: Spec) -> bool:
        same_encoder = self.encoder in (None, shipped.encoder)
        same_size = self.recurrent_size == shipped.recurrent_size
        return same_encoder and same_size and self.architecture == shipped.architecture

    @property
    def label_names(self) -> tuple[str, ...]:
        return _names(self.labels)

    @property
    def upset_names(self) -> tuple[str, ...]:
        if self.upset is None:
            return tuple(label for label in DEFAULT_UPSET if label in self.labels)
        return _names(self.upset)


def vectors_name(wanted: str | None) -> str:
    """The vectors that were asked for, or else the best that are at hand."""
    # Not en_core_web_md, in which "love" and "hate" share a vector.
    return wanted or ("en_core_web_lg" if find_spec("en_core_web_lg") else LEARNT_VECTORS)


def _names(labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(label_name, labels)))
