"""Each architecture, from config.yml through `rasa train` to a bot that answers."""

import asyncio
import shutil

import pytest

from rasa_attune.emotion.architectures import ARCHITECTURES
from rasa_attune.emotion.training import dataset
from rasa_attune.emotion.training.corpus import shipped_corpus
from rasa_attune.yaml_files import write_yaml
from tiny_models import write_messages

pytestmark = pytest.mark.slow

BOT = {
    "version": "3.1",
    "nlu": [{"intent": "report", "examples": "- sofa\n- lamp\n"}],
    "rules": [{"rule": "answer", "steps": [{"intent": "report"}, {"action": "utter_noted"}]}],
}
DOMAIN = {"version": "3.1", "intents": ["report"], "responses": {"utter_noted": [{"text": "Ok."}]}}


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_it_trains_and_then_serves_from_the_archive_alone(
    architecture, tiny_settings, tmp_path, monkeypatch
):
    import rasa
    from rasa.core.agent import Agent

    # Our whole corpus would add minutes.
    sample = [rows[:: len(rows) // 10] for rows in shipped_corpus()]
    monkeypatch.setattr(dataset, "shipped_corpus", lambda: sample)
    project = tmp_path / "project"
    (project / "data/emotion").mkdir(parents=True)
    monkeypatch.chdir(project)
    monkeypatch.setenv("ATTUNE_CACHE_DIR", str(project / "cache"))
    write_messages(project / "data/emotion/own.csv")
    classifier = {"name": "rasa_attune.components.EmotionClassifier", **tiny_settings(architecture)}
    classifier |= {"labels": ["joy", "anger"], "epochs": 8, "patience": 8, "batch_size": 8}
    config = {"recipe": "default.v1", "language": "en", "assistant_id": "test"}
    config["pipeline"] = [{"name": "KeywordIntentClassifier"}, classifier]
    config["policies"] = [{"name": "RulePolicy"}]
    for name, values in {"config.yml": config, "domain.yml": DOMAIN, "data/bot.yml": BOT}.items():
        write_yaml(values, project / name)
    archive = rasa.train("domain.yml", "config.yml", ["data"], str(tmp_path / "models")).model

    monkeypatch.chdir(tmp_path)
    shutil.rmtree(project)
    agent = Agent.load(archive)
    assert not project.exists()

    async def turn(text):
        [reply] = await agent.handle_text(text)
        tracker = await agent.tracker_store.retrieve("default")
        return reply["text"], tracker.latest_message.parse_data["emotion"]["emotion"]

    assert asyncio.run(turn("the sofa is lovely")) == ("Ok.", "joy")
    assert asyncio.run(turn("the sofa is awful")) == ("Ok.", "anger")
