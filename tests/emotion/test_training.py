import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_attune import AttuneError, EmotionModel
from rasa_attune.emotion.examples import Example, read_examples
from rasa_attune.emotion.reading import DEFAULT_LABELS, DEFAULT_UPSET
from rasa_attune.emotion.scoring import probabilities
from rasa_attune.emotion.spec import SHIPPED, Spec
from rasa_attune.emotion.targets import Targets
from rasa_attune.emotion.training.calibrate import calibrated
from rasa_attune.emotion.training.dataset import Dataset, assemble, without_repeats
from rasa_attune.emotion.training.project import ProjectSettings, project_model
from rasa_attune.emotion.training.settings import TrainingSettings
from rasa_attune.section import checked
from stack import attune
from tiny_models import THINGS

NO_FLAGS = (None, None, None)


def labelled(text, label, place=""):
    return Example(text, {label: 1.0}, NO_FLAGS, place)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "late; again;Frustration\n"),
        ("a.txt", "text;label\nlate; again;frustration\n"),
        ("a.txt", '"late; again";"frustration";\n;\n'),
        ("a.txt", "late; again\tfrustration\n"),
        ("a.csv", 'Label;Text\nFRUSTRATION ;"late; again"\n;not labelled\n'),
        ("a.tsv", "text\temotion\nlate; again\tfrustration\n"),
        ("a.jsonl", '{"text": "late; again", "emotion": ["frustration"]}\n'),
    ],
)
def test_every_format_gives_the_same_example(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    [example] = read_examples([tmp_path / name])
    assert example[:3] == ("late; again", {"frustration": 1.0}, NO_FLAGS)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "fine;joy\nno label here\n", "a.txt, line 2: expected `text;label`"),
        ("a.csv", "text,aggressive\nhi,no\nyo,maybe\n", "a.csv, line 3: `aggressive` must be"),
        ("a.csv", "text,emotion\nhi,joy\n,joy\n", "a.csv, line 3: there is a label but no message"),
        ("a.csv", "text,emotion\nhi,joy\n\nyo,angr\n", "a.csv, line 4: unknown emotion 'angr'"),
        ("a.csv", "text,mood\nhi,joy\n", "a.csv has no labelled message"),
    ],
)
def test_a_bad_file_names_its_line(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(AttuneError, match=cause):
        assemble(read_examples([tmp_path / name]), DEFAULT_LABELS, seed=0, fresh=False)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"epoch": 3}, "unknown field `epoch`"),
        ({"epochs": 0}, "epochs"),
        ({"architecture": "gpt"}, "unknown `architecture` 'gpt'"),
        ({"labels": ["glad", "cross"]}, "which of them mean upset"),
        ({"labels": ["glad", "cross"], "upset": ["sad"]}, "'sad', which is not in `labels`"),
    ],
)
def test_a_bad_setting_is_named(values, cause):
    with pytest.raises(AttuneError, match=cause):
        checked(values, ProjectSettings, "config.yml")


def test_duplicates_merge_and_conflicts_are_reported_and_left_out(capsys):
    examples = [
        labelled("Late again", "anger", "line 1"),
        labelled("late  again", "joy", "line 2"),
        labelled("hi", "neutral"),
        Example("HI", {}, (0.0, None, None)),
    ]
    assert without_repeats(examples) == [Example("hi", {"neutral": 1.0}, (0.0, None, None))]
    assert "line 1 and line 2 disagree on emotion" in capsys.readouterr().err


@pytest.mark.parametrize("count", [3, 300])
def test_nothing_that_is_trained_on_sets_the_thresholds(count):
    own = [labelled(f"own message {n}", DEFAULT_LABELS[n % 3]) for n in range(count)]
    dataset = assemble(own, DEFAULT_LABELS, seed=0, fresh=False)
    trained, held = ({e.text for e in part} for part in (dataset.training, dataset.calibration))
    assert not trained & held
    assert {e.text for e in own} <= trained | held


