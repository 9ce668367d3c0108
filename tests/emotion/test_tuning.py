"""attune tune, and attune compare."""

import json
import math

import numpy as np
import optuna
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from typer.testing import CliRunner

from rasa_attune import AttuneError
from rasa_attune.cli import app
from rasa_attune.emotion.evaluation.folds import cross_validate, foldable
from rasa_attune.emotion.examples import Example
from rasa_attune.emotion.training import dataset
from rasa_attune.emotion.training.sand_cat import SandCatSampler
from rasa_attune.emotion.training.settings import TrainingSettings
from rasa_attune.emotion.training.tuning import finished, search, search_space
from rasa_attune.yaml_files import parse_yaml
from tiny_models import MESSAGES, write_messages

SPACE = {
    "rate": FloatDistribution(1e-4, 1, log=True),
    "share": FloatDistribution(0, 1),
    "kind": CategoricalDistribution(["a", "b", "c"]),
}


def hill(chosen):
    return -((math.log10(chosen["rate"]) + 3) ** 2) - (4 * chosen["share"] - 3) ** 2


@pytest.fixture
def command(tmp_path, monkeypatch, tiny_vectors):
    """Runs on the tiny messages. Our own corpus, which every training joins, is cut short."""
    rows = [Example(f"the mug {n}", {"neutral": 1.0}, (0.0, 0.0, 0.0)) for n in range(20)]
    monkeypatch.setattr(dataset, "shipped_corpus", lambda: (rows[:15], rows[15:]))
    monkeypatch.chdir(tmp_path)
    write_messages(tmp_path / "own.csv")
    fixed = ["--upset", "anger", "--architecture", "ensemble", "--set", f"vectors={tiny_vectors}"]

    def run(name, *options):
        arguments = [name, "own.csv", *fixed, "--set", "epochs=1", *map(str, options)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run


@settings(max_examples=10)
@given(seed=st.integers(0, 2**32 - 1), low=st.integers(1, 50), cats=st.integers(1, 6))
def test_the_swarm_stays_in_its_space(seed, low, cats):
    space = {"a": IntDistribution(low, low + 9, step=3), "b": IntDistribution(low, 50, log=True)}
    study = optuna.create_study(sampler=SandCatSampler(space, 15, seed, cats))

    def objective(trial):
        a = trial.suggest_int("a", low, low + 9, step=3)
        return a + trial.suggest_int("b", low, 50, log=True)

    study.optimize(objective, 20)
    assert {t.params["a"] - low for t in study.trials} <= {0, 3, 6, 9}
    assert all(low <= t.params["b"] <= 50 for t in study.trials)


def test_the_swarm_climbs_higher_than_chance(tmp_path):
    def best(sampler, seed):
        return search(hill, SPACE, tmp_path / f"{sampler}{seed}", sampler, 40, seed=seed).best_value

    swarm, chance = (
        np.median([best(s, seed) for seed in range(5)]) for s in ("sand-cat", "random")
    )
    assert swarm > chance


@pytest.mark.parametrize("sampler", ["sand-cat", "tpe", "random"])
def test_an_interrupted_search_goes_on_and_repeats_nothing(tmp_path, sampler):
    tried = []

    def interrupted(chosen):
        if len(tried) == 3:
            raise KeyboardInterrupt
        tried.append(chosen)
        return hill(chosen)

    with pytest.raises(KeyboardInterrupt):
        search(interrupted, SPACE, tmp_path / "trials", sampler, 8)
    trials = finished(search(hill, SPACE, tmp_path / "trials", sampler, 8))
    assert [trial.params for trial in trials[:3]] == tried
    assert len(trials) == len({str(trial.params) for trial in trials}) == 8


def test_no_trial_starts_after_the_budget(tmp_path):
    assert len(search(hill, SPACE, tmp_path / "trials", "tpe", 50, seconds=1e-9).trials) <= 1


def test_the_search_keeps_the_shipped_weights_and_what_the_user_fixed():
    assert not {"recurrent_size", "loss"} & set(search_space(TrainingSettings(), ["loss"]))


def test_tune_prints_settings_that_train_accepts_and_resumes(command):
    assert "Trial 2 of 2" in command("tune", "--trials", 2).stderr
    done = command("tune", "--trials", 3)
    assert done.stderr.count("Trial") == 1
    best = TrainingSettings.of(parse_yaml(done.stdout, ""), "")
    assert (best.architecture, best.epochs, best.upset) == ("ensemble", 1, ("anger",))
    assert "Trial 1 of 1" in command("tune", "--trials", 1, "--set", "seed=1").stderr


def test_compare_scores_the_baselines_beside_an_architecture(command):
    longer = ["--set=batch_size=16", "--set=epochs=8", "--set=patience=8", "--set=dropout=0"]
    done = command("compare", "--folds", 2, "--format", "jsonl", *longer)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    accuracy = {line["model"]: line["accuracy"]["value"] for line in lines}
    assert list(accuracy) == ["tfidf-svm", "tfidf-logistic", "tfidf-bayes", "ensemble"]
    assert min(accuracy.values()) > 0.9


def test_too_few_messages_are_refused(command, tmp_path):
    (tmp_path / "own.csv").write_text("text,emotion\nhi,joy\nHI,joy\nho,anger\nha,anger")
    with pytest.raises(AttuneError, match="3 different messages are too few"):
        command("tune")
    with pytest.raises(AttuneError, match="'joy' has 1"):
        command("compare", "--folds", 2)


@settings(max_examples=10)
@given(count=st.integers(2, 8), seed=st.integers(0, 1000))
def test_each_message_is_read_once_in_a_balanced_fold_that_never_learnt_it(count, seed):
    examples = foldable([*MESSAGES, *(e._replace(text=e.text.upper()) for e in MESSAGES)], count)
    all_read = []

    def always_anger(learnt, read):
        assert not {e.text.lower() for e in learnt} & {e.text.lower() for e in read}
        all_read.extend(e.text for e in read)
        return np.tile([0.0, 1.0], (len(read), 1))

    figures = cross_validate(always_anger, examples, ["joy", "anger"], count, seed)
    assert sorted(all_read) == sorted(e.text for e in MESSAGES)
    assert figures["accuracy_by_fold"] == pytest.approx([2 / 3] * count, abs=0.05)
