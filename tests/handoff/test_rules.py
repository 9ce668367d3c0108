"""The pure parts: rules, decisions, business hours and card masking."""

import re
from datetime import datetime

import pytest
from handoff.office import reading
from hypothesis import given
from hypothesis import strategies as st

from rasa_attune.errors import AttuneError
from rasa_attune.escalation import rules
from rasa_attune.escalation.cards import mask_cards, mask_spoken_cards
from rasa_attune.escalation.decision import Availability, Heard, Standing, decide
from rasa_attune.escalation.hours import closed_until
from rasa_attune.escalation.rules import Turn
from rasa_attune.escalation.settings import EscalationSettings, Hours, Team
from rasa_attune.section import checked
from rasa_attune.settings import Settings

SETTINGS = Settings()
NOTICES = SETTINGS.escalation.notices
SAFETY_TEXT = SETTINGS.responder.safety_text
UNCLEAR = Turn("nlu_fallback", 0, unclear=True)


def reasons(trail, read=None, **settings):
    return [t.reason for t in rules.triggers(trail, read, EscalationSettings(**settings))]


def upset(*scores):
    return [Turn("ask", score) for score in scores]


def answered(answers, intent="ask"):
    return [Turn(intent, 0, answer=answer) for answer in answers]


@pytest.mark.parametrize(
    ("trail", "expected"),
    [
        (upset(0.9, 0.9, 0.9), ["frustration"]),
        (upset(0.9, 0.1, 0.9, 0.9), ["frustration"]),
        (upset(0.9, None, None, 0.9, 0.9), ["frustration"]),
        (upset(0.3, 0.55, 0.9), ["frustration"]),
        (upset(1.0), []),
        (upset(0.9, 0.9), []),
        (upset(0.0, 0.7, 0.95), []),
        (upset(0.9, 0.1, 0.1, 0.9, 0.9), []),
        (upset(0.9, 0.9, 0.9, 0.1), []),
        (upset(0.2, 0.4, 0.7), []),
        ([UNCLEAR, UNCLEAR], ["unclear"]),
        ([UNCLEAR], []),
        ([UNCLEAR, Turn("ask", 0), UNCLEAR], []),
        (answered("aaa"), ["repetition"]),
        (answered("aa"), []),
        (answered("aaba"), []),
        (answered("aaa", "thank"), []),
        (answered([None] * 3), []),
        ([Turn("contact_human_agent")], ["requested"]),
        ([Turn("contact_human_agent", 0.0)], []),
    ],
)
def test_trends_and_their_near_misses(trail, expected):
    assert reasons(trail) == expected


def test_triggers_come_most_urgent_first_with_their_evidence():
    read = reading(requested=0.7, aggression=0.8, safety=0.9)
    assert rules.triggers(upset(0), read, SETTINGS.escalation) == [
        ("safety", "Safety risk scored 0.90."),
        ("aggression", "Aggression scored 0.80."),
        ("requested", "Asking for a person scored 0.70."),
    ]


def test_rules_follow_their_settings():
    read = reading(0.55, aggression=0.6)
    assert reasons(upset(0.55), read) == ["aggression"]
    assert reasons(upset(0.55), read, disabled=("aggression",)) == []
    assert reasons(upset(0.55), read, thresholds={"aggression": 0.7, "uncertain": 0.6}) == [
        "uncertain"
    ]
    assert reasons(upset(0.9, 0.9), upset_turns=2) == ["frustration"]


