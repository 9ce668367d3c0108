"""The handoff while real processes hang, die and start again."""

import signal
import uuid

from handoff.people import Customer
from handoff.script import (
    ADDRESS,
    DELIVERY,
    HOURS,
    INSULT,
    NAME,
    NOTICES,
    WORRIED,
    escalated,
)

from stack import eventually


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
    assert Customer(servers.desk).say("Send me my invoice") == [NOTICES.failed]
    servers.kill("rasa")
    assert servers.desk.get("/healthz").status_code == 503
    assert customer.say("Ada") == customer.say("1 Mill Lane") == [NOTICES.delayed]
    assert with_agent.say("How long is delivery?") == []
    sam.do(case, "messages", {"text": "Two days."})
    sam.do(case, "resolve")
    servers.kill("desk")

    servers.launch("rasa", "actions", "desk")
    servers.wait()
    eventually(lambda: customer.texts("bot") == [NAME, ADDRESS, "Noted: Ada at 1 Mill Lane."])
    assert with_agent.say("when do you open") == [HOURS]
    assert (with_agent.texts("agent"), with_agent.texts("bot")) == (["Two days."], [HOURS])
