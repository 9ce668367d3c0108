"""The base of every group of settings, and the checked conversion into one."""

from typing import Annotated, Any, TypeVar

import msgspec

from .errors import AttuneError

Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]
Seconds = Annotated[float, msgspec.Meta(gt=0)]
Count = Annotated[int, msgspec.Meta(ge=1)]

T = TypeVar("T")


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Settings that are checked when read. `__post_init__` may raise ValueError for more."""


def checked(values: Any, kind: type[T], source: str) -> T:
    """Convert plain data to `kind`, or name the bad setting and where it came from."""
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError as error:
        raise AttuneError(f"{source}: {str(error).replace('`$.', '`')}") from None
