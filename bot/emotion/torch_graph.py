"""Running a network through torch: the served path on CUDA, and the scorer during training."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

_BATCH = 128


@torch.inference_mode()
def torch_logits(network: Any, windows: Sequence[Sequence[int]]) -> np.ndarray:
    """One row of logits for each window, batched by length to keep padding small."""
    order = np.argsort([len(window) for window in windows], kind="stable")
    batches = (order[start : start + _BATCH] for start in range(0, len(order), _BATCH))
    logits = torch.cat([network(*network.batch([windows[i] for i in rows])) for rows in batches])
    return logits.cpu().numpy()[np.argsort(order)]
