"""CareTrackerStore on its own, and around a bot's own store."""

import asyncio
import json

import pytest
import sqlalchemy as sa
from rasa.core.brokers.file import FileEventBroker
from rasa.core.tracker_store import TrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, BotUttered, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException

from rasa_attune.components import CareTrackerStore
from rasa_attune.desk import erasure
from rasa_attune.desk.rasa_link import RasaLink
from rasa_attune.errors import AttuneError
from stack import free_port

DOMAIN = Domain.from_yaml("slots: {first: {type: any, mappings: []}}")


class Undeletable(TrackerStore):
    async def retrieve(self, sender_id):
        return None

    async def save(self, tracker):
        pass


@pytest.fixture(autouse=True)
def alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ATTUNE_RASA_URL", f"http://127.0.0.1:{free_port()}")


async def talk(store, *texts):
    for text in texts:
        tracker = await store.retrieve("ada")
        first = [] if tracker.events else [SlotSet("first", text)]
        for event in (UserUttered(text), *first, BotUttered("ok"), ActionExecuted("action_listen")):
            tracker.update(event)
        await store.save(tracker)


def said(tracker):
    return [event.text for event in tracker.events if isinstance(event, UserUttered)]


def test_a_long_conversation_replays_its_last_turns_on_top_of_its_slots():
    async def check():
        await talk(CareTrackerStore(DOMAIN), *"abcde")
        restarted = CareTrackerStore(DOMAIN, max_turns=2)
        tracker = await restarted.retrieve("ada")
        assert (said(tracker), tracker.get_slot("first")) == (["d", "e"], "a")
        assert said(await restarted.retrieve_full_tracker("ada")) == list("abcde")
        assert await restarted.keys() == ["ada"]

    asyncio.run(check())


def test_rasas_api_can_replace_a_tracker_and_cards_are_masked_in_it():
    async def check():
        store = CareTrackerStore(DOMAIN)
        await talk(store, "old")
        entities = [{"entity": "number", "value": 4111111111111111, "start": 0, "end": 16}]
        card = UserUttered("4111111111111111", entities=entities)
        await store.save(DialogueStateTracker.from_events("ada", [card]))
        tracker = await store.retrieve("ada")
        assert said(tracker) == ["••••••••••••1111"]
        assert "41111" not in str(tracker.events[0].as_dict())

    asyncio.run(check())


def test_an_event_broker_gets_each_event_once_with_cards_masked(tmp_path):
    broker = FileEventBroker(str(tmp_path / "events.log"))
    asyncio.run(talk(CareTrackerStore(DOMAIN, broker), "4111111111111111", "b"))
    events = map(json.loads, (tmp_path / "events.log").read_text().splitlines())
    assert [e["text"] for e in events if e["event"] == "user"] == ["••••••••••••1111", "b"]


@pytest.mark.parametrize("kind", ["sql", None, pytest.param("redis", marks=pytest.mark.slow)])
def test_a_bots_own_store_keeps_the_tracker_and_can_be_cleared(kind, request):
    own = {"type": kind}
    if kind == "redis":
        own |= {"url": "127.0.0.1", "port": request.getfixturevalue("redis").port}

    async def check():
        store = CareTrackerStore(DOMAIN, store=own)
        await talk(store, "a", "4111111111111111")
        assert said(await store.retrieve("ada")) == ["a", "••••••••••••1111"]
        assert await CareTrackerStore(DOMAIN).keys() == []
        await erasure.erase(store.database, store, None, customer=None, chat="ada")
        assert list(await store.keys()) == []

    asyncio.run(check())


def test_erasing_fails_loudly_on_a_store_that_it_cannot_clear():
    async def check():
        store = CareTrackerStore(DOMAIN, store={"type": "handoff.test_tracker_store.Undeletable"})
        await talk(store, "a")
        stopped = RasaLink(store.database.settings)
        for rasa, cause in ((store, "cannot delete from Undeletable"), (stopped, "not answering")):
            with pytest.raises(AttuneError, match=cause):
                await erasure.erase(store.database, rasa, None, customer=None, chat="ada")

    asyncio.run(check())


def test_a_turn_without_the_database_says_so_and_overwrites_nothing():
    def rename(store, old, new):
        with store.database.writing() as tx:
            tx.run(sa.text(f"ALTER TABLE {old} RENAME TO {new}"))

    async def check():
        store = CareTrackerStore(DOMAIN)
        await talk(store, "a")
        rename(store, "chats", "away")
        tracker, to_send = await store.retrieve("ada"), []
        rename(store, "away", "chats")
        tracker.update(UserUttered("b"))
        tracker.update(ActionExecuted("action_listen"))
        tracker.update_with_events(to_send, DOMAIN)
        await store.save(tracker)
        assert [event.text for event in to_send] == [tracker.settings.escalation.notices.failed]
        assert said(await store.retrieve("ada")) == ["a"]

    asyncio.run(check())


@pytest.mark.parametrize(
    "given", [{"host": "db"}, {"store": {"type": "no.Such"}}, {"max_turns": 0}]
)
def test_a_mistake_in_endpoints_yml_stops_the_start(given):
    with pytest.raises(InvalidConfigException):
        CareTrackerStore(DOMAIN, **given)
