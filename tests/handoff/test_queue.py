"""The queue and the console's work, through the desk's API."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from handoff.people import Caller

from rasa_attune.desk import answers


def test_the_queue_is_by_priority_then_wait_and_customers_see_their_place(office):
    ann = office.staff("ann")
    first, second = office.customer("requested"), office.customer("requested")
    office.wait(1)
    at_risk = office.customer("safety")
    assert [case["chat_id"] for case in ann.queue()] == [at_risk.id, first.id, second.id]
    assert "number 2" in second.texts()[-1]
    assert [customer.view()["position"] for customer in (at_risk, first, second)] == [1, 2, 3]

    assert second.say("aggression") == []
    raised = ann.case(second.id)
    assert (raised["reason"], raised["reasons"]) == ("aggression", ["requested", "aggression"])
    assert raised["evidence"] == {"detail": "Aggression scored 0.90.", "seq": 3, "model": "model-1"}
    assert ann.ok("POST", "escalations/next")["chat_id"] == at_risk.id
    assert (second.view()["position"], len(ann.queue())) == (1, 3)


def test_a_program_with_only_a_token_works_the_queue_as_documented(office):
    document = office.http.get("/openapi.json").json()

    def call(method, route, token=None, body=None, **ids):
        """The answer, once checked against what the OpenAPI document says of it."""
        answer = Caller(office.http, token).ok(method, route.format(**ids), body)
        described = document["paths"][f"/api/{route}"][method.lower()]["responses"]["200"]
        schema = described["content"]["application/json"]["schema"]
        model = getattr(answers, schema["$ref"].split("/")[-1])
        assert model(**answer)
        return answer

    staff = office.staff("bot", online=False).token
    chats = [call("POST", "chats") for _ in range(4)]
    for chat in chats:
        said = {"id": "1", "text": "aggression"}
        told = [
            call("POST", "chats/{chat_id}/messages", chat["token"], said, chat_id=chat["id"])
            for _ in range(2)
        ]
        assert told[0] == told[1]
    cases = call("GET", "escalations", staff)["escalations"]
    assert [case["chat_id"] for case in cases] == [chat["id"] for chat in chats]
    for case in cases:
        assert call("POST", "escalations/{id}/claim", staff, id=case["id"])["status"] == "active"
    call("POST", "escalations/{id}/messages", staff, {"text": "Hello."}, id=case["id"])
    call("POST", "escalations/{id}/resolve", staff, id=case["id"])
    seen = call("GET", "chats/{chat_id}/messages", chat["token"], chat_id=chat["id"])
    senders = [message["sender"] for message in seen["messages"]]
    assert (senders, seen["state"]) == (["customer", "system", "system", "agent", "system"], "bot")


def test_a_long_queue_comes_in_pages(office):
    ann = office.staff("ann")
    held, *waiting = (office.customer("requested").id for _ in range(4))
    ann.claim(held)
    pages = [ann.ok("GET", "escalations", limit=2, offset=offset) for offset in (0, 2)]
    assert [case["chat_id"] for page in pages for case in page["escalations"]] == [held, *waiting]
    assert [page["more"] for page in pages] == [True, False]


def test_only_one_of_many_claims_wins(office):
    agents = [office.staff(f"agent{number}") for number in range(6)]
    customer = office.customer("requested")
    case = agents[0].case(customer.id)
    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(lambda agent: agent.act(case, "claim").status_code, agents))
    assert sorted(statuses) == [200] + [409] * 5
    winner, loser = agents[statuses.index(200)], agents[statuses.index(409)]
    assert customer.view()["agent"] == winner.name
    for action in ("messages", "resolve", "transfer", "warn", "end", "typing"):
        assert loser.act(case, action, {"text": "hello"}).status_code == 403


def test_capacity_holds_against_claims_made_at_once(office):
    ann = office.staff("ann", capacity=2)
    cases = [ann.case(office.customer("requested").id) for _ in range(5)]
    with ThreadPoolExecutor(5) as pool:
        statuses = list(pool.map(lambda case: ann.act(case, "claim").status_code, cases))
    assert sorted(statuses) == [200, 200, 409, 409, 409]
    assert ann.call("POST", "escalations/next").status_code == 409


def test_a_case_follows_staff_coming_and_going(office):
    customer = office.customer("requested")
    assert customer.view()["contact_wanted"] and customer.say("hello") == ["re: hello"]
    ann = office.staff("ann")
    assert customer.texts()[-1] == "Our team is now online. You are number 1 in the queue."
    assert customer.say("hello") == []
    ann.set(presence="away")
    assert office.notices.nobody_online in customer.texts()[-1]
    assert customer.say("hello") == ["re: hello"]


def test_outside_hours_the_customer_hears_when_the_team_is_back(open_office):
    office = open_office(escalation={"hours": {"days": {"mon": ["13:00-17:00"]}}})
    ann, customer = office.staff("ann"), office.customer("requested")
    assert "away until Monday 4 January, 13:00 UTC" in customer.texts()[-1]
    for _ in range(10):
        office.wait(400, ann)
    assert customer.view()["state"] == "waiting"


def test_a_vanished_agents_case_returns_to_its_old_place(office):
    ann, bob = office.staff("ann"), office.staff("bob")
    customer = office.customer("requested")
    office.customer("requested")
    case = ann.claim(customer.id)
    office.wait(100, bob)
    assert customer.view()["agent"] == "ann"
    office.wait(30, bob)
    assert customer.texts()[-1] == "ann has left the chat. You are number 1 in the queue."
    assert ann.act(case, "messages", {"text": "I'm back"}).status_code == 409
    assert ann.ok("GET", "session")["presence"] == "offline"


def test_signing_out_or_losing_the_account_returns_cases(office):
    sue, ann, bob = office.staff("sue", "supervisor"), office.staff("ann"), office.staff("bob")
    for agent in (ann, bob):
        agent.claim(office.customer("requested").id)
    ann.ok("DELETE", "session")
    sue.ok("DELETE", "staff/bob")
    assert [case["status"] for case in sue.queue()] == ["waiting"] * 2


def test_timers_and_alerts(office):
    ann, customer = office.staff("ann"), office.customer("aggression")
    office.wait(121, ann)
    assert ann.case(customer.id)["overdue"] and customer.view()["contact_wanted"]
    case = ann.claim(customer.id)
    assert not case["overdue"]
    customer.say("safety")
    customer.say("requested")
    office.wait(121, ann)
    shown = ann.case(customer.id)
    assert (shown["overdue"], shown["alert"], shown["unanswered"]) == (True, "safety", 2)
    ann.do(case, "messages", {"text": "I am here."})
    shown = ann.case(customer.id)
    assert (shown["due_at"], shown["alert"], shown["unanswered"]) == (None, None, 0)


def test_typing_delivery_and_private_notes(office):
    ann, customer = office.staff("ann"), office.customer("requested")
    case = ann.claim(customer.id)
    ann.do(case, "typing")
    customer.post("typing")
    assert customer.view()["typing"] == "agent" and ann.read(customer.id)["typing"]
    office.wait(6)
    assert customer.view()["typing"] is None and not ann.read(customer.id)["typing"]

    for _ in range(2):
        ann.ok("POST", f"conversations/{customer.id}/notes", {"text": "private", "id": "n"})
        sent = ann.do(case, "messages", {"text": "hello", "id": "m"})
    for after, delivery in ((sent["seq"] - 1, "pending"), (sent["seq"], "delivered")):
        customer.view(after=after)
        assert ann.read(customer.id)["messages"][-1]["delivery"] == delivery
    assert [m["text"] for m in ann.read(customer.id)["messages"]][-3:] == [
        office.notices.joined.format(agent="ann"),
        "private",
        "hello",
    ]
    assert "private" not in customer.texts()


def test_routing_and_transfer_between_teams(open_office):
    office = open_office(escalation={"teams": {"billing": {"intents": ["refund"]}, "post": {}}})
    ann, bob = office.staff("ann", teams=["billing"]), office.staff("bob", teams=["post"])
    customer = office.customer("refund please", "requested")
    assert [member.case(customer.id)["for_me"] for member in (ann, bob)] == [True, False]
    assert bob.call("POST", "escalations/next").status_code == 404

    case = ann.claim(customer.id)
    assert ann.act(case, "transfer", {"team": "nobody"}).status_code == 422
    moved = ann.do(case, "transfer", {"team": "post", "note": "About a parcel."})
    assert (moved["status"], moved["team"], moved["for_me"]) == ("waiting", "post", False)
    bob.set(presence="away")
    assert ann.claim(customer.id) and ann.act(case, "transfer", {"agent": "bob"}).status_code == 409
    bob.set(presence="online")
    ann.do(case, "transfer", {"agent": "bob"})
    assert customer.texts()[-2:] == [
        "ann has left the chat.",
        "bob from our team has joined the chat.",
    ]


def test_abuse_is_spread_and_earns_a_break(open_office):
    office = open_office(escalation={"break_after": 2})
    agents = ann, bob = office.staff("ann"), office.staff("bob")
    takers = []
    for _ in range(3):
        office.customer("aggression")
        offers = ((agent, agent.call("POST", "escalations/next")) for agent in agents)
        agent, taken = next(offer for offer in offers if offer[1].status_code == 200)
        assert taken.json()["preview_abusive"]
        agent.do(taken.json(), "resolve")
        takers.append(agent)
    assert takers == [ann, bob, ann]
    assert [agent.ok("GET", "session")["break_suggested"] for agent in agents] == [True, False]
    assert not ann.set(presence="away")["break_suggested"]


def test_an_agent_can_warn_and_end_a_chat(office):
    ann, customer = office.staff("ann"), office.customer("aggression")
    case = ann.claim(customer.id)
    assert ann.do(case, "warn")["warned"] and ann.do(case, "end")["status"] == "ended"
    assert customer.texts()[-2:] == [office.notices.warning, office.notices.ended]
    assert customer.send("aggression").status_code == 409
    assert ann.queue() == []


def test_an_ended_chat_on_another_channel_opens_again_after_a_day(office):
    sue = office.staff("sue", "supervisor")
    office.rasa.turn("phone", "aggression")
    sue.do(sue.claim("phone"), "end")
    office.rasa.turn("phone", "early")
    office.wait(24 * 3600)
    office.rasa.turn("phone", "late")
    assert [m["text"] for m in sue.read("phone")["messages"][-3:]] == ["early", "late", "re: late"]


def test_a_hand_back_starts_the_rules_afresh(office):
    ann, customer = office.staff("ann"), office.customer("upset", "upset", "upset")
    case = ann.claim(customer.id)
    assert case["reason"] == "frustration"
    assert ann.do(case, "resolve", {"outcome": "solved", "needless": True})["needless"]
    assert ann.act(case, "resolve").status_code == ann.act(case, "claim").status_code == 409
    assert customer.view()["rating_wanted"] and customer.say("upset") == ["re: upset"]


def test_an_insult_that_is_read_only_after_the_hand_back_still_escalates(office):
    ann, customer = office.staff("ann"), office.customer("requested")
    case = ann.claim(customer.id)
    office.rasa.up = False
    customer.say("hello", "1")
    customer.say("aggression", "2")
    ann.do(case, "resolve")
    office.rasa.up = True
    assert customer.say("hello", "1") == []
    assert ann.case(customer.id)["reason"] == "aggression"


def test_the_bot_does_not_answer_what_an_agent_saw_while_it_was_down(office):
    customer = office.customer("requested")
    office.rasa.up = False
    assert customer.say("hello") == [office.notices.delayed]
    ann = office.staff("ann")
    ann.do(ann.claim(customer.id), "resolve")
    office.rasa.up = True
    customer.say("thanks")
    assert customer.texts("bot") == ["re: thanks"]


def test_a_safety_risk_that_is_read_only_after_the_chat_closed_still_escalates(office):
    ann, office.rasa.up = office.staff("ann"), False
    at_risk, rude = office.customer("safety"), office.customer("aggression")
    office.rasa.up = True
    for customer in (at_risk, rude):
        customer.post("close")
        asyncio.run(office.desk.serve(customer.id))
    assert [case["chat_id"] for case in ann.queue()] == [at_risk.id]
    assert office.settings.responder.safety_text in at_risk.texts()


def test_a_message_is_not_quoted_before_it_is_known_to_be_civil(office):
    ann, customer = office.staff("ann"), office.customer("requested")
    office.rasa.up = False
    customer.say("unread words")
    assert ann.case(customer.id)["preview"] == ""
    office.wait(6)
    assert ann.case(customer.id)["preview"] == "unread words"
    assert "unread" not in ann.ok("GET", f"conversations/{customer.id}/summary")["text"]


def test_leaving_withdraws_a_case_unless_someone_is_owed_a_call(office):
    ann = office.staff("ann")
    gone, reachable, at_risk = map(office.customer, ["requested", "requested", "safety"])
    reachable.post("contact", {"contact": "ada@example.com", "name": "Ada"})
    for customer in (gone, reachable, at_risk):
        customer.post("close")
    assert [case["chat_id"] for case in ann.queue()] == [at_risk.id, reachable.id]
    assert ann.case(reachable.id)["contact"] == {"name": "Ada", "contact": "ada@example.com"}


def test_a_supervisor_sees_trouble_coming_and_takes_over(office):
    sue, ann = office.staff("sue", "supervisor"), office.staff("ann")
    calm, brewing, once = (office.customer(*said) for said in (["hi"], ["upset"] * 2, ["upset"]))
    live = sue.ok("GET", "conversations")["conversations"]
    assert [chat["id"] for chat in live] == [brewing.id, once.id, calm.id]
    assert ann.call("GET", f"conversations/{brewing.id}").status_code == 403

    case = sue.ok("POST", f"conversations/{brewing.id}/takeover")
    assert (case["reason"], case["agent"], brewing.say("hello")) == ("takeover", "sue", [])
    sue.do(case, "transfer", {"agent": "ann"})
    assert ann.read(brewing.id)["escalation"]["agent"] == "ann"
