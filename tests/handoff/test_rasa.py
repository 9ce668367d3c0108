"""The handoff on a real Rasa server, action server and desk."""

import json
import signal
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
import simple_websocket
import sqlalchemy as sa
from handoff.people import Customer, Staff
from handoff.servers import Receiver, Servers

from rasa_attune.escalation.schema import tracker_turns
from rasa_attune.escalation.settings import Notices
from rasa_attune.respond.settings import ResponderSettings
from stack import attune, eventually

NOTICES = Notices()
INSULT = "you are a useless fucking idiot"
WORRIED = "I am so worried and scared that my {} is lost"
ANGRY = "I am furious, this is the third time I have had to ask about my {}"
HOURS, DELIVERY = "We open at nine.", "Delivery takes two days."
NAME, ADDRESS, REPHRASE = (
    "What is your name?",
    "What is your new address?",
    "Could you rephrase that?",
)


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with Receiver() as callback:
        running = Servers(tmp_path_factory.mktemp("bot"), callback)
        try:
            running.start("rasa", "actions", "desk")
            yield running
        finally:
            running.kill(*running.processes)


@pytest.fixture
def sam(servers):
    """A supervisor who works through the API alone, and so is never online."""
    return Staff(servers.desk, servers.store, f"sam-{uuid.uuid4().hex[:6]}", "supervisor")


@pytest.fixture
def customer(servers):
    return Customer(servers.desk)


@pytest.fixture
def sender():
    return f"user/{uuid.uuid4().hex}"


def escalated(replies):
    return NOTICES.escalated in replies[-1]


def tracker_of(servers, chat_id):
    query = sa.select(tracker_turns.c.events).where(tracker_turns.c.chat_id == chat_id)
    with servers.store.reading() as tx:
        return [
            event for events in tx.column(query.order_by(tracker_turns.c.id)) for event in events
        ]


def expire_session(servers, chat_id):
    with servers.store.writing() as tx:
        for turn in tx.all(sa.select(tracker_turns).where(tracker_turns.c.chat_id == chat_id)):
            aged = [event | {"timestamp": event["timestamp"] - 7200} for event in turn.events]
            tx.change(tracker_turns, turn, events=aged)


def test_from_a_calm_question_to_a_hand_back(servers, customer, sam):
    assert servers.desk.get("/healthz").status_code == 200
    assert customer.say("What are your opening hours?") == [HOURS]
    acknowledgement, answer = customer.say(WORRIED.format("parcel"))
    assert acknowledgement and answer == DELIVERY

    replies = customer.say(INSULT)
    assert len(replies) == 1 and escalated(replies)
    assert "action_escalate" in [event.get("name") for event in tracker_of(servers, customer.id)]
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


def test_an_emotional_answer_fills_a_form(customer):
    customer.say("I want to change my address")
    customer.say("Ada")
    acknowledgement, done = customer.say(WORRIED.format("post"))
    assert acknowledgement and done == f"Noted: Ada at {WORRIED.format('post')}."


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
        expire_session(servers, customer.id)
    # More turns than the tracker store replays.
    for number in range(5):
        assert customer.say(f"for the agent {number}") == []
    seen = sam.read(customer.id)
    assert (seen["slots"], seen["form"]) == ({"name": "Ada"}, "move_form")

    sam.do(case, "resolve")
    assert customer.texts()[-2:] == [NOTICES.handed_back, ADDRESS]
    assert customer.say("1 Mill Lane") == ["Noted: Ada at 1 Mill Lane."]
    starts = [e for e in tracker_of(servers, customer.id) if e["event"] == "session_started"]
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


def test_a_card_number_is_stored_nowhere(servers, sender, sam):
    servers.rest(sender, "I want to change my address")
    servers.rest(sender, "Ada")
    noted = servers.rest(sender, "4111 1111 1111 1111")
    assert noted == ["Noted: Ada at •••• •••• •••• 1111."]
    kept = [json.dumps(tracker_of(servers, sender)), json.dumps(sam.read(sender))]
    assert not any("4111 1111" in text for text in [*kept, servers.log("rasa")])


def test_rest_fetches_each_message_once_and_restart_changes_nothing(servers, sender, sam):
    def fetch(**params):
        answer = servers.rasa.get("/webhooks/attune/messages", params={"sender": sender, **params})
        return [message["text"] for message in answer.json()["messages"]]

    assert escalated(servers.rest(sender, INSULT))
    case, joined = sam.claim(sender), NOTICES.joined.format(agent=sam.name)
    assert sam.do(case, "messages", {"text": "one"})["delivery"] == "pending"
    assert (fetch(), fetch(), fetch(after=0)) == ([joined, "one"], [], [joined, "one"])

    assert servers.rest(sender, "/restart") == []
    sam.do(case, "messages", {"text": "two"})
    assert servers.rest(sender, "How long is delivery?") == ["two"]
    sam.do(case, "resolve")
    assert servers.rest(sender, "when do you open") == [NOTICES.handed_back, HOURS]
    assert fetch() == []
    from_sam = [m for m in sam.read(sender)["messages"] if m["sender"] == "agent"]
    assert [m["delivery"] for m in from_sam] == ["delivered"] * 2


