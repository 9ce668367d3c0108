import io
import wave

import av
import numpy as np
import pytest

from rasa_attune.voice.audio import RATE, decode, to_mp3
from rasa_attune.voice.errors import BadNote, NoteTooLarge
from rasa_attune.voice.settings import VoiceSettings
from spoken import FORMATS, encoded

SETTINGS = VoiceSettings(max_seconds=5, max_megabytes=1)


def hum(seconds):
    return np.float32(0.3 * np.sin(2 * np.pi * 440 * np.arange(seconds * RATE) / RATE))


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(("rate", "channels"), [(8_000, 1), (48_000, 2)])
def test_every_format_gives_the_same_sound(suffix, rate, channels):
    samples = decode(encoded(hum(2), suffix, rate, channels), SETTINGS)
    assert len(samples) / RATE == pytest.approx(2, abs=0.2)
    assert pitch(samples) == pytest.approx(440, abs=2)


def test_speech_on_one_side_of_a_stereo_file_is_kept():
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((2, 2, RATE, 0, "NONE", ""))
        out.writeframes(np.int16(np.column_stack([0 * hum(1), hum(1)]) * 2**15).tobytes())
    assert pitch(decode(file.getvalue(), SETTINGS)) == pytest.approx(440, abs=2)


@pytest.mark.parametrize(
    "data",
    [b"", b"hello" * 100, encoded(hum(1))[:44], encoded(hum(1), ".m4a")[:2000]],
    ids=["empty", "text", "header alone", "cut short"],
)
def test_a_broken_file_is_refused_with_the_formats_that_work(data):
    with pytest.raises(BadNote, match="Use WAV, FLAC"):
        decode(data, SETTINGS)


def test_a_tag_in_an_old_encoding_does_not_matter():
    plain = encoded(hum(1))
    assert b"Lavf" in plain
    assert len(decode(plain.replace(b"Lavf", b"Zo\xeb!"), SETTINGS)) == RATE


def test_a_playlist_does_not_open_the_file_that_it_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.wav").write_bytes(encoded(hum(1)))
    playlist = b"ffconcat version 1.0\nfile private.wav\n"
    with av.open(io.BytesIO(playlist), "r") as unguarded:
        assert next(unguarded.decode(audio=0)).samples
    with pytest.raises(BadNote):
        decode(playlist, SETTINGS)


def test_a_small_file_that_plays_for_too_long_is_refused():
    with pytest.raises(NoteTooLarge, match="5 seconds"):
        decode(encoded(np.zeros(60 * RATE), ".flac"), SETTINGS)


def test_a_file_past_the_size_is_refused():
    with pytest.raises(NoteTooLarge, match="1 MB"):
        decode(bytes(10**6 + 1), SETTINGS)


def test_two_recordings_joined_end_to_end_are_read_whole():
    joined = encoded(hum(1), ".mp3", 44_100, 2) + encoded(hum(2), ".mp3", 22_050, 1)
    assert len(decode(joined, SETTINGS)) / RATE == pytest.approx(3, abs=0.3)


def test_the_copy_to_play_sounds_like_the_note():
    assert pitch(decode(to_mp3(hum(2)), SETTINGS)) == pytest.approx(440, abs=2)
