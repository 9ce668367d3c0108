"""CareLockStore as two replicas would use it, on a real Redis."""

import asyncio

import pytest

from rasa_attune.components import CareLockStore, lock_store

pytestmark = pytest.mark.slow


@pytest.fixture
def replicas(redis, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ATTUNE_REDIS_URL", redis.url)
    monkeypatch.setattr(lock_store, "_LEASE_SECONDS", 1.5)
    return CareLockStore(), CareLockStore()


def run_turns(stores, seconds):
    """The order in which the turns began and ended."""
    log = []

    async def turn(number, store):
        async with store.lock("ada"):
            log.append(number)
            await asyncio.sleep(seconds)
            log.append(number)

    async def all_at_once():
        await asyncio.wait_for(asyncio.gather(*map(turn, range(len(stores)), stores)), 60)

    asyncio.run(all_at_once())
    return log


@pytest.mark.parametrize(("each", "seconds"), [(10, 0.01), (1, 2)], ids=["many", "past a lease"])
def test_turns_on_two_replicas_never_overlap(replicas, each, seconds):
    log = run_turns(replicas * each, seconds)
    assert log[::2] == log[1::2] and len(log) == 4 * each


def test_a_dead_replicas_lease_lapses(replicas):
    replicas[0]._redis.client.set("attune:turn:ada", "gone", px=300)
    assert run_turns(replicas[:1], 0) == [0, 0]


def test_turns_go_on_in_order_with_redis_down(replicas, redis):
    redis.crash()
    assert run_turns(replicas[:1] * 3, 0.01) == [0, 0, 1, 1, 2, 2]
