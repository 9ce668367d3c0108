"""Serving on a GPU. One message is hundreds of tiny kernels, so their launches are replayed."""

import logging
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from .torch_graph import torch_logits

logger = logging.getLogger(__name__)

_WARM_UPS = 2
_TOLERANCE = 0.05


class _Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    ids: Tensor
    logits: Tensor


class CudaGraphs:
    """A lone window replays a graph that was recorded for its length. More go as padded batches.

    One graph for each length needs no mask, and so gives what the network gives unrecorded.
    """

    def __init__(self, network: Any) -> None:
        self._network = network
        self._recordings: dict[int, _Recording] = {}
        self._recordable = True
        self._pool = torch.cuda.graph_pool_handle()
        # The graphs share their memory, and a recording must be alone on the device.
        self._lock = threading.Lock()

    @torch.inference_mode()
    def __call__(self, windows: Sequence[Sequence[int]]) -> np.ndarray:
        with self._lock:
            if len(windows) == 1 and self._recordable:
                try:
                    return self._replay(torch.tensor(windows, device="cuda"))
                except (RuntimeError, AssertionError) as error:
                    logger.warning("This encoder runs without CUDA graphs: %s", error)
                    self._recordable = False
            return torch_logits(self._network, windows)

    def _replay(self, ids: Tensor) -> np.ndarray:
        length = ids.shape[1]
        if length not in self._recordings:
            self._recordings[length] = self._record(ids)
        recording = self._recordings[length]
        recording.ids.copy_(ids)
        recording.graph.replay()
        return recording.logits.cpu().numpy()

    def _record(self, ids: Tensor) -> _Recording:
        graph, side = torch.cuda.CUDAGraph(), torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        # MPNet makes its position table on the default device, and no copy can be recorded.
        with torch.device("cuda"), torch.cuda.stream(side):
            for _ in range(_WARM_UPS):
                expected = self._network(ids)
            with torch.cuda.graph(graph, self._pool, side):
                logits = self._network(ids)
        torch.cuda.current_stream().wait_stream(side)
        graph.replay()
        torch.testing.assert_close(logits, expected, rtol=0, atol=_TOLERANCE)
        return _Recording(graph, ids, logits)
