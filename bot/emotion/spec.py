"""The model format: a folder with model.json and the weights that were trained.

A bundled folder also has `encoder/` and `serving/`, and then needs neither network nor cache.
`quick-VERSION/` is a small model that was distilled from the weights of that version.
"""

import json
from pathlib import Path

import msgspec

from ..errors import AttuneError
from ..section import Section, checked
from .reading import FLAGS, Thresholds

# Format 2 added `vocabulary/` and the fields from `dropout` to `vector_size`.
FORMAT = 2
SHIPPED = Path(__file__).parent / "weights"
SPEC_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
ENCODER_DIR = "encoder"
SERVING_DIR = "serving"
VOCABULARY_DIR = "vocabulary"


class Calibration(Section, frozen=True):
    """Turns logits into probabilities: a temperature, and Platt scaling for each flag."""

    temperature: float = 1.0
    flag_scales: tuple[float, ...] = (1.0,) * len(FLAGS)
    flag_biases: tuple[float, ...] = (0.0,) * len(FLAGS)


class Spec(Section, frozen=True):
    architecture: str
    # Empty for an architecture that has none.
    encoder: str
    labels: tuple[str, ...]
    upset: tuple[str, ...]
    adapter_rank: int = 32
    recurrent_size: int = 128
    window_tokens: int = 96
    dropout: float = 0.2
    without: tuple[str, ...] = ()
    entropy: bool = False
    # Where the static word vectors came from, if it has any.
    vectors: str = ""
    # Of those, or of the steps that a network for speech reads.
    vector_size: int = 0
    calibration: Calibration = Calibration()
    thresholds: Thresholds = Thresholds()
    version: str = ""
    format: int = FORMAT


def read_spec(folder: Path) -> Spec:
    path = folder / SPEC_FILE
    try:
        values = json.loads(path.read_bytes())
        written_as = int(values["format"])
    except (OSError, ValueError, LookupError, TypeError):
        raise AttuneError(
            f"{folder} is not an Attune model: it has no readable {SPEC_FILE}. "
            "Name a folder that `attune train --out` wrote."
        ) from None
    if written_as > FORMAT:
        raise AttuneError(f"{folder} has model format {written_as}. Upgrade Attune to open it.")
    return checked(values, Spec, str(path))


def quick_reader(model: Path) -> Path | None:
    """Its name ties it to its teacher, so new weights in the same folder leave it unused."""
    folder = model / f"quick-{read_spec(model).version}"
    return folder if folder.is_dir() else None


def write_spec(spec: Spec, folder: Path) -> None:
    (folder / SPEC_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(spec)) + b"\n")
