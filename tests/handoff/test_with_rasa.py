"""The desk's chats, on a real Rasa server, action server and desk."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from handoff.script import (
    ADDRESS,
    ANGRY,
    DELIVERY,
    HOURS,
    INSULT,
    NAME,
    NOTICES,
    REPHRASE,
    WORRIED,
    escalated,
)

from rasa_attune.respond.settings import ResponderSettings


def acknowledgements(sam, customer):
    return [m["text"] for m in sam.read(customer.id)["messages"] if m["acknowledgement"]]


def test_from_a_calm_question_to_a_hand_back(servers, customer, sam):
    assert servers.desk.get("/healthz").status_code == 200
    assert customer.say("What are your opening hours?") == [HOURS]
    acknowledgement, answer = customer.say(WORRIED.format("parcel"))
    assert acknowledgements(sam, customer) == [acknowledgement] and answer == DELIVERY

    replies = customer.say(INSULT)
    assert len(replies) == 1 and escalated(replies)
    assert "action_escalate" in [event.get("name") for event in servers.tracker(customer.id)]
    case = sam.claim(customer.id)
    assert case["reason"] == "aggression"
    assert customer.say("when do you open") == []
    sam.do(case, "messages", {"text": "Hello, I can help."})
    assert customer.texts("agent") == ["Hello, I can help."]

    sam.do(case, "resolve")
    assert customer.say("How long is delivery?") == [DELIVERY]
    assert customer.texts("bot") == [HOURS, acknowledgement, DELIVERY, DELIVERY]


def test_a_long_poll_wakes_for_an_agents_reply(customer, sam):
    customer.say(INSULT)
    case = sam.claim(customer.id)
    view, console = customer.view(), sam.ok("GET", "changes")["version"]
    with ThreadPoolExecutor() as pool:
        after = view["messages"][-1]["seq"]
        polled = pool.submit(customer.view, after=after, version=view["version"], wait=30)
        changed = pool.submit(sam.ok, "GET", "changes", version=console, wait=30)
        sam.do(case, "messages", {"text": "Here I am."})
        assert [message["text"] for message in polled.result()["messages"]] == ["Here I am."]
        assert changed.result()["version"] != console


@pytest.mark.parametrize(
    ("topic", "replies"),
    [("newsletter", []), ("warranty", [REPHRASE]), ("thingamajig", [REPHRASE])],
    ids=["no answer", "the rules' fallback", "the intents' fallback"],
)
def test_no_acknowledgement_without_an_answer(customer, topic, replies):
    assert customer.say(WORRIED.format(topic)) == replies


def test_an_emotional_answer_fills_a_form(customer, sam):
    customer.say("I want to change my address")
    customer.say("Ada")
    acknowledgement, done = customer.say(WORRIED.format("post"))
    assert acknowledgements(sam, customer) == [acknowledgement]
    assert done == f"Noted: Ada at {WORRIED.format('post')}."


def test_an_acknowledgement_goes_ahead_of_a_forms_first_question(customer, sam):
    acknowledgement, question = customer.say(WORRIED.format("post") + ", so change my address")
    assert acknowledgements(sam, customer) == [acknowledgement] and question == NAME
    assert customer.say("Ada") == [ADDRESS]


def test_answers_to_a_form_are_not_unclear(customer, sam):
    assert customer.say("I want to change my address") == [NAME]
    assert customer.say("Ada") == [ADDRESS]
    assert customer.say("1 Mill Lane") == ["Noted: Ada at 1 Mill Lane."]
    assert sam.case(customer.id) is None


@pytest.mark.parametrize("expires", [False, True], ids=["in one session", "after expiry"])
def test_a_form_keeps_no_insult_and_resumes(servers, customer, sam, expires):
    customer.say("I want to change my address")
    customer.say("Ada")
    assert escalated(customer.say(INSULT))
    case = sam.claim(customer.id)
    if expires:
        servers.expire_session(customer.id)
    # More turns than the tracker store replays.
    for number in range(5):
        assert customer.say(f"for the agent {number}") == []
    seen = sam.read(customer.id)
    assert (seen["slots"], seen["form"]) == ({"name": "Ada"}, "move_form")

    sam.do(case, "resolve")
    assert customer.texts()[-2:] == [NOTICES.handed_back, ADDRESS]
    assert customer.say("1 Mill Lane") == ["Noted: Ada at 1 Mill Lane."]
    starts = [e for e in servers.tracker(customer.id) if e["event"] == "session_started"]
    assert len(starts) == 1 + expires


def test_a_solved_case_drops_its_form(customer, sam):
    customer.say("I want to change my address")
    customer.say(INSULT)
    sam.do(sam.claim(customer.id), "resolve", {"outcome": "solved"})
    assert customer.say("What are your opening hours?") == [HOURS]


@pytest.mark.parametrize(
    ("reason", "said"),
    [
        ("requested", ["I want to talk to a real human agent please"]),
        ("safety", ["I am going to kill myself tonight"]),
        ("unclear", ["blue triangle", "green square"]),
        ("unclear", ["Is there a warranty?", "What about the guarantee?"]),
        ("repetition", ["How long is delivery?", "What does delivery cost?", "Is delivery free?"]),
        ("frustration", [ANGRY.format(topic) for topic in ("parcel", "opening hours", "parcel")]),
        ("requested", ["Please cancel my contract"]),
    ],
)
def test_each_reason_escalates_on_its_last_message(customer, sam, reason, said):
    for text in said[:-1]:
        customer.say(text)
    assert sam.case(customer.id) is None
    replies = customer.say(said[-1])
    assert escalated(replies)
    assert (ResponderSettings().safety_text in replies) == (reason == "safety")
    assert sam.case(customer.id)["reason"] == reason


def test_with_nobody_online_the_bot_goes_on(customer, sam):
    assert NOTICES.nobody_online in customer.say(INSULT)[0]
    assert customer.say("ada@example.com") == [NOTICES.contact_saved]
    assert customer.say("How long is delivery?") == [DELIVERY]
    assert customer.say(INSULT) == [NOTICES.abuse]
    case = sam.case(customer.id)
    assert (case["status"], case["contact"]["contact"]) == ("queued", "ada@example.com")


def test_only_an_offered_button_sends_an_intent(customer, sam):
    assert customer.say("/hours") == [REPHRASE]
    assert customer.send("x", payload="/contact_human_agent").status_code == 422
    customer.say("What are your opening hours?")
    assert escalated(customer.say("anything", payload="/contact_human_agent"))
    assert customer.texts("customer")[::2] == ["/hours", "Talk to a person"]
    assert sam.case(customer.id)["reason"] == "requested"


def test_messages_sent_at_once_and_twice_are_answered_once_in_order(customer):
    asked = {str(n): ("delivery", "opening hours")[n % 2] + f" {n}" for n in range(4)}
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda id: customer.say(asked[id], id), [*asked, *asked]))
    assert answers == [[DELIVERY], [HOURS]] * 4
    stored = customer.texts("customer")
    assert sorted(stored) == sorted(asked.values())
    assert customer.texts("bot") == [DELIVERY if "delivery" in text else HOURS for text in stored]


def test_a_form_that_lapsed_before_the_escalation_is_not_resumed(servers, customer, sam):
    customer.say("I want to change my address")
    servers.expire_session(customer.id)
    customer.say(INSULT)
    sam.do(sam.claim(customer.id), "resolve")
    assert customer.texts()[-1] == NOTICES.handed_back
    assert customer.say("What are your opening hours?") == [HOURS]


def test_odd_text_gets_its_answer(customer):
    assert DELIVERY in customer.say("delivery \0 \ud83d {name} %s {0.__class__}")
