"""The desk's real voice worker, around a listener that needs no model."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rasa_attune.desk.hearing_worker import serve
from rasa_attune.errors import AttuneError
from rasa_attune.voice.errors import NoSpeech, NoteTooLarge


class Listener:
    """A note's bytes are its words, unless they name a fault. `model` must name a folder."""

    def __init__(self, settings):
        self.earlier_thread = ThreadPoolExecutor(1)
        self.earlier_thread.submit(print, "A library's chatter.", flush=True).result()
        if not Path(settings.model).exists():
            raise AttuneError("Cannot download the model.")

    def hear(self, data):
        faults = {b"silent": NoSpeech, b"long": NoteTooLarge, b"odd": ValueError}
        if data in faults:
            raise faults[data](f"It is {data.decode()}.")
        if data == b"crash":
            os._exit(1)
        if data == b"hang":
            time.sleep(600)
        nice = self.earlier_thread.submit(os.nice, 0).result()
        return data.decode(), {"pid": os.getpid(), "nice": nice}, 1.0, data


if __name__ == "__main__":
    serve(Listener)
