"""Running an exported encoder on the CPU, with no torch."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

GRAPH_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
# Part of every cache name. Raise it when the export changes.
EXPORT_REVISION = 2

_MOST_THREADS = 4
_TOKENS_IN_A_BATCH = 512


class OnnxGraph:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        # Spinning gains a tenth on an idle machine, and loses far more on a busy one.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE, options, providers=["CPUExecutionProvider"]
        )
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))

    def __call__(self, windows: Sequence[Sequence[int]]) -> np.ndarray:
        """One row for each window. Only equal lengths share a batch, so nothing is padded."""
        by_length = defaultdict(list)
        for row, window in enumerate(windows):
            by_length[len(window)].append(row)
        order, batches = [], []
        for length, rows in by_length.items():
            size = max(1, _TOKENS_IN_A_BATCH // length)
            for start in range(0, len(rows), size):
                batches.append([windows[row] for row in rows[start : start + size]])
            order += rows
        if len(batches) == 1:
            return self._run(batches[0])
        # Whole batches side by side keep the cores busier than one batch split among them.
        with ThreadPoolExecutor(_threads()) as pool:
            return np.concatenate(list(pool.map(self._run, batches)))[np.argsort(order)]

    def _run(self, batch: list[Sequence[int]]) -> np.ndarray:
        return self._session.run(None, {"ids": np.array(batch, np.int64)})[0]


def _threads() -> int:
    """ONNX Runtime ignores the variable by which people limit every other numeric library."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() else min(os.cpu_count() or 1, _MOST_THREADS)
