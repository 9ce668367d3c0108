"""Sharing one training between the processes that torchrun or accelerate starts.

Every process draws the same batches and takes its share of each, so the settings mean the same
for any number of them. A process that is alone takes everything.
"""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TypeVar

import numpy as np
import torch
from torch import distributed
from torch.nn.parallel import DistributedDataParallel

from ..model import has_gpu

T = TypeVar("T")


@contextmanager
def joined() -> Iterator[None]:
    """Join the launcher's other processes, if there are any. Only the first of them speaks."""
    if int(os.environ.get("WORLD_SIZE", "1")) < 2:
        yield
        return
    if has_gpu():
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", "0")))
    distributed.init_process_group()
    try:
        if is_first():
            yield
        else:
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                yield
    finally:
        distributed.destroy_process_group()


def count() -> int:
    return distributed.get_world_size() if _shared() else 1


def is_first() -> bool:
    return _rank() == 0


def share(rows: Sequence[T]) -> Sequence[T]:
    return rows[_rank() :: count()]


def synchronised(network: Any) -> Any:
    """The network, starting from the first process's weights and averaging its gradients."""
    return DistributedDataParallel(network, broadcast_buffers=False) if _shared() else network


def gathered(own: np.ndarray, rows: int, device: torch.device) -> np.ndarray:
    """All `rows` results in order, from each process's results for its `share`."""
    if not _shared():
        return own
    whole = torch.zeros(rows, own.shape[1], dtype=torch.float64, device=device)
    whole[_rank() :: count()] = torch.from_numpy(own)
    distributed.all_reduce(whole)
    return whole.cpu().numpy()


def _shared() -> bool:
    return distributed.is_available() and distributed.is_initialized()


def _rank() -> int:
    return distributed.get_rank() if _shared() else 0
