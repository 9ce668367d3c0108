"""The same calm conversations and `rasa test`, before and after `attune init`."""

import json
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import pytest
from existing.bots import TRAIN, Bot

from rasa_attune.escalation.settings import Notices

pytestmark = pytest.mark.slow

MOODBOT = {
    "happy": ["hello", "/mood_great"],
    "helped": ["hi", "/mood_unhappy", "yes"],
    "not-helped": ["good morning", "/mood_unhappy", "no"],
    "rules": ["are you a bot?", "goodbye"],
    "off-the-path": ["yes", "hello", "/mood_great"],
    "restart": ["hello", "/restart", "hello", "/mood_unhappy", "/session_start", "hey"],
    # The story starts 23 turns before its end.
    "long": ["hello", *["are you a bot?", "goodbye"] * 11, "/mood_unhappy", "yes"],
}
QUESTIONS = ["when do you open", "where can I park"]
RESTAURANT = {
    "ted-yes": ["hello there", "what is the special", "yes please", "recap"],
    "ted-no": ["good evening", "any special today", "no not tonight"],
    "form": ["book a table", "40 people", "4 people", "Ada Byron", "recap"],
    "form-interrupted": ["book a table for 4", *QUESTIONS, "Ada", "/book", "stop", "recap"],
    "fallback": ["zebra quartz", "/book", "2 people", "Ada", "recap"],
    "same-answer": ["add soup", "add bread", "add salad", "add soup"],
    "paused": ["/manager", "when do you open"],
    "sessions": ["book a table for 4", "/session_start", "recap", "/restart", "recap"],
    "long": ["book a table for 4", *QUESTIONS * 12, "Ada", "recap"],
    "long-second-session": ["add soup", "/session_start", *QUESTIONS * 11, "recap"],
}
INSULT = "you are a useless fucking idiot"
WORRIED = "I am so worried and scared, where is my takeaway"


class Run(NamedTuple):
    replies: dict
    results: dict


def run(bot, conversations, running):
    """Train, test and serve the bot, and hold each conversation with it."""
    results = Path(mkdtemp(dir=bot.folder.parent))
    test = ["test", "--no-plot", "--out", str(results), *bot.domain]
    running.enter_context(bot.serving(TRAIN + bot.domain, test))
    replies = {
        name: [bot.send(name, text) for text in said] for name, said in conversations.items()
    }
    return Run(replies, {path.name: path.read_text() for path in results.iterdir()})


@pytest.fixture(scope="module")
def moodbot(tmp_path_factory, rasa_cache):
    bot = Bot.moodbot(tmp_path_factory.mktemp("replay") / "moodbot", rasa_cache)
    with ExitStack() as running:
        before = run(bot, MOODBOT, running)
    bot.add_attune()
    with bot.actions(), ExitStack() as running:
        return bot, before, run(bot, MOODBOT, running)


@pytest.fixture(scope="module")
def restaurant(tmp_path_factory, rasa_cache):
    bot = Bot.restaurant(tmp_path_factory.mktemp("replay") / "restaurant", rasa_cache)
    with bot.actions(), ExitStack() as running:
        before = run(bot, RESTAURANT, running)
    bot.add_attune()
    with ExitStack() as running:
        with bot.actions():
            after = run(bot, RESTAURANT, running)
        yield bot, before, after


def texts(turns):
    return [[reply["text"] for reply in turn if "text" in reply] for turn in turns]


@pytest.mark.parametrize("name", MOODBOT)
def test_the_rasa_init_bot_replies_as_before(moodbot, name):
    _, before, after = moodbot
    assert any(before.replies[name])
    assert after.replies[name] == before.replies[name]


@pytest.mark.parametrize("name", RESTAURANT)
def test_a_bot_with_forms_ted_and_actions_replies_as_before(restaurant, name):
    _, before, after = restaurant
    assert any(before.replies[name])
    assert after.replies[name] == before.replies[name]


def test_the_conversations_reach_every_part_of_the_restaurant(restaurant):
    replies = restaurant[1].replies
    assert texts(replies["ted-yes"])[2] == ["One trout is put by."]
    assert texts(replies["ted-no"])[2] == ["Another time."]
    assert "TEDPolicy" in json.dumps(replies["ted-yes"][-1])
    assert texts(replies["form"])[1] == ["Our largest table seats eight.", "For how many?"]
    assert texts(replies["form-interrupted"])[1:4] == [
        ["We open at six.", "In what name?"],
        ["There is a yard behind us.", "In what name?"],
        ["Booked: 4 for Ada."],
    ]
    assert texts(replies["fallback"])[:2] == [["Is it about a table?"], ["For how many?"]]
    assert texts(replies["paused"]) == [["One moment."], []]
    assert texts(replies["same-answer"]) == [["Added."]] * 4
    assert "book a table for 4" in json.dumps(replies["long"][-1])


@pytest.mark.parametrize("fixture", ["moodbot", "restaurant"])
def test_rasa_test_gives_the_same_results(request, fixture):
    _, before, after = request.getfixturevalue(fixture)
    assert {"story_report.json", "intent_report.json"} <= before.results.keys()
    assert after.results == before.results


def test_abuse_two_failures_and_a_loop_do_escalate_on_that_server(restaurant):
    bot = restaurant[0]
    with bot.actions():
        for said in ([INSULT], ["zebra quartz", "purple xylophone"], ["add soup"] * 3):
            told = [Notices().escalated in " ".join(bot.say(said[0], text)) for text in said]
            assert told == [*[False] * (len(said) - 1), True], said


def test_a_failing_acknowledgement_costs_no_answer(restaurant):
    bot = restaurant[0]
    with bot.actions():
        _acknowledgement, answer = bot.say("acknowledged", WORRIED)
    # This action server is healthy, and fails on every action of Attune's.
    with bot.actions("actions.restaurant"):
        assert bot.say("unacknowledged", WORRIED) == [answer] == ["The courier has it."]
        assert Notices().escalated in bot.say("abusive", INSULT)[-1]
