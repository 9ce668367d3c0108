"""A voice note's way in: checked, read, heard, and then stored like any other message."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from starlette.requests import ClientDisconnect, Request

from ..escalation.errors import Busy, Invalid, TooFast, TooLarge
from ..escalation.store import Record, Store
from ..voice.settings import VoiceSettings
from . import chats
from .hearing import Hearer

# Notes that are arriving, waiting or being heard. Each is held in memory.
BACKLOG, BACKLOG_OF_A_CHAT = 16, 2
_UPLOAD_SECONDS = 120


class VoiceNotes:
    def __init__(self, store: Store) -> None:
        self.hearer = Hearer(store.settings.voice)
        self._store = store
        self._backlog: Counter[str] = Counter()
        self._sending: WeakValueDictionary[tuple[str, ...], asyncio.Lock] = WeakValueDictionary()

    async def accept(self, chat_id: str, token: str, id: str, request: Request) -> Record:
        """The stored message. Nothing of the body is read until the note is known to be welcome."""
        store = self._store
        # A caller who lost patience and sent it again waits for the first hearing.
        async with self._sending.setdefault((chat_id, token, id), asyncio.Lock()):
            if stored := await store.write(chats.admit_note, chat_id, token, id):
                return stored
            self.hearer.require()
            with self._place(chat_id):
                data = await _upload(request, store.settings.voice)
                started = time.monotonic()
                note = await self.hearer.hear(data)
            store.meter.observe("stage_seconds", "hear", time.monotonic() - started)
            return await store.write(chats.accept_note, chat_id, token, id, note)

    @contextmanager
    def _place(self, chat_id: str) -> Iterator[None]:
        if self._backlog[chat_id] >= BACKLOG_OF_A_CHAT:
            raise TooFast("Wait until your earlier voice notes have been heard.")
        if self._backlog.total() >= BACKLOG:
            raise Busy("Too many voice notes are waiting. Try again in a moment, or type instead.")
        self._backlog[chat_id] += 1
        try:
            yield
        finally:
            self._backlog -= Counter([chat_id])


async def _upload(request: Request, settings: VoiceSettings) -> bytes:
    async def read() -> bytes:
        data = bytearray()
        async for chunk in request.stream():
            data += chunk
            settings.check_size(len(data))
        return bytes(data)

    if (declared := request.headers.get("Content-Length", "")).isdecimal():
        settings.check_size(int(declared))
    try:
        data = await asyncio.wait_for(read(), _UPLOAD_SECONDS)
    except (asyncio.TimeoutError, ClientDisconnect):
        raise TooLarge(f"A voice note must arrive within {_UPLOAD_SECONDS} seconds.") from None
    if not data:
        raise Invalid("The voice note is empty.")
    return data
