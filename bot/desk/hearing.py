"""Voice notes are heard in another process, one at a time, so that text turns stay fast."""

import asyncio
import logging
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from ..escalation.errors import Busy, Conflict, Invalid, TooLarge
from ..voice.settings import VoiceSettings
from . import hearing_worker
from .hearing_worker import LENGTH, Note, Refusal

logger = logging.getLogger(__name__)

_UNAVAILABLE = "Voice notes are not available right now. Please type your message."
_LOADING_SECONDS = 30
_RELOAD_SECONDS = 120
# Generous, since the worker gets only what time the cores have to spare.
_HUNG_SECONDS = 600


class Hearer:
    def __init__(
        self, settings: VoiceSettings, program: Sequence[str] = ("-m", hearing_worker.__name__)
    ) -> None:
        self._command = [sys.executable, *program, msgspec.json.encode(settings).decode()]
        self._on = settings.is_on
        self._fault: str | None = None
        self._worker: Process | None = None
        # Set while the models are known to have loaded, or to have failed to.
        self._settled = asyncio.Event()
        self._working = asyncio.Lock()

    @property
    def available(self) -> bool:
        return self._on and self._fault is None

    def require(self) -> None:
        if not self.available:
            raise Conflict(_UNAVAILABLE)

    async def keep(self) -> None:
        """Run a worker until it ends. Cancelling this ends it."""
        if not self._on:
            return
        worker = await asyncio.create_subprocess_exec(
            *self._command, stdin=PIPE, stdout=PIPE, start_new_session=True
        )
        try:
            if await self._loads(worker):
                status = await worker.wait()
                logger.error("The voice worker stopped with status %s; restarting it.", status)
                self._dismiss(worker)
        finally:
            _kill(worker)
            await worker.wait()
        if self._fault:
            await asyncio.sleep(_RELOAD_SECONDS)

    async def hear(self, data: bytes) -> Note:
        try:
            await asyncio.wait_for(self._settled.wait(), _LOADING_SECONDS)
        except asyncio.TimeoutError:
            raise Busy("Voice notes are still starting. Try again in a moment.") from None
        async with self._working:
            self.require()
            if (worker := self._worker) is None:
                raise Busy("Voice notes are starting again. Try again in a moment.")
            answer = None
            try:
                answer = await asyncio.wait_for(_exchange(worker, data), _HUNG_SECONDS)
            # Not Busy: this note may be the cause, and the page would keep sending it.
            except (asyncio.TimeoutError, EOFError, OSError):
                raise Conflict("That voice note could not be heard just now.") from None
            finally:
                # Its late answer would be taken for the next customer's.
                if answer is None:
                    self._dismiss(worker)
        if isinstance(answer, Refusal):
            raise (TooLarge if answer.too_large else Invalid)(answer.cause)
        assert answer
        return answer

    async def _loads(self, worker: Process) -> bool:
        try:
            refusal = await _receive(worker)
            fault = refusal.cause if isinstance(refusal, Refusal) else None
        except EOFError:
            fault = f"Their worker stopped with status {await worker.wait()} while loading."
        if fault and fault != self._fault:
            logger.error("Voice notes are off until their models load. %s", fault)
        self._fault, self._worker = fault, None if fault else worker
        self._settled.set()
        return not fault

    def _dismiss(self, worker: Process) -> None:
        _kill(worker)
        if self._worker is worker:
            self._worker = None
            self._settled.clear()


async def _exchange(worker: Process, data: bytes) -> Note | Refusal | None:
    assert worker.stdin
    worker.stdin.write(LENGTH.pack(len(data)) + data)
    await worker.stdin.drain()
    return await _receive(worker)


async def _receive(worker: Process) -> Note | Refusal | None:
    assert worker.stdout
    (length,) = LENGTH.unpack(await worker.stdout.readexactly(LENGTH.size))
    packed = await worker.stdout.readexactly(length)
    return msgspec.msgpack.decode(packed, type=Note | Refusal | None)


def _kill(worker: Process) -> None:
    with suppress(ProcessLookupError):
        worker.kill()
