"""Words and tone of a voice note, beside the transformers pipeline for words alone.

python -m benchmarks.speed.voice --corpora DIR
"""

import random
import re
from pathlib import Path

import numpy as np
import typer

from benchmarks.speech_corpora import cremad
from benchmarks.speed.messages import Messages
from benchmarks.speed.timing import beside, seconds, spread
from benchmarks.transcripts import sentence_of, word_errors
from rasa_attune.voice.audio import RATE, decode
from rasa_attune.voice.errors import NoSpeech
from rasa_attune.voice.listener import Listener
from rasa_attune.voice.settings import VoiceSettings
from rasa_attune.voice.tone import DEFAULT_WHISPER
from tests.spoken import encoded, spoken


def _notes(texts: list[str], length: float, count: int) -> list[tuple[str, bytes]]:
    """Questions that are spoken one after another for about `length` seconds."""
    notes, said = [], []
    for text in texts:
        samples = np.concatenate([spoken(line) for line in (*said, text)])
        if len(samples) > 1.1 * length * RATE:
            said = said[:-1]
            continue
        said.append(text)
        if len(samples) > 0.9 * length * RATE:
            notes.append((" ".join(said), encoded(samples, ".webm", 48_000)))
            said = []
        if len(notes) == count:
            break
    return notes


def main(corpora: Path = typer.Option(...), acted: int = 40) -> None:
    from transformers import pipeline

    listener, peer = Listener(), pipeline("automatic-speech-recognition", DEFAULT_WHISPER)
    # Told the language and greedy like ours, which is the pipeline at its fastest.
    options = {"language": "en", "num_beams": 1}

    def ours(data: bytes, heard: list[str]) -> None:
        try:
            heard.append(listener.hear(data).text)
        except NoSpeech:
            heard.append("")

    def theirs(data: bytes, heard: list[str]) -> None:
        heard.append(peer(decode(data, VoiceSettings()), generate_kwargs=options)["text"])

    questions = [q for q in Messages.read(corpora, "test").questions if not re.search(r"\d", q)]
    clips = [Path(clip.text) for clip in cremad(corpora)[0][1] if sentence_of(clip.text)]
    chosen = random.Random(0).sample(clips, acted)
    sets = {
        "5 seconds": _notes(questions[:300], 5, 12),
        "25 seconds": _notes(questions[300:], 25, 3),
        "CREMA-D": [(sentence_of(path), path.read_bytes()) for path in chosen],
    }
    for work in (ours, theirs):
        work(sets["5 seconds"][0][1], [])
    for name, notes in sets.items():
        said, by_us, by_them = [text for text, _ in notes], [], []
        times = np.array([(seconds(ours, d, by_us), seconds(theirs, d, by_them)) for _, d in notes])
        print(f"{name}, {len(notes)} notes: {spread(times[:, 0])}")
        print(beside("pipeline", *times.T))
        errors = word_errors(said, by_us), word_errors(said, by_them)
        print("  word errors {:.1%}, pipeline {:.1%}".format(*errors))


if __name__ == "__main__":
    typer.run(main)
