"""EmotionClassifier with no policy, actions, tracker store or desk of Attune's."""

import re
import shutil

import pytest
from existing.bots import TRAIN, Bot

from stack import ROOT

pytestmark = pytest.mark.slow

CLASSIFIER = "  - name: rasa_attune.components.EmotionClassifier\n"
LAST_STEP = "  - name: LogisticRegressionClassifier\n"


@pytest.fixture
def bot(tmp_path, rasa_cache):
    bot = Bot.moodbot(tmp_path / "moodbot", rasa_cache)
    bot.edit("config.yml", LAST_STEP, LAST_STEP + CLASSIFIER)
    return bot


def test_it_reads_each_typed_message_on_a_host_that_has_only_the_archive(bot, tmp_path):
    bot.edit("config.yml", "CountVectorsFeaturizer", "rasa_attune.components.SentenceFeaturizer")
    trained = bot.rasa(TRAIN)
    assert trained.returncode == 0, trained.stderr

    host = Bot(tmp_path / "host", tmp_path / "empty")
    shutil.copytree(bot.folder / "models", host.folder / "models")
    empty = dict.fromkeys(["HF_HOME", "HF_HUB_CACHE", "ATTUNE_CACHE_DIR"], str(tmp_path / "empty"))
    host.environment |= {**empty, "HF_HUB_OFFLINE": "1"}
    with host.serving():
        assert host.say("ada", "hello") == ["Hey! How are you?"]
        assert host.say("ada", "I am so sad and unhappy")[-1] == "Did that help you?"
        message = host.tracker("ada")["latest_message"]
        assert (message["emotion"]["emotion"], message["entities"]) == ("sadness", [])

        rude = "are you a bot, you useless fucking idiot?"
        assert host.say("ada", rude) == ["I am a bot, powered by Rasa."]
        assert host.tracker("ada")["latest_message"]["emotion"]["escalate"] == "aggression"

        assert host.say("ada", "/goodbye") == ["Bye"]
        assert "emotion" not in host.tracker("ada")["latest_message"]
    assert not list(tmp_path.rglob("attune.db"))


def test_the_tutorials_action_fills_a_slot_on_the_same_turn(bot):
    section = (ROOT / "docs/existing-bot.md").read_text().split("## The classifier alone")[1]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", section.split("\n## ")[0], re.DOTALL))
    (bot.folder / "actions/feeling.py").write_text(blocks["python"])
    (bot.folder / "endpoints.yml").write_text(
        "action_endpoint: {url: 'http://127.0.0.1:5055/webhook'}"
    )
    bot.edit("domain.yml", "responses:\n", blocks["yaml"] + "responses:\n")
    sad = "  - {condition: [{type: slot, name: feeling, value: sadness}], text: Take care.}\n"
    bot.edit("domain.yml", "  utter_goodbye:\n", f"  utter_goodbye:\n{sad}")
    with bot.actions(), bot.serving(TRAIN):
        assert bot.say("ada", "goodbye, I am heartbroken, bye bye") == ["Take care."]
        assert bot.say("ada", "goodbye") == bot.say("ada", "/goodbye") == ["Bye"]
