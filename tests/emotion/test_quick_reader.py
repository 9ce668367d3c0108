"""The quick reader answers what is plain, and changes no escalation that it sees coming."""

import json
import shutil

import pytest
from msgspec.structs import replace

from rasa_attune import EmotionModel
from rasa_attune.emotion.bundle import bundle, keep
from rasa_attune.emotion.explain import explain
from rasa_attune.emotion.spec import SHIPPED, quick_reader, read_spec, write_spec
from rasa_attune.emotion.training.corpus import shipped_corpus
from stack import attune

FULL, QUICK = read_spec(SHIPPED).version, read_spec(quick_reader(SHIPPED)).version
PLAIN, RUDE = "Which payment methods do you take?", "You are a useless idiot"


@pytest.fixture
def without_pupil(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "full", ignore=shutil.ignore_patterns("quick-*"))


def test_only_the_full_model_escalates_and_it_loses_next_to_none(emotion_model, without_pupil):
    texts = [example.text for example in shipped_corpus()[1][::6]]
    both, full = (
        emotion_model.predict(texts),
        EmotionModel.load(without_pupil, "cpu").predict(texts),
    )
    quick = [(ours, exact) for ours, exact in zip(both, full, strict=True) if ours != exact]
    assert len(quick) > len(texts) / 4
    assert all(ours["model"] == QUICK and not ours["triggers"] for ours, _ in quick)
    assert sum(bool(exact["triggers"]) for _, exact in quick) <= len(texts) / 200


def test_a_bundle_serves_both_and_each_explains_its_own_readings(tmp_path, monkeypatch):
    bundle(SHIPPED, model := tmp_path / "bundle")
    monkeypatch.setenv("ATTUNE_CACHE_DIR", str(cache := tmp_path / "cache"))
    readings = EmotionModel.load(model, "cpu").predict([PLAIN, RUDE])
    assert [reading["model"] for reading in readings] == [QUICK, FULL]
    keep(model, tmp_path)
    for version in (QUICK, FULL):
        assert max(explain(version, RUDE, "aggression", tmp_path), key=lambda w: w[1])[1] > 0.2
    assert not cache.exists()


def test_new_weights_in_the_same_folder_leave_the_pupil_unused(tmp_path):
    model = shutil.copytree(SHIPPED, tmp_path / "model")
    write_spec(replace(read_spec(model), version="retrained"), model)
    assert quick_reader(model) is None
    assert (
        "no quick reader" in attune("classify", "-", "--quick", "--model", model, input="").stderr
    )


def test_classify_can_use_the_quick_reader_alone():
    reading = json.loads(attune("classify", "-", "--quick", "--format", "jsonl", input=RUDE).stdout)
    assert (reading["model"], reading["escalate"]) == (QUICK, "aggression")
