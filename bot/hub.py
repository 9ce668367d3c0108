"""Base models, from the Hugging Face hub or a folder, and the cache of what is built from them."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from .errors import AttuneError

_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]
_OTHER_FORMATS = ["onnx/*", "openvino/*", "coreml/*", "runs/*"]


def require_models() -> None:
    if not all(find_spec(module) for module in ("torch", "transformers", "onnxruntime")):
        raise AttuneError("The local models are not installed. Add the extra: rasa-attune[models]")


def fetch(name: str) -> Path:
    """The folder of a model given by folder or hub name. Once fetched, it needs no network."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, "model.safetensors")
        if isinstance(cached, str) and Path(cached).with_name("config.json").exists():
            return Path(cached).parent
        print(f"Downloading {name}", file=sys.stderr)
        return Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns=_OTHER_FORMATS))
    # The hub client raises from several libraries, and every one of them means the same here.
    except Exception as error:
        raise AttuneError(
            f"Cannot download {name} ({type(error).__name__}). Check the name, your connection "
            "to huggingface.co and HF_HUB_OFFLINE, or name a local folder instead."
        ) from None


def built(name: str, build: Callable[[Path], None]) -> Path:
    """A cached folder that `build` fills once. `name` must change whenever the content would."""
    cache = Path(os.environ.get("ATTUNE_CACHE_DIR") or user_cache_path("attune"))
    folder = cache / name
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{name}.lock"):
            if not folder.exists():
                partial = cache / f"{name}.partial"
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                build(partial)
                partial.rename(folder)
    return folder


def folder_stamp(name: str) -> str:
    """Part of a cache name for a base model. For a local folder it changes with the files."""
    folder = Path(name).expanduser()
    files = sorted(folder.iterdir()) if name and folder.is_dir() else []
    state = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr((name, state)).encode()).hexdigest()[:12]
