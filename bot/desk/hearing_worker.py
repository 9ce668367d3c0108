"""The process that decodes and hears voice notes, and what passes between it and the desk.

The desk sends a note's bytes, and gets a `Note` or a `Refusal` back. Before any note it gets None
once the models have loaded, or a `Refusal` that says why they cannot.
"""

import os
import queue
import struct
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import msgspec

from ..errors import AttuneError
from ..voice.errors import BadNote, NoteTooLarge
from ..voice.settings import VoiceSettings, require_voice

# It goes before everything that is sent.
LENGTH = struct.Struct("!I")
_LOWEST_PRIORITY = 19
# A tenth of a contested core. At 19, any other busy program would hold a note up for a minute.
_GROUP_PRIORITY = 10


class Note(msgspec.Struct, tag=True):
    text: str
    tone: dict[str, Any]
    seconds: float
    mp3: bytes


class Refusal(msgspec.Struct, tag=True):
    cause: str
    too_large: bool = False


def load_listener(settings: VoiceSettings) -> Any:
    require_voice()
    from ..voice.listener import Listener

    return Listener(settings)


def serve(load: Callable[[VoiceSettings], Any]) -> None:
    # Whatever a library prints must not pass for an answer.
    desk = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    notes: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=[notes], daemon=True).start()
    try:
        listener = load(msgspec.json.decode(sys.argv[1], type=VoiceSettings))
    except AttuneError as error:
        return _send(desk, Refusal(str(error)))
    # Not before, or a busy machine would take minutes over what needs seconds.
    _give_way()
    _send(desk, None)
    while True:
        _send(desk, _hear(listener, notes.get()))


def _give_way() -> None:
    os.nice(_LOWEST_PRIORITY)
    # On Linux each thread has a priority of its own.
    for thread in Path("/proc/self/task").glob("*"):
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, int(thread.name), _LOWEST_PRIORITY)
    # It may also share the cores between process sessions first. The desk gives us our own.
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(_GROUP_PRIORITY))


def _receive(notes: "queue.SimpleQueue[bytes]") -> None:
    """It also ends this process with a desk that was killed, even in the middle of a download."""
    # Not sys.stdin, whose lock Python needs in order to exit.
    desk = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    while len(header := desk.read(LENGTH.size)) == LENGTH.size:
        notes.put(desk.read(*LENGTH.unpack(header)))
    os._exit(0)


def _hear(listener: Any, data: bytes) -> Note | Refusal:
    try:
        return Note(*listener.hear(data))
    except BadNote as error:
        return Refusal(str(error), isinstance(error, NoteTooLarge))
    # One odd file must not make every customer wait for the models to load again.
    except Exception:
        traceback.print_exc()
        return Refusal("That voice note could not be heard. Record it again, or type instead.")


def _send(desk: IO[bytes], answer: Note | Refusal | None) -> None:
    packed = msgspec.msgpack.encode(answer)
    desk.write(LENGTH.pack(len(packed)) + packed)
    desk.flush()


if __name__ == "__main__":
    serve(load_listener)
