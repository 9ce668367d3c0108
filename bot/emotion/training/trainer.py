"""The one trainer behind `rasa train`, `attune train` and the shipped weights."""

import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from msgspec.structs import replace
from tokenizers import Tokenizer

from ...errors import AttuneError
from ..architectures import ARCHITECTURES
from ..examples import Example
from ..model import has_gpu
from ..network import load_network, network_class, save_network
from ..spec import SHIPPED, SPEC_FILE, VOCABULARY_DIR, Spec, read_spec
from ..targets import Targets
from . import processes
from .calibrate import calibrated
from .clips import assemble_clips
from .dataset import Dataset, assemble
from .fit import fit, predict_logits
from .settings import TrainingSettings


def train(examples: Sequence[Example], settings: TrainingSettings, out: Path) -> None:
    """Write a model to `out`. One that is there already stays until the new one is complete."""
    if processes.is_first() and not _may_hold_a_model(out):
        raise AttuneError(f"{out} exists and is not a model. Name a new or empty folder.")
    dataset = dataset_for(examples, settings)
    start = "the shipped weights"
    if _is_fresh(settings):
        start = f"{settings.encoder or 'scratch'} as {settings.architecture}"
    shared = f", in {processes.count()} processes" * (processes.count() > 1)
    model, unit = ("tone", "clips") if settings.speech else ("emotion", "messages")
    print(
        f"Training the {model} model on {len(examples):,} of your {unit}, from {start}{shared}",
        file=sys.stderr,
    )
    train_network(*starting_network(dataset, settings), dataset, settings, out)


def dataset_for(examples: Sequence[Example], settings: TrainingSettings) -> Dataset:
    if settings.speech:
        return assemble_clips(examples, settings)
    return assemble(examples, settings.label_names, settings.seed, _is_fresh(settings))


def starting_network(dataset: Dataset, settings: TrainingSettings) -> tuple[Any, Tokenizer, Spec]:
    """The shipped network where the settings allow it, and otherwise an untrained one."""
    torch.manual_seed(settings.seed)
    shipped = read_spec(SHIPPED)
    if _is_fresh(settings):
        encoder = (settings.encoder or shipped.encoder) if settings.has("encoder") else ""
        spec = fresh_spec(settings, encoder)
        kind = network_class(spec.architecture)
        network, tokenizer = kind.untrained(spec, dataset.training, settings)
        return network, tokenizer, network.spec
    spec = replace(shipped, dropout=settings.dropout)
    network, tokenizer = load_network(spec, SHIPPED)
    spec = replace(spec, labels=settings.label_names, upset=settings.upset_names)
    _relabel(network, shipped.labels, spec.labels)
    return network, tokenizer, spec


def fresh_spec(settings: TrainingSettings, encoder: str) -> Spec:
    folder = Path(encoder).expanduser()
    architecture = ARCHITECTURES[settings.architecture]
    return Spec(
        settings.architecture,
        str(folder.resolve()) if encoder and folder.is_dir() else encoder,
        settings.label_names,
        settings.upset_names,
        recurrent_size=settings.recurrent_size,
        window_tokens=architecture.window_tokens,
        dropout=settings.dropout,
        without=settings.without,
        entropy=architecture.entropy,
    )


def fit_network(
    network: Any,
    tokenizer: Tokenizer,
    spec: Spec,
    dataset: Dataset,
    settings: TrainingSettings,
    checkpoint: Callable[[], None] = lambda: None,
) -> float:
    """Fit on the best device, and give the validation score."""
    network.to("cuda" if has_gpu() else "cpu")
    inputs = network.inputs(tokenizer)
    return fit(network, inputs, spec, dataset.training, dataset.validation, settings, checkpoint)


def train_network(
    network: Any,
    tokenizer: Tokenizer,
    spec: Spec,
    dataset: Dataset,
    settings: TrainingSettings,
    out: Path,
) -> float:
    """Fit, calibrate and save, and give the validation score."""
    with _scratch(out) as scratch:
        checkpoint = Path(scratch)

        def save(spec: Spec = spec) -> None:
            if processes.is_first():
                save_network(network, spec, checkpoint)

        score = fit_network(network, tokenizer, spec, dataset, settings, save)
        logits = predict_logits(network, network.inputs(tokenizer), spec, dataset.calibration)
        targets = Targets.of(dataset.calibration, spec.labels)
        save(calibrated(spec, logits, targets, settings.escalation_budget))
        if processes.is_first():
            shutil.rmtree(out / VOCABULARY_DIR, ignore_errors=True)
            for path in sorted(checkpoint.iterdir(), key=lambda path: path.name == SPEC_FILE):
                path.replace(out / path.name)
    return score


def _is_fresh(settings: TrainingSettings) -> bool:
    return not settings.starts_from(read_spec(SHIPPED))


def _may_hold_a_model(out: Path) -> bool:
    if not out.exists():
        return True
    return out.is_dir() and ((out / SPEC_FILE).exists() or not any(out.iterdir()))


def _scratch(out: Path) -> TemporaryDirectory[str]:
    if not processes.is_first():
        return TemporaryDirectory()
    try:
        out.mkdir(parents=True, exist_ok=True)
        return TemporaryDirectory(dir=out, prefix="checkpoint-")
    except OSError as error:
        raise AttuneError(f"Cannot write to {out}: {error.strerror}.") from None


@torch.no_grad()
def _relabel(network: Any, old: Sequence[str], new: Sequence[str]) -> None:
    """Give the network an output for each new label, keeping what it knows of shared ones."""
    known = network.emotion
    network.emotion = torch.nn.Linear(known.in_features, len(new))
    for row, label in enumerate(new):
        if label in old:
            network.emotion.weight[row] = known.weight[old.index(label)]
            network.emotion.bias[row] = known.bias[old.index(label)]