def test_rasas_door_opens_neither_to_strangers_nor_onto_desk_chats(servers, customer, sam):
    customer.say(INSULT)
    sam.do(sam.claim(customer.id), "messages", {"text": "private"})
    fetched = servers.rasa.get("/webhooks/attune/messages", params={"sender": customer.id})
    assert fetched.json() == {"messages": []}
    for door in ("serve", "forget"):
        answer = servers.rasa.post(f"/webhooks/attune/{door}", json={"chat_id": customer.id})
        assert answer.status_code == 401


def deliveries(sam, sender):
    """How each agent's message fared, once none is pending."""

    def settled():
        found = [m["delivery"] for m in sam.read(sender)["messages"] if m["sender"] == "agent"]
        return "pending" not in found and found

    return eventually(settled)


def test_the_callback_channel_gets_each_message_or_the_agent_is_told(servers, sender, sam):
    servers.rasa.post("/webhooks/callback/webhook", json={"sender": sender, "message": INSULT})
    case = sam.claim(sender)
    for text in ("one", "two", "three"):
        sam.do(case, "messages", {"text": text})
    assert deliveries(sam, sender) == ["delivered"] * 3
    got = [body["text"] for body in servers.callback.bodies if body["recipient_id"] == sender]
    assert escalated(got[:1])
    assert got[1:] == [NOTICES.joined.format(agent=sam.name), "one", "two", "three"]

    servers.callback.status = 500
    sam.do(case, "messages", {"text": "four"})
    assert deliveries(sam, sender)[-1] == "failed"


class Socket:
    """A socket.io client. The library's own needs a newer aiohttp than Rasa allows."""

    def __init__(self, servers, session):
        url = servers.urls["rasa"].replace("http", "ws")
        self.wire = simple_websocket.Client(f"{url}/socket.io/?EIO=4&transport=websocket")
        self.wire.send("40")
        self.receive("40")
        self.emit("session_request", {"session_id": session})
        assert self.receive() == ["session_confirm", session]

    def emit(self, *event):
        self.wire.send(f"42{json.dumps(event)}")

    def receive(self, kind="42"):
        while not (packet := self.wire.receive(30)).startswith(kind):
            pass
        return json.loads(packet.removeprefix(kind))

    def heard(self):
        return self.receive()[1]["text"]


def test_a_socket_keeps_its_agent_across_a_reconnect(servers, sender, sam):
    socket = Socket(servers, sender)
    socket.emit("user_uttered", {"session_id": sender, "message": INSULT})
    assert escalated([socket.heard()])
    case = sam.do(eventually(lambda: sam.case(sender)), "claim")
    sam.do(case, "messages", {"text": "one"})
    assert [socket.heard(), socket.heard()] == [NOTICES.joined.format(agent=sam.name), "one"]
    socket.wire.close()

    sam.do(case, "messages", {"text": "missed"})
    assert deliveries(sam, sender) == ["delivered", "failed"]
    socket = Socket(servers, sender)
    sam.do(case, "messages", {"text": "two"})
    assert socket.heard() == "two"
    socket.wire.close()


def test_erase_makes_rasa_forget(servers, sender, sam):
    servers.rest(sender, "I want to change my address")
    assert attune("erase", "--chat", sender, cwd=servers.folder).stdout == "Erased 1 chat.\n"
    assert tracker_of(servers, sender) == []
    assert servers.rest(sender, "How long is delivery?") == [DELIVERY]


def assert_cared_for_without_actions(servers, sam):
    customer, sender = Customer(servers.desk), uuid.uuid4().hex
    assert customer.say(WORRIED.format("parcel")) == [DELIVERY]
    assert escalated(customer.say(INSULT)) and sam.case(customer.id)
    assert escalated(servers.rest(sender, INSULT)) and sam.case(sender)


def test_care_goes_on_while_the_action_server_hangs(servers, customer, sam):
    servers.processes["actions"].send_signal(signal.SIGSTOP)
    try:
        assert_cared_for_without_actions(servers, sam)
        assert customer.say("Send me my invoice") == [NOTICES.failed]
    finally:
        servers.processes["actions"].send_signal(signal.SIGCONT)
    eventually(lambda: len(Customer(servers.desk).say(WORRIED.format("parcel"))) == 2)


def test_nothing_is_lost_when_every_process_is_killed(servers, customer, sam):
    with_agent = Customer(servers.desk)
    with_agent.say(INSULT)
    case = sam.claim(with_agent.id)
    customer.say("I want to change my address")

    servers.kill("actions")
    assert_cared_for_without_actions(servers, sam)
    servers.kill("rasa")
    assert servers.desk.get("/healthz").status_code == 503
    assert customer.say("Ada") == customer.say("1 Mill Lane") == [NOTICES.delayed]
    assert with_agent.say("How long is delivery?") == []
    sam.do(case, "messages", {"text": "Two days."})
    sam.do(case, "resolve")
    servers.kill("desk")

    servers.start("rasa", "actions", "desk")
    eventually(lambda: customer.texts("bot") == [NAME, ADDRESS, "Noted: Ada at 1 Mill Lane."])
    assert with_agent.say("when do you open") == [HOURS]
    assert (with_agent.texts("agent"), with_agent.texts("bot")) == (["Two days."], [HOURS])
