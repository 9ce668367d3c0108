from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from rasa_attune.emotion.evaluation.bias import audit, rewritten
from rasa_attune.emotion.evaluation.metrics import emotion_figures
from rasa_attune.emotion.targets import Targets

LABELS = ["a", "b", "c"]


def figures(emotions, predicted):
    readings = [
        {"scores": dict(zip(LABELS, np.eye(3)[p] * 0.7 + 0.1, strict=True))} for p in predicted
    ]
    return emotion_figures(Targets(np.array(emotions), np.empty(0)), readings, LABELS)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
def test_figures_match_scikit_learn(pairs):
    truth, predicted = map(list, zip(*pairs, strict=True))
    found = figures(np.eye(3)[truth], predicted)
    expected = precision_recall_fscore_support(truth, predicted, labels=range(3), zero_division=0)
    for name, values in zip(["precision", "recall", "f1"], expected, strict=False):
        assert [found["classes"][label][name]["value"] for label in LABELS] == pytest.approx(
            values, abs=1e-4
        )
    assert found["calibration_error"] == pytest.approx(
        abs(0.8 - accuracy_score(truth, predicted)), abs=1e-4
    )


def test_any_listed_label_is_right():
    assert figures([[0.7, 0.3, 0]] * 2, [1, 2])["confusion"] == [[0, 0, 1], [0, 1, 0], [0, 0, 0]]


def test_a_rewrite_swaps_whole_words_once():
    assert rewritten("He and she, the hen", {"he": "she", "she": "he"}) == "she and he, the hen"


def test_the_audit_finds_a_bias_where_there_is_one():
    def predict(texts):
        return [{"emotion": "", "escalate": "aggression" if "wife" in t else None} for t in texts]

    kinds = audit(SimpleNamespace(predict=predict), ["my husband ordered it", "hello"])["kinds"]
    assert (kinds["gender"]["rate"], kinds["names"]["rate"]) == (1, 0)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
def test_one_against_rest_is_the_mean_accuracy_of_a_question_for_each_label(pairs):
    truth, predicted = map(np.array, zip(*pairs, strict=True))
    expected = np.mean([accuracy_score(truth == label, predicted == label) for label in range(3)])
    found = figures(np.eye(3)[truth], predicted)["one_against_rest"]["value"]
    assert found == pytest.approx(expected, abs=1e-4)