@given(st.lists(st.floats(0, 0.59), min_size=1, max_size=12))
def test_calm_and_understood_turns_never_escalate(scores):
    assert reasons([Turn("ask", score, answer=str(n // 2)) for n, score in enumerate(scores)]) == []


@given(st.integers(0, 3), st.sampled_from(list(rules.PRIORITIES)))
def test_another_trigger_never_lowers_a_case_nor_passes_for_safety(priority, reason):
    raised = rules.raised(priority, reason)
    assert raised < priority or priority <= 1
    assert (raised == 0) == (priority == 0 or reason == "safety")


def test_a_team_is_chosen_by_reason_then_by_latest_topic():
    teams = {
        "billing": Team(intents=("refund",)),
        "post": Team(intents=("parcel",)),
        "trust": Team(reasons=("safety",)),
    }
    config, trail = EscalationSettings(teams=teams), [Turn("refund"), Turn("parcel"), Turn("ask")]
    assert rules.team_for("safety", trail, config) == "trust"
    assert rules.team_for("requested", trail, config) == "post"
    assert rules.team_for("requested", trail[2:], config) is None


@pytest.mark.parametrize(
    ("state", "flag", "answers", "opens", "notice"),
    [
        ("bot", None, True, None, None),
        ("bot", "aggression", False, "queued", NOTICES.nobody_online),
        ("bot", "safety", False, "queued", SAFETY_TEXT),
        ("queued", None, True, None, None),
        ("queued", "aggression", False, None, NOTICES.abuse),
        ("queued", "requested", False, None, NOTICES.stays_queued),
        ("queued", "safety", False, None, SAFETY_TEXT),
        ("waiting", None, False, None, None),
        ("waiting", "aggression", False, None, None),
        ("waiting", "safety", False, None, SAFETY_TEXT),
        ("active", "safety", False, None, None),
        ("ended", "aggression", False, None, None),
    ],
)
def test_who_answers_in_each_state(state, flag, answers, opens, notice):
    heard = Heard("text", "ask", reading(**{flag: 0.9} if flag else {}))
    decision = decide(Standing(state), heard, SETTINGS)
    assert (decision.bot_answers, decision.opens) == (answers, opens)
    assert bool(decision.triggers) == (flag is not None and state != "ended")
    assert notice in decision.notices[0] if notice else not decision.notices


def test_the_place_that_is_told_counts_only_cases_ahead():
    standing = Standing(availability=Availability(True, None, {0: 1, 1: 2, 2: 4}))
    decision = decide(standing, Heard("text", "ask", reading(aggression=0.9)), SETTINGS)
    assert decision.notices == [f"{NOTICES.escalated} You are number 4 in the queue."]


@pytest.mark.parametrize(
    ("text", "contact", "answers"),
    [
        ("it's ada@example.co.uk.", "ada@example.co.uk", False),
        ("call +44 20 7946 0958", "+44 20 7946 0958", False),
        ("(202) 555-0142", "(202) 555-0142", False),
        (
            "I am a@example.com and I would still like to know when my parcel comes",
            "a@example.com",
            True,
        ),
        ("order 1048210482", None, True),
        ("it was due on 2024-01-02", None, True),
        ("it was due on 01.02.2024", None, True),
    ],
)
def test_a_queued_customer_can_type_contact_details(text, contact, answers):
    decision = decide(Standing("queued"), Heard(text, "ask", reading()), SETTINGS)
    assert (decision.contact, decision.bot_answers) == (contact, answers)


@pytest.mark.parametrize(
    ("moment", "opens"),
    [
        ("2027-01-04T09:00+01:00", None),
        ("2027-01-04T08:59+01:00", "Monday 4 January, 09:00 CET"),
        ("2027-01-04T12:00+01:00", "Monday 4 January, 13:00 CET"),
        ("2027-01-09T01:00+01:00", None),
        ("2027-01-09T02:00+01:00", "Friday 15 January, 22:00 CET"),
        ("2027-03-28T12:00+02:00", "Monday 29 March, 09:00 CEST"),
    ],
)
def test_business_hours(moment, opens):
    days = {"mon": ["13:00-17:00", "09:00-12:00"], "fri": ["22:00-02:00"]}
    hours = checked(
        {"timezone": "Europe/Paris", "days": days, "holidays": ["2027-01-11"]}, Hours, ""
    )
    assert closed_until(hours, datetime.fromisoformat(moment).timestamp()) == opens


@pytest.mark.parametrize(
    ("section", "named"),
    [
        ({"hours": {"timezone": "Mars/Base"}}, "Mars/Base"),
        ({"hours": {"days": {"mon": ["9-5"]}}}, "hours.days"),
        ({"hours": {"days": {"mon": []}}}, "no shift"),
        ({"disabled": ["rudeness"]}, "rudeness"),
        ({"notices": {"joined": "{name} is here"}}, "{agent}"),
        ({"webhook_url": "https://example.com"}, "webhook_secret"),
    ],
)
def test_a_bad_setting_is_named(section, named):
    with pytest.raises(AttuneError, match=re.escape(named)):
        checked({"escalation": section}, Settings, "attune.yml")


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("card4111111111111111.", "card••••••••••••1111."),
        ("5555-5555-5555-4444 12 29", "••••-••••-••••-4444 12 29"),
        ("order 10482 3782 822463 10005", "order 10482 •••• •••••• •0005"),
        ("４１１１１１１１１１１１１１１１", "••••••••••••１１１１"),
        ("4111/1111, 1111_1111", "••••/••••, ••••_1111"),
        ("4111\u200b111111111111", "••••\u200b••••••••1111"),
        ("4111 1111 1111 1112", None),
        ("order 100000000000009", None),
        ("parcel 9400111899223197428490", None),
    ],
)
def test_cards_are_masked_and_other_numbers_are_not(text, masked):
    assert mask_cards(text) == (masked or text)


@given(st.text("0123456789 -ab", max_size=30), st.sampled_from(["", " ", "-", "\xa0"]))
def test_a_card_is_masked_among_any_other_numbers(around, gap):
    card = gap.join(["4012", "8888", "8888", "1881"])
    masked = mask_cards(f"{around} {card} {around}")
    assert masked[len(around) + 1 :].startswith(gap.join(["••••"] * 3))


@pytest.mark.parametrize(
    ("heard", "masked"),
    [
        # What Whisper wrote for real speech. In the first three it lost count of a repeated digit.
        ("It is 411111111111111111.", "It is ••••••••••••••1111."),
        ("It is 55555555554444", "It is ••••••••••4444"),
        ("It is 37828224631005.", "It is ••••••••••1005."),
        ("It is 5555, 5555, 5555, 4444.", "It is ••••, ••••, ••••, 4444."),
        ("453914 8803 436467 expiry 0928", "•••••• •••• ••6467 expiry 0928"),
        ("4539, um, 1488, then 0343, and 6467.", "••••, um, ••••, then ••••, and 6467."),
        ("Order 10482, call me on 07700900123.", None),
        (
            "Four five three nine 1488 oh three four three 6467",
            "• • • • •••• • • • • 6467",
        ),
        ("Orders 10482, 10483 and 10484.", None),
        ("Call +49 1512 3456789 at four.", None),
    ],
)
def test_a_spoken_card_is_masked_even_if_misheard(heard, masked):
    assert mask_spoken_cards(heard) == (masked or heard)