@settings(max_examples=10)
@given(seed=st.integers(0, 1000), budget=st.sampled_from([0.01, 0.04, 0.1]))
def test_calibration_mends_overconfidence_and_keeps_the_budget(seed, budget):
    rng = np.random.default_rng(seed)
    truth = np.hstack([rng.normal(0, 2, (3000, 8)), rng.normal(-5, 2.5, (3000, 3))])
    emotions = np.eye(8)[(truth[:, :8] + rng.gumbel(size=(3000, 8))).argmax(axis=1)]
    flags = (truth[:, 8:] + rng.logistic(size=(3000, 3)) > 0).astype(float)
    spec = Spec("bert-bilstm", "", DEFAULT_LABELS, DEFAULT_UPSET)
    spec = calibrated(spec, truth * 3, Targets(emotions, flags), budget)
    assert spec.calibration.temperature == pytest.approx(3, rel=0.15)
    _, scores = probabilities(truth[~flags.any(axis=1)] * 3, spec)
    limits = spec.thresholds
    assert (scores >= [limits.aggression, limits.safety, limits.requested]).any(
        axis=1
    ).mean() <= budget


def test_a_project_without_messages_of_its_own_trains_nothing():
    assert project_model([], ProjectSettings()) == SHIPPED


def test_the_same_seed_gives_the_same_model(tiny_encoder, tmp_path):
    import torch

    from rasa_attune.emotion.network import new_network
    from rasa_attune.emotion.training.trainer import fresh_spec, train_network

    rows = [
        labelled(f"{w} {t}", e) for t in THINGS for w, e in [("lovely", "joy"), ("awful", "anger")]
    ]

    def trained(name, seed):
        options = TrainingSettings(epochs=2, seed=seed)
        spec = fresh_spec(options, str(tiny_encoder))
        torch.manual_seed(seed)
        network = new_network(spec, tiny_encoder)
        train_network(*network, spec, Dataset(rows, rows, rows), options, tmp_path / name)
        return (tmp_path / name / "weights.safetensors").read_bytes()

    assert trained("a", 1) == trained("b", 1) != trained("c", 2)


def test_own_labels_and_encoder_train_serve_and_evaluate(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("ATTUNE_CACHE_DIR", str(tmp_path / "cache"))
    data, model = tmp_path / "own.txt", tmp_path / "model"
    pairs = [("lovely", "glad"), ("awful", "cross")]
    # Of many lengths, as real messages are, or they would all share a few batches.
    rows = [
        f"{f'{w} {t} {n} ' * (n + 1)}<b>;{e}" for w, e in pairs for t in THINGS for n in range(10)
    ]
    data.write_text("\n".join([*rows, "awful <script>;glad"]))
    options = ["--encoder", tiny_encoder, "--upset", "cross", "--epochs", 1]
    options += ["--learning-rate", 0.002]
    done = attune("train", data, "--out", model, *options, "--batch-size", 48)
    assert done.returncode == 0, done.stderr

    glad, cross = EmotionModel.load(model).predict(["lovely sofa 1 <b>", "awful sofa 1 <b>"])
    assert (glad["emotion"], cross["emotion"]) == ("glad", "cross")
    assert cross["upset"] == cross["scores"]["cross"]

    assert attune("evaluate", data, "--model", model, "--out", tmp_path).returncode == 0
    report = json.loads((tmp_path / "emotion-report.json").read_text())
    accuracy = report["emotion"]["accuracy"]
    assert accuracy["low"] <= accuracy["value"] == round(200 / 201, 4) <= accuracy["high"]
    assert [mistake["text"] for mistake in report["mistakes"]] == ["awful <script>"]
    assert "awful &lt;script&gt;" in (tmp_path / "emotion-report.html").read_text("utf-8")

    before = {path: path.read_bytes() for path in model.iterdir()}
    data.write_text("no label")
    assert "own.txt, line 1" in attune("train", data, "--out", model).stderr
    assert {path: path.read_bytes() for path in model.iterdir()} == before
