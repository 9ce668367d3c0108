"""Running an exported encoder on the CPU, with no torch."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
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
_BULK_BATCHES = 20


def cpu_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Idle threads would otherwise spin on the cores that the rest of the turn needs next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class OnnxGraph:
    def __init__(self, folder: Path) -> None:
        self._path, self._threads = folder / GRAPH_FILE, threads()
        self._session = cpu_session(self._path, self._threads)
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
        return np.concatenate(self._run(batches))[np.argsort(order)]

    def _run(self, batches: list[list[Sequence[int]]]) -> list[np.ndarray]:
        def one(session: onnxruntime.InferenceSession, batch: list[Sequence[int]]) -> np.ndarray:
            return session.run(None, {"ids": np.array(batch, np.int64)})[0]

        # Rasa deletes the folder that it unpacked a model into.
        if len(batches) < _BULK_BATCHES or self._threads == 1 or not self._path.exists():
            return [one(self._session, batch) for batch in batches]
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(partial(one, self._unsplit), batches))

    @cached_property
    def _unsplit(self) -> onnxruntime.InferenceSession:
        """For bulk work: a whole batch on each core is a third faster than each batch on all."""
        return cpu_session(self._path, 1)


def threads() -> int:
    """ONNX Runtime ignores the variable by which people limit every other numeric library."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() else min(os.cpu_count() or 1, _MOST_THREADS)
