"""The shipped models on really spoken notes."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

from rasa_attune.voice.audio import RATE
from rasa_attune.voice.errors import NoSpeech
from spoken import encoded, spoken

pytestmark = pytest.mark.slow

COMPLAINT = "My parcel arrived broken and nobody has answered my letters."
RNG, TIMES = np.random.default_rng(0), np.arange(4 * RATE) / RATE
SOUNDS = {
    "silence": 0 * TIMES,
    "hiss": RNG.normal(0, 0.1, len(TIMES)),
    "faint hiss": RNG.normal(0, 0.001, len(TIMES)),
    "rumble": np.convolve(RNG.normal(0, 0.02, len(TIMES)), np.ones(60), "same"),
    "a tune": 0.3 * np.sin(2 * np.pi * 220 * 2 ** (TIMES // 0.3 % 5 / 6) * TIMES),
    "clicks": 0.8 * (np.arange(len(TIMES)) % 3000 < 8),
    "gusts": RNG.normal(0, 0.1, len(TIMES)) * np.sin(9 * TIMES) ** 8,
    "a moment": np.ones(40) / 2,
}


@pytest.fixture(scope="module")
def listener():
    from rasa_attune.voice.listener import Listener

    return Listener()


def words(text):
    return re.findall(r"\w+", text.lower())


@pytest.mark.parametrize("gain", [1, 0.01])
def test_a_note_is_heard_word_for_word_at_any_loudness(listener, gain):
    note = listener.hear(encoded(gain * spoken(COMPLAINT), ".webm", 48_000))
    assert words(note.text) == words(COMPLAINT)
    assert note.tone["upset"] < 0.8
    assert sum(note.tone["scores"].values()) == pytest.approx(1, abs=0.001)


def test_a_short_answer_is_not_repeated(listener):
    assert words(listener.hear(encoded(spoken("No, thank you."))).text) == ["no", "thank", "you"]


def test_a_note_past_thirty_seconds_is_heard_to_its_end(listener):
    things = [
        "lamp",
        "desk",
        "sofa",
        "kettle",
        "mirror",
        "blanket",
        "camera",
        "printer",
        "wardrobe",
    ]
    lines = [f"Last week I ordered a new {thing} from you and it has not come." for thing in things]
    samples = np.concatenate([np.pad(spoken(line), (0, RATE // 2)) for line in lines])
    assert len(samples) > 32 * RATE
    assert [w for w in words(listener.hear(encoded(samples)).text) if w in things] == things


@pytest.mark.parametrize("sound", SOUNDS)
def test_what_is_not_speech_gets_no_transcript(listener, sound):
    with pytest.raises(NoSpeech):
        listener.hear(encoded(SOUNDS[sound]))


def test_classify_reads_notes_among_messages_and_names_a_bad_one(tmp_path):
    (tmp_path / "broken.wav").write_bytes(b"RIFF")
    (tmp_path / "NOTE.M4A").write_bytes(encoded(spoken("I want to talk to a real person."), ".m4a"))
    (tmp_path / "typed.txt").write_text("Thank you so much!")
    main = [sys.executable, "-c", "from rasa_attune.cli import main; main()"]
    arguments = ["classify", "broken.wav", "NOTE.M4A", "typed.txt", "--format", "jsonl"]
    done = subprocess.run([*main, *arguments], cwd=tmp_path, capture_output=True, text=True)
    note, typed = map(json.loads, done.stdout.splitlines())
    assert (note["file"], note["escalate"]) == ("NOTE.M4A", "requested")
    assert note["tone"]["emotion"] in note["tone"]["scores"]
    assert typed["emotion"] == "joy" and "tone" not in typed
    assert done.returncode == 1 and "broken.wav: That is not audio" in done.stderr
