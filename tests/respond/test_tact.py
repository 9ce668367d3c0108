from itertools import pairwise

import pytest
from chats import acknowledged, bot, customer
from hypothesis import given
from hypothesis import strategies as st

from rasa_attune.emotion.reading import DEFAULT_LABELS, make_reading
from rasa_attune.respond.conversation import Line
from rasa_attune.respond.events import lines_from_events
from rasa_attune.respond.settings import ResponderSettings
from rasa_attune.respond.tact import should_acknowledge, tone, trend
from rasa_attune.respond.wording import load_wording, said

SETTINGS = ResponderSettings()
TRIGGERS = ("aggression", "safety", "requested", "uncertain")
WORDING = load_wording(None)
LATE = customer("Still no parcel", "frustration")
WORRIED = customer("Is my card safe?", "fear")


@pytest.mark.parametrize("emotion", DEFAULT_LABELS[1:])
def test_the_first_emotional_turn_is_acknowledged(emotion):
    assert should_acknowledge([customer("My sofa came today", emotion)], SETTINGS)


@pytest.mark.parametrize(
    "lines",
    [
        [],
        [customer("Where is my order?")],
        [customer("Thanks!", "joy")],
        [customer("ok great, thank you so much 👍", "joy")],
        [customer("Oh what a lovely surprise fee", "joy", confidence=0.55)],
        [customer("Is it late?", "fear", confidence=0.3)],
        [customer("You idiot", "anger", aggression=0.9)],
        [customer("I smell gas", "fear", safety=0.9)],
        [Line("customer", "/track_order")],
        [LATE, acknowledged()],
        [WORRIED, acknowledged(), bot(), WORRIED],
        [LATE, acknowledged(), bot(), LATE, acknowledged(), bot(), LATE],
    ],
)
def test_these_turns_get_only_their_answer(lines):
    assert not should_acknowledge(lines, SETTINGS)


@pytest.mark.parametrize(
    "lines",
    [
        [WORRIED, acknowledged(), bot(), LATE],
        [LATE, acknowledged(), bot(), LATE],
        [WORRIED, acknowledged(), bot(), customer("10482"), bot(), WORRIED],
    ],
)
def test_a_new_persisting_or_returning_feeling_is_acknowledged(lines):
    assert should_acknowledge(lines, SETTINGS)


@pytest.mark.parametrize(("label", "expected"), [("cross", True), ("fine", False)])
def test_a_label_of_the_users_own_counts_if_it_means_upset(label, expected):
    scores = {"cross": 0.1, "fine": 0.1} | {label: 0.9}
    reading = make_reading(scores, (0, 0, 0), ["cross"], dict.fromkeys(TRIGGERS, 0.5), "own")
    lines = [Line("customer", "Hm", reading)]
    assert should_acknowledge(lines, SETTINGS) is expected
    assert tone(lines, SETTINGS) == "upset"


def test_wording_de_escalates_as_frustration_persists():
    tones = [tone([LATE, bot()] * turns + [LATE], SETTINGS) for turns in range(4)]
    assert tones == ["frustration", "persisting", "exhausted", "exhausted"]


def test_trend_follows_the_upset_score():
    calm = customer("Hello")
    assert [trend(t) for t in ([calm, LATE], [LATE, calm], [LATE])] == [
        "rising",
        "easing",
        "steady",
    ]


@given(st.lists(st.tuples(st.sampled_from(DEFAULT_LABELS), st.text(max_size=8)), max_size=40))
def test_templates_never_repeat_or_apologise_twice_running(turns):
    lines = []
    for emotion, text in turns:
        lines.append(customer(text, emotion))
        if should_acknowledge(lines, SETTINGS) and (
            sentence := WORDING.template(tone(lines, SETTINGS), lines)
        ):
            lines.append(acknowledged(sentence))
    sentences = said(lines)
    assert len(sentences) == len(set(sentences))
    assert not any("sorry" in a and "sorry" in b for a, b in pairwise(sentences))


def test_events_become_lines():
    events = [
        {"event": "action", "name": "action_listen"},
        {"event": "user", "text": LATE.text, "parse_data": {"emotion": LATE.reading}},
        {"event": "bot", "text": "Sorry.", "metadata": {"acknowledgement": "template"}},
        {"event": "undo"},
        {"event": "bot", "text": None, "data": {"image": "map.png"}},
        {"event": "bot", "text": "Here is the answer.", "metadata": None},
        {"event": "user", "text": None, "parse_data": {}},
    ]
    assert lines_from_events(events) == [LATE, acknowledged("Sorry."), bot(), Line("customer", "")]
