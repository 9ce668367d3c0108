"""The audio of customers' voice notes. It belongs to its chat, and is erased with it."""

import sqlalchemy as sa

from .errors import NotFound
from .schema import recordings
from .store import Transaction


def keep(tx: Transaction, chat_id: str, seq: int, mp3: bytes) -> None:
    tx.add(recordings, chat_id=chat_id, seq=seq, mp3=mp3)


def get(tx: Transaction, chat_id: str, seq: int) -> bytes:
    chosen = sa.and_(recordings.c.chat_id == chat_id, recordings.c.seq == seq)
    if (mp3 := tx.value(sa.select(recordings.c.mp3).where(chosen))) is None:
        raise NotFound("This message has no audio.")
    return mp3
