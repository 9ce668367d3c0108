"""Replicas under load while each of them is killed. SOAK_MESSAGES=5000 gives the full soak."""

import asyncio
import os
import time
from collections import Counter, defaultdict
from itertools import pairwise
from types import SimpleNamespace

import httpx
import numpy as np
import pytest
import sqlalchemy as sa
from prometheus_client.parser import text_string_to_metric_families
from soak.cluster import METRICS_TOKEN, REPLICAS, Cluster
from soak.crowd import Crowd

from engines import PostgreSQL, Redis
from rasa_attune.desk import accounts
from rasa_attune.escalation import schema, turns
from rasa_attune.escalation.settings import Notices
from stack import eventually

pytestmark = pytest.mark.slow

MESSAGES = int(os.environ.get("SOAK_MESSAGES", "900"))
CUSTOMERS = 50
# Each outage lasts for this many messages, so that they take the first half of the run.
OUTAGE = MESSAGES // 20


class Load:
    """Lets customers send up to a count, so that a slow restart does not use up the run."""

    def __init__(self, crowd):
        self.crowd, self.allowed = crowd, 0

    async def may_send(self):
        while MESSAGES > len(self.crowd.sent) >= self.allowed:
            await asyncio.sleep(0.05)
        return len(self.crowd.sent) < MESSAGES

    async def flow(self, count, fault=None):
        """Send `count` more, with `fault` striking while many are in flight."""
        target = self.crowd.accepted + count
        self.allowed = max(self.allowed, target + CUSTOMERS)
        if fault:
            await self.until(target - count + 5)
            await asyncio.to_thread(fault)
        await self.until(target)

    async def until(self, accepted):
        while self.crowd.accepted < min(accepted, MESSAGES):
            await asyncio.sleep(0.02)


