import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_attune import AttuneError
from rasa_attune.respond import redact as module
from rasa_attune.respond.prepare import prepare
from rasa_attune.respond.redact import Placeholders, redact
from rasa_attune.respond.settings import ResponderSettings


@pytest.fixture
def without_recogniser(monkeypatch):
    monkeypatch.setattr(module, "_recogniser", lambda: None)


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("card 4111 1111 1111 1111 failed", "card [CARD] failed"),
        ("it's 3782-822463-10005.", "it's [CARD]."),
        ("pay GB82 WEST 1234 5698 7654 32 now", "pay [IBAN] now"),
        ("to de89370400440532013000 please", "to [IBAN] please"),
        ("mail o'neil+shop@mail.example.co.uk!", "mail [EMAIL]!"),
        ("ring +44 20 7946 0958 or (202) 555-0142", "ring [PHONE] or [PHONE]"),
        ("ring 555-0147", "ring [PHONE]"),
        ("at Flat 2, 14 Alder Road, Leeds LS1 4AB since May", "at [ADDRESS] [ADDRESS] since May"),
        ("at 1600 north maple ave apt 4", "at [ADDRESS]"),
        ("at 9 Elm St, Springfield, IL 62704", "at [ADDRESS], [ADDRESS]"),
        ("an Hauptstraße 12", "an [ADDRESS]"),
        ("my name is ines duarte and I'm cross", "my name is [NAME] and I'm cross"),
        ("ask Mr Okafor. Okafor knows", "ask Mr [NAME]. [NAME] knows"),
        ("Regards, Zoë Brandt", "Regards, [NAME]"),
    ],
)
def test_patterns_alone_hide(without_recogniser, text, redacted):
    assert redact(text) == redacted


@pytest.mark.parametrize(
    "text",
    [
        "order 10482 cost $1,249.99 on 2026-03-14 at 10:30",
        "3 days on the road and 2 weeks of no way to pay",
        "I am furious, this is the 3rd time",
        "gate B2 at 9am",
    ],
)
def test_ordinary_numbers_and_words_stay(without_recogniser, text):
    assert redact(text) == text


def test_a_name_found_in_one_text_is_hidden_in_the_others(without_recogniser):
    hidden = Placeholders().hide(["okafor was rude", "I mean Mr Okafor"])
    assert hidden == ["[NAME_1] was rude", "I mean Mr [NAME_2]"]


@given(st.text(max_size=30), st.from_regex(r"[0-9]{16}", fullmatch=True), st.text(max_size=30))
def test_placeholders_hide_a_card_and_can_be_undone(before, card, after):
    text, placeholders = f"{before} {card} {after}", Placeholders()
    [hidden] = placeholders.hide([text])
    assert card not in hidden
    assert placeholders.restore(hidden) == text


def test_a_remote_model_is_refused_without_the_recogniser(without_recogniser):
    settings = ResponderSettings(generator="openai", model="any", url="http://127.0.0.1:1/v1")
    with pytest.raises(AttuneError, match="python -m spacy download en_core_web_sm"):
        prepare(settings)
