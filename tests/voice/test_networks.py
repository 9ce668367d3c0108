"""Both architectures for speech, tiny, through the commands."""

import itertools
import json

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from rasa_attune import AttuneError, EmotionModel
from rasa_attune.cli import app
from rasa_attune.emotion.architectures.dcrf_bilstm import marginals
from rasa_attune.emotion.network import load_network
from rasa_attune.emotion.spec import read_spec
from rasa_attune.emotion.training.project import ProjectSettings
from rasa_attune.voice.audio import RATE
from rasa_attune.voice.encoder import frame_counts
from rasa_attune.voice.speech import levelled, pieces
from rasa_attune.voice.tone import ToneModel
from spoken import encoded


def buzz(hertz, seconds):
    times = np.arange(round(seconds * RATE)) / RATE
    return sum(0.2 / n * np.sin(2 * np.pi * n * hertz * times) for n in range(1, 6))


def attune(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """Named as in CREMA-D. Anger is high and neutral is low, whoever speaks."""
    folder = tmp_path_factory.mktemp("clips")
    for speaker, (code, hertz) in itertools.product(range(12), {"ANG": 600, "NEU": 150}.items()):
        part = folder / ("test" if speaker in (4, 7) else "train")
        part.mkdir(exist_ok=True)
        sound = buzz(hertz * (1 + speaker / 50), 0.6 + speaker / 20)
        (part / f"{1001 + speaker}_IEO_{code}_XX.wav").write_bytes(encoded(sound))
    return folder


@pytest.fixture(scope="module")
def tiny_whisper(tmp_path_factory):
    from transformers import WhisperConfig, WhisperModel

    torch.manual_seed(0)
    sizes = {"layers": 2, "attention_heads": 1, "ffn_dim": 16}
    both = {f"{half}_{key}": n for half in ("encoder", "decoder") for key, n in sizes.items()}
    folder = tmp_path_factory.mktemp("whisper")
    WhisperModel(WhisperConfig(d_model=16, init_std=0.1, **both)).save_pretrained(folder)
    return folder


# librosa compiles its routines on first use, which takes half a minute.
@pytest.fixture(
    scope="module", params=["whisper-head", pytest.param("dcrf-bilstm", marks=pytest.mark.slow)]
)
def model(request, clips, tiny_whisper, tmp_path_factory):
    out = tmp_path_factory.mktemp("model")
    own = {
        "whisper-head": ["--encoder", tiny_whisper],
        "dcrf-bilstm": ["--architecture", "dcrf-bilstm", "--set", "pca=12", "--epochs", 4],
    }
    small = ["--set", "recurrent_size=16", "--batch-size", 6, "--learning-rate", 0.01]
    attune("train", clips / "train", "--out", out, *own[request.param], *small)
    assert read_spec(out).architecture == request.param
    return out


def test_it_tells_the_tones_of_speakers_that_it_never_heard(model, clips, tmp_path):
    options = ["--model", model, "--out", tmp_path, "--format", "jsonl"]
    report = json.loads(attune("evaluate", clips / "test", *options))
    assert (report["messages"], report["emotion"]["unweighted_accuracy"]["value"]) == (4, 1)
    assert "Confusion matrix" in (tmp_path / "emotion-report.html").read_text()
    assert read_spec(model).upset == ("anger",)


def test_padding_changes_no_score(model):
    network = load_network(read_spec(model), model)[0].eval()
    short, long = (list(network.steps(levelled(buzz(300, seconds)))) for seconds in (0.5, 2))
    alone, padded = (network(*network.batch(rows))[0] for rows in ([short], [short, long]))
    torch.testing.assert_close(alone, padded, atol=1e-3, rtol=0)


def test_a_model_for_speech_is_refused_where_text_is_read(model):
    with pytest.raises(AttuneError, match="reads speech"):
        EmotionModel.load(model)
    with pytest.raises(AttuneError, match=r"voice\.model"):
        ProjectSettings.of({"architecture": read_spec(model).architecture}, "config.yml")


def test_a_head_is_refused_on_another_whisper_than_its_own(tiny_whisper):
    with pytest.raises(AttuneError, match="another Whisper"):
        ToneModel(whisper=str(tiny_whisper))


def test_a_burst_that_the_detector_misses_is_kept_and_steady_noise_is_not():
    hiss = np.random.default_rng(0).normal(0, 0.1, 4 * RATE)
    burst = levelled(np.pad(hiss[:RATE], RATE))
    assert (len(pieces(burst)), len(pieces(burst, shouts=True))) == (0, 1)
    assert not pieces(levelled(hiss), shouts=True)


def test_the_crf_agrees_with_a_sum_over_every_path():
    torch.manual_seed(0)
    emissions, transitions, length = torch.randn(1, 6, 3), torch.randn(3, 3), 4
    expected = torch.zeros(length, 3)
    for path in itertools.product(range(3), repeat=length):
        score = emissions[0, range(length), path].sum() + transitions[path[:-1], path[1:]].sum()
        expected[range(length), path] += score.exp()
    found = marginals(emissions, transitions, torch.arange(6)[None] < length)[0, :length].exp()
    torch.testing.assert_close(found, expected / expected.sum(dim=1, keepdim=True))


@settings(max_examples=100, derandomize=True)
@given(st.integers(1, 1500))
def test_thinned_padding_keeps_every_spoken_frame_and_stands_for_thirty_seconds(spoken):
    counts = frame_counts(spoken, 1500, 31)
    assert counts.sum() == 1500
    assert counts[:spoken].tolist() == [1] * spoken
    assert len(counts) <= spoken + 65
