"""The webhook, against a real receiver."""

import asyncio
import hashlib
import hmac

import httpx
import pytest

from rasa_attune.escalation import outbox


@pytest.fixture
def office(open_office, receiver):
    return open_office(escalation={"webhook_url": receiver.url, "webhook_secret": "shared"})


def deliver(office):
    """One round, by two desks at once."""

    async def both():
        async with httpx.AsyncClient(trust_env=False) as client:
            await asyncio.gather(*(outbox.deliver(office.store, client) for _ in range(2)))

    asyncio.run(both())


def test_calls_are_signed_and_retried_until_they_arrive(office, receiver):
    receiver.status = 500
    customer = office.customer("aggression in private words")
    deliver(office)
    receiver.status = 200
    deliver(office)
    assert receiver.calls == []

    customer.post("contact", {"contact": "ada@example.com"})
    customer.say("safety")
    for _ in range(2):
        office.wait(121)
        deliver(office)
    events = {body["event"]: body["escalation"] for body in receiver.bodies}
    assert sorted(body["event"] for body in receiver.bodies) == [
        f"escalation.{event}" for event in ("contact", "opened", "overdue", "raised")
    ]
    assert events["escalation.contact"]["contact"]["contact"] == "ada@example.com"
    for headers, body in receiver.calls:
        at, signed = (part.split("=")[1] for part in headers["Attune-Signature"].split(","))
        assert signed == hmac.new(b"shared", f"{at}.".encode() + body, hashlib.sha256).hexdigest()
        assert b"private" not in body


def test_a_call_that_never_arrives_is_given_up_in_the_log(office, receiver, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_ATTEMPTS", 2)
    receiver.status, sue = 500, office.staff("sue", "supervisor")
    office.customer("aggression")
    for logged in ([], ["escalation.opened"], ["escalation.opened"]):
        deliver(office)
        assert [entry["detail"] for entry in sue.ok("GET", "log", q="dropped")["entries"]] == logged
        office.wait(5)
