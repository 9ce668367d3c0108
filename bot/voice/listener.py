"""From the bytes of a voice note to its words and its tone."""

from typing import NamedTuple

from ..emotion.reading import Tone
from .audio import RATE, decode, to_mp3
from .encoder import whisper_encoder
from .errors import NoSpeech
from .settings import VoiceSettings
from .speech import levelled, pieces
from .tone import ToneModel
from .transcriber import Transcriber

# Stands for a piece of a long note that could not be made out.
UNCLEAR = "[unclear]"


class Note(NamedTuple):
    text: str
    tone: Tone
    seconds: float
    mp3: bytes


class Listener:
    def __init__(self, settings: VoiceSettings | None = None) -> None:
        self._settings = settings or VoiceSettings()
        self._tone = ToneModel(self._settings.model, self._settings.whisper)
        self._encoder = whisper_encoder(self._tone.whisper)
        self._transcriber = Transcriber(self._tone.whisper)

    def hear(self, data: bytes) -> Note:
        """Raises a `BadNote` that says why, rather than guess at any words."""
        samples = levelled(decode(data, self._settings))
        if not (speech := pieces(samples, shouts=True)):
            raise NoSpeech("We heard no speech in that note. Record it again, or type instead.")
        texts, heard = [], []
        for piece in speech:
            states = self._encoder(piece)
            texts.append(self._transcriber(states))
            if texts[-1]:
                heard.append((piece, states))
        if not heard:
            raise NoSpeech("We could not make out that note. Record it again, or type instead.")
        text = " ".join(text or UNCLEAR for text in texts)
        return Note(text, self._tone.read(heard), round(len(samples) / RATE, 2), to_mp3(samples))
