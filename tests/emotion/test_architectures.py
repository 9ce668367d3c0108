"""What every architecture must do, on a tiny instance of each."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from rasa_attune import AttuneError, EmotionModel
from rasa_attune.emotion.architectures import FOR_TEXT
from rasa_attune.emotion.bundle import bundle, keep
from rasa_attune.emotion.explain import explain
from rasa_attune.emotion.spec import SHIPPED, Calibration, read_spec
from rasa_attune.emotion.training.dataset import Dataset
from rasa_attune.emotion.training.settings import TrainingSettings
from rasa_attune.emotion.training.trainer import starting_network, train_network
from rasa_attune.emotion.vocabulary import open_windows
from tiny_models import MESSAGES

DATASET = Dataset(MESSAGES, MESSAGES[::7], MESSAGES[::7])
TEXTS = ["lovely rug 8", "awful rug 8", "idiot rug 8"]


def train(values, out):
    values = {"labels": ["joy", "anger"], "epochs": 8, "batch_size": 8, "patience": 8, **values}
    options = TrainingSettings.of(values, "test")
    train_network(*starting_network(DATASET, options), DATASET, options, out)


@pytest.fixture(scope="module", params=FOR_TEXT)
def folder(request, tiny_settings, tmp_path_factory):
    """A bundled model, whose encoder, tagger and vectors are gone from where they were."""
    work = tmp_path_factory.mktemp("model")
    values, sources = tiny_settings(request.param), work / "sources"
    for key in {"encoder", "tagger", "vectors"} & set(values):
        copy = shutil.copyfile if key == "vectors" else shutil.copytree
        sources.mkdir(exist_ok=True)
        values[key] = str(copy(values[key], sources / key))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ATTUNE_CACHE_DIR", str(work / "cache"))
        train(values, work / "trained")
        bundle(work / "trained", work / "bundled")
    for gone in ("sources", "trained", "cache"):
        shutil.rmtree(work / gone)
    return work / "bundled"


@pytest.fixture(scope="module")
def served(folder):
    return EmotionModel.load(folder, "cpu")


def test_it_learns_emotions_and_flags_and_is_calibrated(served):
    readings = served.predict(TEXTS)
    assert [r["emotion"] for r in readings] == ["joy", "anger", "anger"]
    assert [r["escalate"] for r in readings] == [None, None, "aggression"]
    assert served.spec.calibration != Calibration()
    assert ("entropy" in readings[0]) == (served.spec.architecture == "roberta-bilstm")


def test_int8_agrees_with_torch_and_padding_changes_nothing(folder, served):
    exact, texts = EmotionModel.load(folder, "torch-cpu"), ["", "sofa", *TEXTS, "mug 1 " * 30]
    for text, padded in zip(texts, exact.predict(texts), strict=True):
        for model, error in ((exact, 2e-4), (served, 0.05)):
            [alone] = model.predict([text])
            assert alone["scores"] == pytest.approx(padded["scores"], abs=error)
            assert alone["aggression"] == pytest.approx(padded["aggression"], abs=error)


def test_a_long_message_is_read_to_its_end(folder, served):
    tokenizer = Tokenizer.from_file(str(folder / "serving/tokenizer.json"))
    numbers = " ".join(f"lovely mug {n}" for n in range(200))
    calm, rude = open_windows(served.spec, folder, tokenizer, 2)([numbers, f"{numbers} idiot"])
    assert [one == other for one, other in zip(calm, rude, strict=True)] == [True] * 3 + [False]


@settings(max_examples=15)
@given(st.lists(st.text(max_size=200), min_size=1, max_size=3))
def test_any_text_reads_the_same_from_any_thread(served, texts):
    with ThreadPoolExecutor(3) as threads:
        alone = list(threads.map(lambda text: served.predict([text])[0], texts))
    for one, together in zip(alone, served.predict(texts), strict=True):
        assert one["scores"] == pytest.approx(together["scores"], abs=2e-4)
        assert sum(one["scores"].values()) == pytest.approx(1, abs=1e-3)


def test_a_kept_version_explains_its_decision(folder, served, tmp_path):
    keep(folder, tmp_path)
    values = explain(served.spec.version, "the sofa is idiot", "aggression", tmp_path)
    assert max(values, key=lambda pair: pair[1])[0] == "idiot"


def test_a_folder_takes_another_architecture_and_a_damaged_one_is_named(tiny_settings, tmp_path):
    train({**tiny_settings("ensemble"), "epochs": 1}, tmp_path)
    (tmp_path / "vocabulary/words.json").write_text("[")
    with pytest.raises(AttuneError, match="vocabulary is missing or damaged"):
        EmotionModel.load(tmp_path, "torch-cpu")
    ablated = {"epochs": 1, "without": ["bilstm", "attention"], "loss": "focal"}
    train(tiny_settings("roberta-bilstm") | ablated, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"model.json", "weights.safetensors"}
    assert EmotionModel.load(tmp_path, "torch-cpu").spec.without == ("bilstm", "attention")


def test_format_1_still_opens(tmp_path):
    first = "architecture encoder labels upset adapter_rank recurrent_size window_tokens"
    first += " calibration thresholds version"
    values = json.loads((SHIPPED / "model.json").read_text())
    written = {name: values[name] for name in first.split()} | {"format": 1}
    (tmp_path / "model.json").write_text(json.dumps(written))
    spec = read_spec(tmp_path)
    assert (spec.format, spec.dropout, spec.vectors, spec.entropy) == (1, 0.2, "", False)


def test_an_architecture_brings_its_recipe_and_refuses_what_it_lacks():
    chosen = TrainingSettings.of({"architecture": "roberta-bilstm", "dropout": 0.1}, "")
    assert (chosen.recurrent_size, chosen.dropout) == (256, 0.1)
    with pytest.raises(AttuneError, match="ensemble has no `encoder`"):
        TrainingSettings.of({"architecture": "ensemble", "encoder": "bert"}, "")
