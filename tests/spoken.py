"""Really spoken test notes, from Piper's text to speech."""

import io
from functools import cache

import av
import numpy as np

RATE = 16_000
_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
# By suffix: the container and its codec.
FORMATS = {
    ".wav": ("wav", "pcm_s16le"),
    ".flac": ("flac", "flac"),
    ".mp3": ("mp3", "mp3"),
    ".m4a": ("ipod", "aac"),
    ".ogg": ("ogg", "libopus"),
    ".webm": ("webm", "libopus"),
}


@cache
def _voice(name):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    files = (hf_hub_download("rhasspy/piper-voices", name + end) for end in ("", ".json"))
    return PiperVoice.load(*files)


@cache
def spoken(text, voice=_VOICE):
    """Samples at 16 kHz. Piper's own randomness is off, so that they are always the same."""
    import librosa
    from piper import SynthesisConfig

    chunks = list(_voice(voice).synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0)))
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
    return 0.5 * librosa.resample(samples, orig_sr=chunks[0].sample_rate, target_sr=RATE)


def encoded(samples, suffix=".wav", rate=RATE, channels=1):
    """The bytes of an audio file."""
    (name, codec), file = FORMATS[suffix], io.BytesIO()
    frame = av.AudioFrame.from_ndarray(
        np.array([samples], np.float32), format="fltp", layout="mono"
    )
    frame.rate = RATE
    with av.open(file, "w", format=name) as container:
        stream = container.add_stream(codec, rate, layout="stereo" if channels == 2 else "mono")
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
