"""The handoff on Rasa's own channels: REST, callback and socket.io."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import simple_websocket
from handoff.script import (
    DELIVERY,
    HOURS,
    INSULT,
    NOTICES,
    WORRIED,
    escalated,
)

from rasa_attune.escalation.turns import chats_to_serve
from stack import attune, eventually


def test_a_card_number_is_stored_nowhere(servers, sender, sam):
    servers.rest(sender, "I want to change my address")
    servers.rest(sender, "Ada")
    noted = servers.rest(sender, "4111 1111 1111 1111")
    assert noted == ["Noted: Ada at •••• •••• •••• 1111."]
    kept = [json.dumps(servers.tracker(sender)), json.dumps(sam.read(sender))]
    kept += map(servers.log, servers.processes)
    assert not any("4111 1111" in text for text in kept)


def test_rest_gets_an_acknowledgement_and_then_the_answer(servers, sender):
    acknowledgement, answer = servers.rest(sender, WORRIED.format("parcel"))
    assert acknowledgement != answer == DELIVERY


def fetch(servers, sender, **params):
    answer = servers.rasa.get("/webhooks/attune/messages", params={"sender": sender, **params})
    return [message["text"] for message in answer.json()["messages"]]


def test_rest_fetches_each_message_once_and_restart_changes_nothing(servers, sender, sam):
    assert escalated(servers.rest(sender, INSULT))
    case, joined = sam.claim(sender), NOTICES.joined.format(agent=sam.name)
    assert sam.do(case, "messages", {"text": "one"})["delivery"] == "pending"
    assert fetch(servers, sender) == fetch(servers, sender, after=0) == [joined, "one"]
    assert fetch(servers, sender) == []

    assert servers.rest(sender, "/restart") == []
    sam.do(case, "messages", {"text": "two"})
    assert servers.rest(sender, "How long is delivery?") == ["two"]
    sam.do(case, "resolve")
    assert servers.rest(sender, "when do you open") == [NOTICES.handed_back, HOURS]
    assert fetch(servers, sender) == []
    from_sam = [m for m in sam.read(sender)["messages"] if m["sender"] == "agent"]
    assert [m["delivery"] for m in from_sam] == ["delivered"] * 2


def test_rasas_door_opens_neither_to_strangers_nor_onto_desk_chats(servers, customer, sam):
    customer.say(INSULT)
    sam.do(sam.claim(customer.id), "messages", {"text": "private"})
    assert fetch(servers, customer.id, after=0) == []
    for door in ("serve", "forget"):
        answer = servers.rasa.post(f"/webhooks/attune/{door}", json={"chat_id": customer.id})
        assert answer.status_code == 401
    before = customer.texts()
    posing = {"sender": customer.id, "message": "delivery", "input_channel": "desk"}
    for metadata in ({}, {"is_external": True}):
        answer = servers.rasa.post("/webhooks/rest/webhook", json=posing | {"metadata": metadata})
        assert [message["text"] for message in answer.json()] == [NOTICES.failed]
    assert customer.texts() == before


def test_a_rest_customer_who_fetches_while_writing_gets_each_message_once(servers, sender, sam):
    servers.rest(sender, INSULT)
    case, got = sam.claim(sender), []
    fetch(servers, sender)
    with ThreadPoolExecutor() as pool:
        for number in range(3):
            sam.do(case, "messages", {"text": str(number)})
            turn = pool.submit(servers.rest, sender, "hello")
            got += fetch(servers, sender) + turn.result()
    assert got == ["0", "1", "2"]


def test_a_message_for_an_unknown_channel_is_not_called_delivered(servers, sender, sam):
    turn = {"sender": sender, "message": INSULT, "input_channel": "pager"}
    servers.rasa.post("/webhooks/rest/webhook", json=turn)
    sam.do(sam.claim(sender), "messages", {"text": "one"})
    eventually(lambda: sender not in asyncio.run(servers.store.read(chats_to_serve)))
    assert sam.read(sender)["messages"][-1]["delivery"] == "pending"
    assert servers.rest(sender, "hello")[-1] == "one"
    assert deliveries(sam, sender) == ["delivered"]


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
    assert servers.tracker(sender) == []
    assert servers.rest(sender, "How long is delivery?") == [DELIVERY]
