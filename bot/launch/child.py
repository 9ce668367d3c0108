"""One child process: its log, its end, and why it failed."""

import ctypes
import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

_GRACE_SECONDS = 8
_MAX_LOG_BYTES = 10_000_000
_PR_SET_PDEATHSIG = 1


class Child:
    """Runs `python -m ARGUMENTS`, with its output in a log file."""

    def __init__(
        self, arguments: Sequence[object], environment: Mapping[str, str], log: Path, cwd: Path
    ) -> None:
        self.log = log
        if log.exists() and log.stat().st_size > _MAX_LOG_BYTES:
            log.replace(log.with_suffix(".old.log"))
        with log.open("ab") as output:
            self._started_at = self._read_to = output.tell()
            self._process = subprocess.Popen(
                [sys.executable, "-u", "-m", *map(str, arguments)],
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                # Ctrl-C reaches only the parent, which then stops its children in order.
                start_new_session=True,
                preexec_fn=_die_with_parent if sys.platform == "linux" else None,
            )

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    def new_lines(self) -> list[str]:
        lines, self._read_to = self._lines_from(self._read_to)
        return lines

    def failure(self) -> str:
        """The line of the log that most likely names the cause."""
        lines, _ = self._lines_from(self._started_at)
        errors = [line for line in lines if re.search(r"(Error|Exception|attune)\b:|ERROR", line)]
        last = (errors or lines or [f"exit status {self.exit_code}"])[-1]
        return re.sub(
            r"^.*?(?:(?:AttuneError|InvalidConfigException): |ERROR +\S+ +- )+|^attune: ", "", last
        )

    def stop(self, patiently: bool = True) -> None:
        if patiently:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _lines_from(self, offset: int) -> tuple[list[str], int]:
        with self.log.open("rb") as file:
            file.seek(offset)
            text = re.sub(r"\x1b\[[0-9;]*m", "", file.read().decode(errors="replace"))
            return [line.strip() for line in text.splitlines() if line.strip()], file.tell()


def _die_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
