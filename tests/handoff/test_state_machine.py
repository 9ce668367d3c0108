"""Whatever customers, staff and faults do, no message is lost, doubled or reordered."""

import asyncio
from itertools import count

from handoff.people import Customer
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from rasa_attune.escalation import turns

ONE_OF_TWO = st.integers(0, 1)
KINDS = st.sampled_from(["calm", "calm", "upset", "aggression", "requested", "safety"])


class Page(Customer):
    """A chat page, which knows only what it sent and what its polls brought."""

    def __init__(self, http):
        super().__init__(http)
        self.seen, self.sent, self.owed_answer, self.from_agents = [], [], [], []

    def poll(self):
        view = self.view(after=self.seen[-1]["seq"] if self.seen else 0)
        self.seen += view["messages"]
        return view["state"]

    def shown(self, sender):
        return [message["text"] for message in self.seen if message["sender"] == sender]


class Handoffs(RuleBasedStateMachine):
    def __init__(self, office):
        super().__init__()
        self.office, self.numbers = office, count()
        self.pages = [Page(office.http), Page(office.http)]
        self.staff = [office.staff("ann", online=False), office.staff("sue", "supervisor", False)]

    def holder(self, page):
        case = self.staff[1].case(page.id)
        return case, next((m for m in self.staff if case and m.name == case["agent"]), None)

    @rule(page=ONE_OF_TWO, kind=KINDS)
    def customer_writes(self, page, kind):
        page, text = self.pages[page], f"{kind} {next(self.numbers)}"
        state = page.poll()
        status = page.send(text, text).status_code
        assert status == (409 if state == "ended" else 200)
        if status == 200:
            page.sent.append(text)
            if state in ("bot", "queued"):
                page.owed_answer.append(text)
            if kind == "calm" and self.office.rasa.up and state == "bot":
                page.poll()
                assert f"re: {text}" in page.shown("bot") or self.holder(page)[0]
            if kind in ("aggression", "safety") and self.office.rasa.up:
                assert kind in self.holder(page)[0]["reasons"]

    @rule(page=ONE_OF_TWO, back=st.integers(1, 3))
    def customer_retries(self, page, back):
        page = self.pages[page]
        for text in page.sent[-back:][:1]:
            assert page.say(text, text) == page.say("changed", text)

    @rule(page=ONE_OF_TWO)
    def rasa_runs_a_turn_again(self, page):
        if self.office.rasa.up:
            self.catch_up()
            for text in self.pages[page].sent[-1:]:
                assert not self.office.rasa.turn(self.pages[page].id, text, text)

    @rule(page=ONE_OF_TWO)
    def page_reloads(self, page):
        page = self.pages[page]
        before, page.seen = page.seen, []
        page.poll()
        assert page.seen[: len(before)] == before

    @rule(page=ONE_OF_TWO, member=ONE_OF_TWO)
    def someone_claims(self, page, member):
        case, holder = self.holder(self.pages[page])
        if case:
            won = self.staff[member].act(case, "claim").status_code == 200
            assert won == (holder in (None, self.staff[member]))

    @rule(page=ONE_OF_TWO)
    def supervisor_takes_over(self, page):
        self.staff[1].call("POST", f"conversations/{self.pages[page].id}/takeover")

    @rule(page=ONE_OF_TWO, times=st.integers(1, 2))
    def both_staff_reply(self, page, times):
        page = self.pages[page]
        case, holder = self.holder(page)
        for member in self.staff if case else []:
            text = f"{member.name} {next(self.numbers)}"
            for _ in range(times):
                sent = member.act(case, "messages", {"text": text, "id": text}).status_code == 200
                assert sent == (member is holder)
            page.from_agents += [text] * sent

    @rule(page=ONE_OF_TWO, action=st.sampled_from(["resolve"] * 4 + ["transfer"] * 2 + ["end"]))
    def holder_lets_go(self, page, action):
        case, holder = self.holder(self.pages[page])
        if holder:
            holder.do(case, action)

    @rule(member=ONE_OF_TWO, presence=st.sampled_from(["online", "away", "offline"]))
    def presence_changes(self, member, presence):
        self.staff[member].set(presence=presence)

    @rule(present=st.integers(0, 2))
    def minutes_pass(self, present):
        self.office.wait(150, *self.staff[:present])

    @rule()
    def rasa_stops_or_starts(self):
        self.office.rasa.up = not self.office.rasa.up

    def catch_up(self):
        with self.office.store.reading() as tx:
            waiting = turns.chats_to_serve(tx)
        for chat_id in waiting:
            asyncio.run(self.office.desk.serve(chat_id))

    @invariant()
    def each_message_shows_once_and_in_order(self):
        for page in self.pages:
            page.poll()
            assert page.shown("customer") == page.sent
            assert page.shown("agent") == page.from_agents
            answered = [text.removeprefix("re: ") for text in page.shown("bot")]
            assert answered == [text for text in page.owed_answer if text in answered]

    def teardown(self):
        self.office.rasa.up = True
        self.catch_up()
        self.each_message_shows_once_and_in_order()
        for page in self.pages:
            transcript = self.staff[1].read(page.id)["messages"]
            assert [m["text"] for m in transcript] == [m["text"] for m in page.seen]
            assert all(m["reading"] for m in transcript if m["sender"] == "customer")


def test_no_message_is_lost_doubled_or_reordered(open_office):
    examples = 20 if open_office().store.engine.name == "sqlite" else 5
    chosen = settings(max_examples=examples, stateful_step_count=40)
    run_state_machine_as_test(lambda: Handoffs(open_office()), settings=chosen)