async def strike(cluster, load):
    """The faults, in turn. Returns the periods of some, and usage in the calm that follows."""

    def bounce(engine):
        engine.crash()
        time.sleep(2)
        engine.start()

    def roll():
        for name in ("desk-b", "rasa-b"):
            cluster.stop(name)

    periods = {}
    await load.flow(OUTAGE)
    await load.flow(OUTAGE, lambda: cluster.kill("rasa-a", "desk-a"))
    await load.flow(OUTAGE, lambda: cluster.kill("actions-a", "actions-b"))
    started = time.time()
    await load.flow(OUTAGE + CUSTOMERS)
    periods["no action server"] = (started, time.time())
    await load.flow(OUTAGE, lambda: cluster.kill("rasa-b"))
    await asyncio.to_thread(cluster.start, "rasa-a", "rasa-b", "desk-a", "actions-a", "actions-b")
    await load.flow(OUTAGE, lambda: cluster.kill("desk-b"))
    await asyncio.to_thread(cluster.start, "desk-b")
    await load.flow(OUTAGE, lambda: bounce(cluster.postgresql))
    await load.flow(OUTAGE, cluster.redis.crash)
    await asyncio.to_thread(cluster.redis.start)
    await load.flow(OUTAGE, roll)
    await asyncio.to_thread(cluster.start, "desk-b", "rasa-b")
    await load.flow((MESSAGES - load.crowd.accepted) // 3)
    started, before = time.time(), cluster.usage()
    await load.flow(MESSAGES)
    periods["calm"] = (started, time.time())
    return periods, {name: (before[name], after) for name, after in cluster.usage().items()}


async def run(cluster, crowd):
    load = Load(crowd)
    agents = asyncio.create_task(crowd.agents())
    customers = [crowd.customer(load.may_send) for _ in range(CUSTOMERS)]
    found, *_ = await asyncio.gather(strike(cluster, load), *customers)
    crowd.closing = True
    await agents
    return found


@pytest.fixture(scope="module")
def soak(tmp_path_factory):
    folder = tmp_path_factory.mktemp("soak")
    with (
        PostgreSQL() as postgresql,
        Redis() as redis,
        Cluster(folder, postgresql, redis) as cluster,
    ):
        store, tokens = cluster.store, {}
        for name in ("ann", "bob", "cy"):
            accounts.add(store, None, name, "agent")
            with store.writing() as tx:
                tokens[name] = accounts.issue(tx, name, accounts.API)
        crowd = Crowd([cluster.urls["desk-a"], cluster.urls["desk-b"]], tokens)
        periods, usage = asyncio.run(asyncio.wait_for(run(cluster, crowd), 600 + MESSAGES / 3))
        eventually(lambda: not asyncio.run(store.read(turns.chats_to_serve)), 120)
        with store.reading() as tx:
            messages, cases, trackers = (
                by_chat(tx.all(sa.select(table).order_by(*table.primary_key)))
                for table in (schema.messages, schema.escalations, schema.tracker_turns)
            )
            size = tx.value(sa.select(sa.func.pg_database_size(sa.func.current_database())))
        said = {(m.chat_id, m.id): m for chat in messages.values() for m in chat}
        yield SimpleNamespace(**locals())


def by_chat(rows):
    found = defaultdict(list)
    for row in rows:
        found[row.chat_id].append(row)
    return found


def replies(soak, sent):
    seq = soak.said[sent.chat_id, sent.id].seq
    return [message for message in soak.messages[sent.chat_id] if message.reply_to == seq]


def met_an_agent(soak, sent):
    """Whether an agent had the chat, or took it, between a message and its turn."""
    message = soak.said[sent.chat_id, sent.id]
    delayed = any(reply.text == Notices().delayed for reply in replies(soak, sent))
    return any(
        case.claimed_at
        and (delayed or case.claimed_at < sent.answered)
        and message.at < case.closed_at + 1
        for case in soak.cases[sent.chat_id]
    )


def test_no_accepted_message_is_lost_doubled_or_reordered(soak):
    assert len(soak.crowd.sent) == soak.crowd.accepted == MESSAGES
    for chat_id, sent in by_chat(soak.crowd.sent).items():
        stored = [m for m in soak.messages[chat_id] if m.sender == "customer"]
        assert [(m.id, m.text) for m in stored] == [(s.id, s.text) for s in sent]
        assert all(m.reading and m.todo is None for m in stored)
        events = [event for turn in soak.trackers[chat_id] for event in turn.events]
        assert [e["message_id"] for e in events if e["event"] == "user"] == [s.id for s in sent]
    agents = [(m.chat_id, m.id) for m in soak.said.values() if m.sender == "agent"]
    assert sorted(agents) == sorted(soak.crowd.agents_said)


def test_what_customers_were_told_is_what_is_stored(soak):
    for sent in soak.crowd.sent:
        stored = [(m.seq, m.sender, m.text) for m in replies(soak, sent)]
        assert len({text for _, _, text in stored}) == len(stored)
        for told in sent.told:
            assert [(m["seq"], m["sender"], m["text"]) for m in told] == stored[: len(told)]
    for chat in soak.messages.values():
        answered = [m.reply_to for m in chat if m.sender == "bot" and m.reply_to]
        assert all(earlier <= later for earlier, later in pairwise(answered))


def test_nobody_meets_silence(soak):
    for sent in soak.crowd.sent:
        answered = [m for m in replies(soak, sent) if m.text != Notices().delayed]
        assert (all(sent.told) and answered) or met_an_agent(soak, sent), sent
    assert any(m.text == Notices().delayed for m in soak.said.values())
    assert soak.crowd.refusals
    for status, text in soak.crowd.refusals:
        assert (status, "Try again in a moment" in text) == (503, True), text


def test_answers_go_on_without_an_action_server(soak):
    start, end = soak.periods["no action server"]
    during = [s for s in soak.crowd.sent if start < s.started and s.answered < end]
    assert sum(any(m["sender"] == "bot" for m in s.told[0]) for s in during) > len(during) / 2


def test_every_aggressive_turn_has_its_escalation(soak):
    aggressive = [m for m in soak.said.values() if m.reading and m.reading["aggressive"]]
    assert aggressive
    for message in aggressive:
        assert any(
            "aggression" in case.reasons
            and case.evidence["seq"] is not None
            and (case.closed_at is None or case.closed_at > message.at - 1)
            for case in soak.cases[message.chat_id]
        ), message


def test_no_case_has_two_owners(soak):
    owners = {case.id: case.agent for cases in soak.cases.values() for case in cases if case.agent}
    assert len(set(owners.values())) > 1
    assert sorted(soak.crowd.claims) == sorted(owners.items())
    for cases in soak.cases.values():
        assert all(earlier.closed_at for earlier, _ in pairwise(cases))


def test_memory_stays_flat(soak):
    for name in REPLICAS:
        before, after = (usage.megabytes for usage in soak.usage[name])
        print(f"\n{name}: {before:.0f} MB, then {after:.0f} MB", end="")
        assert after < before * 1.1 + 20, name


def test_both_desks_give_the_metrics_of_the_whole(soak):
    def scraped(desk):
        headers = {"Authorization": f"Bearer {METRICS_TOKEN}"}
        text = httpx.get(f"{desk}/metrics", headers=headers, trust_env=False).text
        samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
        return {(s.name, *s.labels.values()): s.value for s in samples}

    one, other = soak.crowd.desks
    turns = ("attune_turns_total",)
    # A killed process takes its last two seconds of counts with it.
    eventually(lambda: MESSAGES * 0.8 < scraped(one)[turns] == scraped(other)[turns] <= MESSAGES)
    found = scraped(one)
    assert (found["attune_rasa_up",], found["attune_redis_up",]) == (2, 1)
    for stage in ("load", "understand", "acknowledge", "answer", "save", "whole"):
        assert found["attune_stage_seconds_sum", stage] > 0
    # The time is that of the action, not of the moment between two of its events.
    assert found["attune_stage_seconds_bucket", "0.002", "acknowledge"] == 0


def test_few_turns_fail(soak):
    start, end = soak.periods["calm"]
    times = [s.answered - s.started for s in soak.crowd.sent if s.started > start]
    notices = Counter(m.text for m in soak.said.values() if m.sender == "system")
    print(
        f"\n{MESSAGES:,} messages in {len(soak.messages)} chats; {len(soak.crowd.claims)} claims; "
        f"{notices[Notices().delayed]} delayed, {notices[Notices().failed]} failed, "
        f"{len(soak.crowd.refusals)} answers of 503; {soak.size / 1e6:.0f} MB stored. "
        "After the faults: "
        f"{len(times) / (end - start):.0f} turns a second, p95 {np.percentile(times, 95):.1f} s"
    )
    for name, (before, after) in sorted(soak.usage.items()):
        print(
            f"{name}: {(after.seconds - before.seconds) / len(times) * 1000:.1f} ms of CPU a turn"
        )
    assert notices[Notices().failed] < MESSAGES * 0.05
