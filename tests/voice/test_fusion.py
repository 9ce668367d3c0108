import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_attune.emotion.fusion import as_tone, fused
from rasa_attune.emotion.reading import MAY_BE_UPSET, Tone, is_heated, make_reading, triggers
from rasa_attune.emotion.spec import SHIPPED, read_spec

SPEC = read_spec(SHIPPED)
TONES = ("anger", "disgust", "fear", "joy", "neutral", "sadness")
seeded = settings(max_examples=200, derandomize=True, deadline=None)


def shares(labels, weights):
    return {label: weights.get(label, 0) / sum(weights.values()) for label in labels}


def words(flags=(0, 0, 0), **weights):
    thresholds = msgspec.structs.asdict(SPEC.thresholds)
    return make_reading(shares(SPEC.labels, weights), flags, SPEC.upset, thresholds, SPEC.version)


def tone(**weights):
    scores = shares(TONES, weights)
    emotion, upset = max(scores, key=scores.get), min(1, scores["anger"] + scores["disgust"])
    return Tone(emotion=emotion, confidence=scores[emotion], scores=scores, upset=upset, model="t")


def weighing(labels):
    return st.dictionaries(st.sampled_from(labels), st.floats(0.01, 1), min_size=1)


any_tone = weighing(TONES).map(lambda weights: tone(**weights))
any_words = st.builds(
    lambda flags, weights: words(flags, **weights),
    st.tuples(*[st.floats(0, 1)] * 3),
    weighing(SPEC.labels),
)


@seeded
@given(any_words, any_tone)
def test_a_tone_never_takes_away_what_the_words_call_for(said, sound):
    reading = fused(said, sound, SPEC)
    assert set(said["triggers"]) <= set(reading["triggers"]) <= {*said["triggers"], "aggression"}
    assert said["upset"] < MAY_BE_UPSET or reading["upset"] >= said["upset"] - 0.001
    assert sum(reading["scores"].values()) == pytest.approx(1, abs=0.001)
    assert ("uncertain" in triggers(reading, {"uncertain": 0.6})) == (
        "uncertain" in triggers(said, {"uncertain": 0.6})
    )


@seeded
@given(any_tone, st.floats(0, 0.2))
def test_no_tone_escalates_calm_words_or_makes_them_upset(sound, aggression):
    reading = fused(words((aggression, 0, 0), neutral=0.85, frustration=0.15), sound, SPEC)
    assert (reading["emotion"], reading["escalate"]) == ("neutral", None)
    assert reading["upset"] < MAY_BE_UPSET


def test_an_angry_voice_tips_borderline_words():
    said = words((SPEC.thresholds.aggression - 0.1, 0, 0), neutral=0.6, frustration=0.4)
    reading = fused(said, tone(anger=1), SPEC)
    assert (said["emotion"], said["escalate"]) == ("neutral", None)
    assert (reading["emotion"], reading["escalate"]) == ("frustration", "aggression")
    assert reading["words"]["scores"] == said["scores"]
    assert is_heated(reading) and not is_heated(said)


def test_a_flat_voice_changes_nothing():
    said = words((0.3, 0.1, 0.1), sadness=0.6, neutral=0.4)
    assert said.items() <= fused(said, tone(neutral=1), SPEC).items()


@pytest.mark.parametrize(
    "value", [None, "angry", {}, tone(anger=1) | {"upset": 9}, tone(anger=1) | {"scores": [1]}]
)
def test_metadata_that_is_no_tone_is_ignored(value):
    assert as_tone(value) is None
    assert as_tone(tone(anger=1)) == tone(anger=1)
