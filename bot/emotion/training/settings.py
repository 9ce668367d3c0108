"""What changes a trained model: the component's entry in config.yml, or `attune train` options."""

from typing import Annotated, Literal

import msgspec

from ...section import Count, Probability, Section
from ..architectures import ARCHITECTURES, DEFAULT_ARCHITECTURE
from ..reading import DEFAULT_LABELS, DEFAULT_UPSET
from ..spec import Spec


class TrainingSettings(Section, frozen=True):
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
    escalation_budget: Probability = 0.04
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0

    def __post_init__(self) -> None:
        if self.architecture not in ARCHITECTURES:
            raise ValueError(
                f"unknown `architecture` {self.architecture!r}; "
                f"choose from {', '.join(ARCHITECTURES)}"
            )
        if len(self.label_names) < max(2, len(self.labels)):
            raise ValueError("`labels` needs two or more names, each once")
        if self.upset is None and not set(self.labels) <= set(DEFAULT_LABELS):
            raise ValueError("with your own `labels`, say in `upset` which of them mean upset")
        if unknown := set(self.upset_names) - set(self.label_names):
            raise ValueError(f"`upset` names {min(unknown)!r}, which is not in `labels`")

    def starts_from(self, shipped: Spec) -> bool:
        same_encoder = self.encoder in (None, shipped.encoder)
        return same_encoder and self.architecture == shipped.architecture

    @property
    def label_names(self) -> tuple[str, ...]:
        return _names(self.labels)

    @property
    def upset_names(self) -> tuple[str, ...]:
        if self.upset is None:
            return tuple(label for label in DEFAULT_UPSET if label in self.labels)
        return _names(self.upset)


def _names(labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(label.strip().lower() for label in labels))
