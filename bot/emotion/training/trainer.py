"""The one trainer behind `rasa train`, `attune train` and the shipped weights."""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from msgspec.structs import replace
from tokenizers import Tokenizer

from ...errors import AttuneError
from ..examples import Example
from ..model import has_gpu
from ..network import encoder_folder, load_network, new_network, save_network
from ..spec import SHIPPED, SPEC_FILE, WEIGHTS_FILE, Spec, read_spec
from ..targets import Targets
from ..windows import Windows
from .calibrate import calibrated
from .dataset import Dataset, assemble
from .fit import fit, predict_logits
from .settings import TrainingSettings


def train(examples: Sequence[Example], settings: TrainingSettings, out: Path) -> None:
    """Write a model to `out`. One that is there already stays until the new one is complete."""
    if out.exists() and not (
        out.is_dir() and ((out / SPEC_FILE).exists() or not any(out.iterdir()))
    ):
        raise AttuneError(f"{out} exists and is not a model. Name a new or empty folder.")
    shipped = read_spec(SHIPPED)
    fresh = not settings.starts_from(shipped)
    dataset = assemble(examples, settings.label_names, settings.seed, fresh)
    start = f"{settings.encoder}" if fresh else "the shipped weights"
    print(
        f"Training the emotion model on {len(examples):,} of your messages, from {start}",
        file=sys.stderr,
    )
    torch.manual_seed(settings.seed)
    if fresh:
        spec = fresh_spec(settings, settings.encoder or shipped.encoder)
        network, tokenizer = new_network(spec, encoder_folder(spec))
    else:
        network, tokenizer = load_network(shipped, SHIPPED)
        spec = replace(shipped, labels=settings.label_names, upset=settings.upset_names)
        _relabel(network, shipped.labels, spec.labels)
    train_network(network, tokenizer, spec, dataset, settings, out)


def fresh_spec(settings: TrainingSettings, encoder: str) -> Spec:
    folder = Path(encoder).expanduser()
    encoder = str(folder.resolve()) if folder.is_dir() else encoder
    return Spec(settings.architecture, encoder, settings.label_names, settings.upset_names)


def train_network(
    network: Any,
    tokenizer: Tokenizer,
    spec: Spec,
    dataset: Dataset,
    settings: TrainingSettings,
    out: Path,
) -> None:
    """Fit, calibrate and save."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(dir=out, prefix="checkpoint-")
    except OSError as error:
        raise AttuneError(f"Cannot write to {out}: {error.strerror}.") from None
    with scratch:
        checkpoint = Path(scratch.name)
        windows = Windows(tokenizer, spec.window_tokens)
        network.to("cuda" if has_gpu() else "cpu")
        fit(
            network,
            windows,
            spec,
            dataset.training,
            dataset.validation,
            settings,
            checkpoint=lambda: save_network(network, spec, checkpoint),
        )
        logits = predict_logits(network, windows, spec, dataset.calibration)
        targets = Targets.of(dataset.calibration, spec.labels)
        save_network(
            network, calibrated(spec, logits, targets, settings.escalation_budget), checkpoint
        )
        for name in (WEIGHTS_FILE, SPEC_FILE):
            (checkpoint / name).replace(out / name)


@torch.no_grad()
def _relabel(network: Any, old: Sequence[str], new: Sequence[str]) -> None:
    """Give the network an output for each new label, keeping what it knows of shared ones."""
    known = network.emotion
    network.emotion = torch.nn.Linear(known.in_features, len(new))
    for row, label in enumerate(new):
        if label in old:
            network.emotion.weight[row] = known.weight[old.index(label)]
            network.emotion.bias[row] = known.bias[old.index(label)]
