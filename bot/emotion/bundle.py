"""What is derived from a model folder for serving, and copies that stand alone."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ..hub import built
from ..onnx_graph import EXPORT_REVISION
from .spec import (
    ENCODER_DIR,
    SERVING_DIR,
    SPEC_FILE,
    VOCABULARY_DIR,
    WEIGHTS_FILE,
    quick_reader,
    read_spec,
)


def serving_folder(model: Path) -> Path:
    """The int8 graph and tokenizer: the model's own if it is bundled, or else built once."""
    if (model / SERVING_DIR).is_dir():
        return model / SERVING_DIR
    spec = read_spec(model)

    def build(folder: Path) -> None:
        print("Preparing the emotion model for this CPU (once)", file=sys.stderr)
        from ..onnx_export import export
        from .network import for_inference, load_network

        network, tokenizer = load_network(spec, model)
        export(for_inference(network), tokenizer, folder)

    return built(f"emotion-{spec.version}-{EXPORT_REVISION}", build)


def bundle(model: Path, target: Path) -> None:
    """Copy a model with all that it needs to serve on a CPU or a GPU with no network."""
    spec = read_spec(model)

    def build_encoder(folder: Path) -> None:
        from .network import encoder_folder, load_encoder

        encoder, tokenizer = load_encoder(encoder_folder(spec, model))
        encoder.half().save_pretrained(folder)
        tokenizer.save_pretrained(folder)

    _copy_for_cpu(model, target)
    if pupil := quick_reader(model):
        _copy_for_cpu(pupil, target / pupil.name)
    shutil.copyfile(model / WEIGHTS_FILE, target / WEIGHTS_FILE)
    if spec.encoder:
        shutil.copytree(built(f"encoder-{spec.version}", build_encoder), target / ENCODER_DIR)


def kept(version: str, state: Path) -> Path:
    return state / "classifiers" / version


def keep(model: Path, state: Path) -> None:
    """Keep a served version, so that its decisions can be explained after a retraining."""
    if pupil := quick_reader(model):
        keep(pupil, state)
    target = kept(read_spec(model).version, state)
    if not target.exists():
        target.parent.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as scratch:
            _copy_for_cpu(model, Path(scratch) / "model")
            try:
                (Path(scratch) / "model").rename(target)
            # Replicas that start together may share the state folder.
            except OSError:
                if not target.exists():
                    raise


def _copy_for_cpu(model: Path, target: Path) -> None:
    shutil.copytree(serving_folder(model), target / SERVING_DIR)
    shutil.copyfile(model / SPEC_FILE, target / SPEC_FILE)
    if (model / VOCABULARY_DIR).is_dir():
        shutil.copytree(model / VOCABULARY_DIR, target / VOCABULARY_DIR)
