"""How often a note gets words that nobody said, and how often real speech is refused.

python -m benchmarks.voice_refusals --corpora DIR
"""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import typer

from benchmarks.speech_corpora import clips, cremad
from benchmarks.transcripts import sentence_of, word_errors
from rasa_attune.voice.audio import RATE, decode
from rasa_attune.voice.errors import NoSpeech
from rasa_attune.voice.listener import Listener
from rasa_attune.voice.settings import VoiceSettings
from tests.spoken import encoded


def main(corpora: Path = typer.Option(...), count: int = 40) -> None:
    listener, rng, noise = Listener(), random.Random(0), np.random.default_rng(0)
    acted = [Path(clip.text) for clip in cremad(corpora)[0][1] if sentence_of(clip.text)]

    def sound(path: Path) -> np.ndarray:
        samples = decode(path.read_bytes(), VoiceSettings())
        return 0.05 * samples / samples.std()

    def grunt(samples: np.ndarray) -> np.ndarray:
        loudest = int(np.abs(samples).argmax())
        return np.pad(samples[max(0, loudest - RATE // 14) : loudest + RATE // 14], RATE)

    def crowd(_: np.ndarray) -> np.ndarray:
        voices = (np.resize(sound(path), 4 * RATE) for path in rng.sample(acted, 10))
        return sum(np.roll(voice, rng.randrange(4 * RATE)) for voice in voices) / 3

    def heard(data: bytes) -> str:
        try:
            return listener.hear(data).text
        except NoSpeech:
            return ""

    kinds = {
        "as recorded": lambda s: s,
        "in noise as loud as the voice": lambda s: s + noise.normal(0, s.std(), len(s)),
        "noise alone": lambda s: np.convolve(
            noise.normal(0, 0.02, len(s)), np.ones(rng.randint(1, 40))
        ),
        "a seventh of a second": grunt,
        "ten voices at once": crowd,
        "backwards": lambda s: s[::-1],
    }
    for kind, vary in kinds.items():
        outcomes = Counter()
        for path in rng.sample(acted, count):
            text = heard(encoded(vary(sound(path))))
            right = word_errors([sentence_of(path)], [text]) <= 0.5
            outcomes["refused" if not text else "mostly right" if right else "wrong"] += 1
        print(f"{kind}: {dict(outcomes)}", flush=True)
    for clip in rng.sample(clips(corpora, "emodb"), count // 4):
        print("German:", heard(Path(clip.text).read_bytes()) or "refused")


if __name__ == "__main__":
    typer.run(main)
