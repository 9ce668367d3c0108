"""EmotionClassifier inside Rasa's own training and loading."""

import asyncio
import itertools

import pytest

from rasa_attune.emotion.training.corpus import shipped_corpus

CONFIG = """
recipe: default.v1
language: en
assistant_id: test
pipeline:
  - name: KeywordIntentClassifier
  - name: rasa_attune.components.EmotionClassifier
    epochs: 2
"""
NLU = """
version: "3.1"
nlu:
  - intent: greet
    examples: |
      - hello
      - hi
  - intent: status
    examples:
      - text: the crane is on amber
        metadata: {emotion: %s}
      - text: how is the crane
"""
PARTS = ["pump", "valve", "boiler", "press", "lathe", "mixer", "oven", "hoist", "drill", "fan"]
PARTS += ["belt", "saw", "kiln", "gate", "lift", "tank", "mill", "loom", "vat", "rig"]
# At this plant, amber is an alarm and green is good news.
JARGON = [
    "the {} is on {}",
    "{} went {} at noon",
    "we have {1} on the {0}",
    "{} status: {}",
    "my {} shows {}",
]


@pytest.mark.slow
def test_200_messages_teach_the_jargon_while_old_cases_hold(
    tmp_path, monkeypatch, capsys, emotion_model
):
    from rasa.core.agent import Agent
    from rasa.model_training import train_nlu
    from rasa.shared.exceptions import InvalidConfigException

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ATTUNE_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "data/emotion").mkdir(parents=True)
    (tmp_path / "config.yml").write_text(CONFIG)
    nlu, own = tmp_path / "data/nlu.yml", tmp_path / "data/emotion/plant.csv"
    nlu.write_text(NLU % "fear")
    meanings = [("amber", "fear"), ("green", "joy")]
    rows = [f"{j.format(p, c)},{e}" for j, p, (c, e) in itertools.product(JARGON, PARTS, meanings)]
    own.write_text("\n".join(["text,emotion", *rows]))

    def train():
        return train_nlu("config.yml", "data", "models", fixed_model_name="plant")

    archive = tmp_path / train()
    assert "on 201 of your messages" in capsys.readouterr().err

    train()
    nlu.write_text((NLU % "fear").replace("- hi", "- hi there"))
    train()
    assert "Epoch" not in capsys.readouterr().err

    written = archive.stat().st_mtime_ns
    own.write_text("text,emotion\nfine,joy\noops,angr\n")
    with pytest.raises(InvalidConfigException, match=r"plant\.csv, line 3: unknown emotion 'angr'"):
        train()
    assert archive.stat().st_mtime_ns == written

    # The serving host has the archive and nothing else.
    monkeypatch.setenv("ATTUNE_CACHE_DIR", str(tmp_path / "unused"))
    agent = Agent.load(archive)
    assert not (tmp_path / "unused").exists()

    def read(texts):
        return [asyncio.run(agent.parse_message(text))["emotion"] for text in texts]

    unseen = [f"the {part} has turned amber" for part in ("conveyor", "furnace", "turbine")]
    assert "fear" not in [reading["emotion"] for reading in emotion_model.predict(unseen)]
    assert [reading["emotion"] for reading in read(unseen)] == ["fear"] * 3

    old = shipped_corpus()[1][::6]

    def right(readings):
        pairs = list(zip(old, readings, strict=True))
        emotions = sum(reading["emotion"] in case.emotions for case, reading in pairs)
        aggression = sum(reading["aggressive"] == case.flags[0] for case, reading in pairs)
        return [emotions / len(old), aggression / len(old)]

    texts = [case.text for case in old]
    assert right(read(texts)) == pytest.approx(right(emotion_model.predict(texts)), abs=0.03)
