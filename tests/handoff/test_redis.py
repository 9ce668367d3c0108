"""What desks share through a real Redis, and how they do without it."""

import asyncio

import pytest
from handoff.office import Office

from rasa_attune.desk import live
from rasa_attune.errors import AttuneError
from rasa_attune.escalation import transcript
from rasa_attune.escalation.schema import attempts
from rasa_attune.launch.checks import examine

pytestmark = pytest.mark.slow


def test_desks_share_a_limit_and_keep_one_when_redis_dies(tmp_path, redis):
    one, other = (Office(tmp_path, redis_url=redis.url, desk={"chats_per_minute": 2}) for _ in "ab")

    def statuses():
        return [desk.http.post("/api/chats").status_code for desk in (one, other, one)]

    assert statuses() == [200, 200, 429]
    with one.store.reading() as tx:
        assert not tx.all(attempts.select())
    redis.crash()
    assert statuses() == [200, 200, 429]


def test_a_good_sign_in_is_not_counted(tmp_path, redis):
    office = Office(tmp_path, redis_url=redis.url, desk={"sign_ins_per_minute": 2})
    right = office.staff("ann").password
    tries = [{"name": "ann", "password": word} for word in [right] * 3 + ["wrong"] * 2 + [right]]
    statuses = [office.http.post("/api/session", json=body).status_code for body in tries]
    assert statuses == [200, 200, 200, 401, 401, 429]


def test_a_page_hears_of_another_desks_change_with_redis_and_without(tmp_path, redis, monkeypatch):
    # No sweep comes to the rescue.
    monkeypatch.setattr(live, "_SWEEP_SECONDS", 600)
    writer, reader = (Office(tmp_path, redis_url=redis.url) for _ in "ab")
    customer, watcher = writer.customer(), reader.desk.watcher

    async def heard():
        chat = await reader.store.read(transcript.get, customer.id)
        waiting = asyncio.create_task(watcher.wait(chat.id, str(chat.revision), 600))
        await asyncio.sleep(0.5)
        assert not waiting.done()
        await asyncio.to_thread(customer.say, "hello")
        await asyncio.wait_for(waiting, 30)

    async def check():
        async with reader.desk.running():
            while not reader.store.redis.client.pubsub_channels():
                await asyncio.sleep(0.05)
            await heard()
            redis.crash()
            await heard()

    asyncio.run(check())


def test_the_doctor_says_when_redis_is_down(tmp_path, redis, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ATTUNE_REDIS_URL", redis.url)
    monkeypatch.setenv("ATTUNE_RESPONDER__GENERATOR", "none")
    monkeypatch.setenv("ATTUNE_VOICE__ENABLED", "false")

    def passed():
        return next(f.passed for f in examine(None, servers=False) if f.subject == "Redis")

    assert passed()
    redis.crash()
    assert not passed()


def test_a_wrong_url_is_named_without_its_password(tmp_path):
    with pytest.raises(AttuneError, match="redis_url") as refusal:
        Office(tmp_path, redis_url="me:hunter2@localhost")
    assert "hunter2" not in str(refusal.value)
