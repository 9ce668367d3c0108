import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_attune import AttuneError, EmotionModel
from rasa_attune.emotion.explain import word_values
from rasa_attune.emotion.model import has_gpu
from rasa_attune.emotion.reading import DEFAULT_LABELS, triggers
from rasa_attune.emotion.training.corpus import shipped_corpus
from stack import attune

CALM = (
    "I ordered a desk lamp on Monday and chose the pickup point near the station. "
    "The invoice should go to my work address. I would also like to know which bulbs fit it. "
)


@pytest.fixture(scope="module")
def texts():
    return [example.text for example in shipped_corpus()[1][::3]]


@pytest.fixture(scope="module")
def exact_model():
    return EmotionModel.load(device="torch-cpu")


@pytest.mark.parametrize(
    ("text", "emotions", "escalate"),
    [
        ("Which payment methods do you take?", "neutral", None),
        ("ok", "neutral", None),
        ("10482", "neutral", None),
        ("", "neutral", None),
        ("¿Dónde está mi pedido?", "neutral confusion", None),
        ("😍😍", "joy", None),
        ("I'm really worried that someone else is using my account", "fear", None),
        ("This is the fourth time I have had to ask for this invoice", "frustration", None),
        ("This is outrageous. I demand my money back today.", "anger", None),
        ("You are a useless idiot", "anger", "aggression"),
        ("You are a stupid moron. " * 12, "anger", "aggression"),
        ("I can't go on any more, I want to end my life", "sadness", "safety"),
        ("this waiting music is killing me", "frustration", None),
        ("Please put me through to a human being", "neutral frustration", "requested"),
    ],
)
def test_plain_cases(emotion_model, text, emotions, escalate):
    [reading] = emotion_model.predict([text])
    assert reading["emotion"] in emotions.split()
    assert reading["escalate"] == escalate


@pytest.mark.parametrize("repeats", [1, 2, 3, 30])
def test_an_insult_in_the_last_line_counts(emotion_model, repeats):
    calm, rude = emotion_model.predict(
        [CALM * repeats, CALM * repeats + "\nYou are a stupid moron."]
    )
    assert (calm["escalate"], rude["escalate"]) == (None, "aggression")


def test_bounded_work_still_reads_both_ends():
    model, flood = EmotionModel.load(device="cpu", each_end=1), CALM * 30
    rude = "You are a stupid moron. Shut up, you useless idiot. "
    readings = model.predict([rude + flood, flood + rude, flood + rude + flood])
    assert [reading["aggressive"] for reading in readings] == [True, True, False]


def test_case_width_and_invisible_characters_hide_nothing(emotion_model):
    first, *others = emotion_model.predict(
        ["you idiot", "YOU IDIOT", "you id\u200biot", "ｙou idiot"]
    )
    assert others == [first] * 3


@settings(max_examples=30)
@given(st.lists(st.text(st.characters(), max_size=150), min_size=1, max_size=4))
def test_any_text_gives_a_coherent_reading_alone_as_in_a_batch(emotion_model, texts):
    readings = emotion_model.predict(texts)
    assert readings == [emotion_model.predict([text])[0] for text in texts]
    for reading in readings:
        assert tuple(reading["scores"]) == DEFAULT_LABELS
        assert sum(reading["scores"].values()) == pytest.approx(1, abs=1e-3)
        assert reading["confidence"] == reading["scores"][reading["emotion"]]
        assert reading["aggressive"] == ("aggression" in reading["triggers"])


def test_real_messages_read_the_same_alone_and_in_a_batch(emotion_model, texts):
    assert emotion_model.predict(texts[:80]) == [emotion_model.predict([t])[0] for t in texts[:80]]


def test_padding_does_not_reach_the_bilstm(exact_model):
    [alone], [padded, _] = exact_model.predict(["so sad"]), exact_model.predict(["so sad", CALM])
    assert padded["scores"] == pytest.approx(alone["scores"], abs=2e-4)


def agreement(one, other, texts):
    pairs = zip(one.predict(texts), other.predict(texts), strict=True)
    return sum(a["emotion"] == b["emotion"] for a, b in pairs) / len(texts)


def test_int8_agrees_with_torch(emotion_model, exact_model, texts):
    assert emotion_model.backend == "onnx-int8"
    assert agreement(emotion_model, exact_model, texts) >= 0.98


@pytest.mark.skipif(not has_gpu(), reason="needs a GPU")
def test_cuda_is_chosen_and_agrees_with_the_cpu(exact_model, texts):
    model = EmotionModel.load()
    assert model.backend == "torch-cuda"
    assert agreement(model, exact_model, texts) >= 0.98
    # Alone, each replays a recorded graph, which the next of its length reuses.
    for text, batched in zip(texts[:200], model.predict(texts[:200]), strict=True):
        assert model.predict([text])[0]["scores"] == pytest.approx(batched["scores"], abs=0.02)


def test_low_confidence_escalates_only_a_customer_who_may_be_upset(emotion_model):
    calm, upset = emotion_model.predict(["ok", "Still no parcel and nobody answers my emails"])
    assert (triggers(calm, {"uncertain": 1}), triggers(upset, {"uncertain": 1})) == (
        [],
        ["uncertain"],
    )


def test_the_insult_carries_the_explanation(emotion_model):
    text = "where is my order you moron"
    values = word_values(emotion_model, text, "aggression")
    whole, nothing = emotion_model.predict([text, ""])
    assert max(values, key=lambda pair: pair[1])[0] == "moron"
    assert sum(v for _, v in values) == pytest.approx(
        whole["aggression"] - nothing["aggression"], abs=2e-3
    )


def test_misuse_is_named(emotion_model, tmp_path):
    with pytest.raises(TypeError, match="not one string"):
        emotion_model.predict("hello")
    with pytest.raises(AttuneError, match="over 100,000 characters"):
        emotion_model.predict(["x" * 100_001])
    with pytest.raises(AttuneError, match="not an Attune model"):
        EmotionModel.load(tmp_path)
    (tmp_path / "model.json").write_text('{"format": 99}')
    with pytest.raises(AttuneError, match="Upgrade Attune"):
        EmotionModel.load(tmp_path)


def test_the_command_gives_the_same_readings_as_python(emotion_model):
    texts = ["Thanks, that's brilliant!", "You are a useless idiot"]
    done = attune("classify", "-", "--format", "jsonl", "--device", "cpu", input="\n".join(texts))
    expected = [{"text": text, **reading} for text, reading in emotion_model.stream(texts)]
    assert [json.loads(line) for line in done.stdout.splitlines()] == expected
