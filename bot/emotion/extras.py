"""Optional libraries, and how to install one that is missing."""

from importlib import import_module
from typing import Any

from ..errors import AttuneError


def optional(module: str, purpose: str) -> Any:
    """Import `module`, or say how to install it."""
    library = module.partition(".")[0]
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise AttuneError(
            f"{purpose} needs {library}. Install it: {install_command(library)}"
        ) from None


def install_command(library: str) -> str:
    """With the bounds that pyproject.toml gives it. Of several extras, the last decides."""
    # Slow to import, and every command would pay for it.
    from importlib.metadata import requires

    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    listed = map(Requirement, requires("rasa-attune") or [])
    bounds = {canonicalize_name(one.name): one.specifier for one in listed}
    return f"pip install '{library}{bounds.get(canonicalize_name(library), '')}'"
