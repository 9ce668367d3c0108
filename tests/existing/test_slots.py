"""The opt-in slots on a real Rasa, and `rasa interactive` on the bot that has them."""

import pexpect
import pytest
from existing.bots import TRAIN, Bot

from rasa_attune.yaml_files import read_yaml
from stack import free_port

pytestmark = pytest.mark.slow

CALM = "takeaway status"
WORRIED = "I am so worried and scared, where is my takeaway"
SAD = "I am so sad and heartbroken, where is my takeaway"
RUDE = "where is my takeaway, you useless fucking idiot"
RESPONSES = """\
    - condition: [{type: slot, name: attune_aggressive, value: true}]
      text: Mind your words.
    - condition:
        - {type: slot, name: attune_trend, value: rising}
        - {type: slot, name: attune_aggressive, value: false}
      text: It is on us tonight.
  utter_ring:
    - text: I will ring the courier.
"""
RULE = """\
  - rule: Ring the courier for a worried guest
    condition: [{slot_was_set: [{attune_emotion: fear}]}]
    steps: [{intent: takeaway}, {action: utter_ring}]
"""


@pytest.fixture(scope="module")
def bot(tmp_path_factory, rasa_cache):
    bot = Bot.restaurant(tmp_path_factory.mktemp("slots") / "restaurant", rasa_cache)
    # It matches a story exactly or not at all, so any slot that leaks into a story shows.
    config = bot.folder / "config.yml"
    config.write_text(config.read_text().split("name: TEDPolicy")[0] + "name: MemoizationPolicy\n")
    bot.add_attune("--slots")
    bot.edit("domain/attune.yml", "influence_conversation: false", "influence_conversation: true")
    bot.edit("domain/main.yml", "The courier has it.\n", f"The courier has it.\n{RESPONSES}")
    bot.edit("data/dialogue/rules.yml", "rules:\n", f"rules:\n{RULE}")
    bot.environment["ATTUNE_ESCALATION__DISABLED"] = "[aggression, uncertain]"
    with bot.actions(), bot.serving(TRAIN + bot.domain):
        yield bot


def answers(bot, sender, *said):
    return [bot.say(sender, text)[-1] for text in said]


def test_a_rule_sees_the_emotion_of_its_own_turn(bot):
    usual, ring = "The courier has it.", "I will ring the courier."
    assert answers(bot, "rule", WORRIED, CALM, WORRIED, "/takeaway") == [ring, usual, ring, usual]


def test_a_response_sees_the_aggression_and_trend_of_its_own_turn(bot):
    assert answers(bot, "rude", RUDE, CALM) == ["Mind your words.", "The courier has it."]
    assert answers(bot, "sad", CALM, SAD) == ["The courier has it.", "It is on us tonight."]
    slots = bot.tracker("sad")["slots"]
    ours = [slots[f"attune_{name}"] for name in ("emotion", "aggressive", "trend")]
    assert ours == ["sadness", False, "rising"]


def test_stories_match_whatever_the_emotion(bot):
    said = ["hello there", "I am so worried and scared, what is the special today", "yes please"]
    assert answers(bot, "story", *said)[-1] == "One trout is put by."
    events = bot.tracker("story")["events"]
    assert "fear" in [event["value"] for event in events if event.get("name") == "attune_emotion"]


def test_a_form_does_not_take_a_change_of_emotion_for_its_answer(bot):
    bot.say("form", "book a table")
    assert bot.say("form", SAD)[-2:] == ["It is on us tonight.", "For how many?"]
    assert answers(bot, "form", "2 people", "Ada") == ["In what name?", "Booked: 2 for Ada."]


def test_rasa_interactive_takes_a_correction_and_exports_a_plain_story(bot):
    options = ["--model", "models", "--skip-visualization", "--port", str(free_port())]
    program, *arguments = bot.command(["interactive", *options, *bot.domain, *bot.endpoints()])
    environment = bot.environment | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    dialogue = [
        ("Your input", f"{WORRIED}\r"),
        ("with intent 'takeaway' and there are no entities", "y"),
        ("wants to run 'utter_takeaway'", "y"),
        ("wants to run 'action_listen'", "y"),
        ("Your input", "hello there\r"),
        ("with intent 'greet' and there are no entities", "n"),
        # The likeliest intent but one.
        ("What intent is it?", "\x1b[B\x1b[B\r"),
        ("Please mark the entities", "\r"),
        ("The bot wants to run", "\x03"),
        ("Do you want to stop?", "\x1b[A\r"),
        ("Export stories to", "\x15told.yml\r"),
        ("Export NLU data to", "\x15heard.yml\r"),
        ("Export domain file to", "\x15known.yml\r"),
    ]
    with pexpect.spawn(
        program, arguments, 600, cwd=bot.folder, env=environment, dimensions=(60, 240)
    ) as terminal:
        for prompt, keys in dialogue:
            # An answered question is drawn once more, so wait until the next one takes the keys.
            terminal.expect_exact("\x1b[?2004h")
            terminal.expect_exact(prompt)
            terminal.timeout = 60
            terminal.send(keys)
        terminal.expect_exact("Successfully wrote")

    [story] = read_yaml(bot.folder / "told.yml")["stories"]
    # Rasa exports the mistaken intent too.
    *confirmed, corrected = story["steps"]
    assert confirmed == [{"intent": "takeaway"}, {"action": "utter_takeaway"}, {"intent": "greet"}]
    assert corrected.keys() == {"intent"} and corrected["intent"] != "greet"
    assert WORRIED in (bot.folder / "heard.yml").read_text()
