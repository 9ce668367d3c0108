"""`attune up`: its start, its memory, and many customers at once through the desk's API."""

import asyncio
import time
from collections.abc import Iterator

import aiohttp
import psutil
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.speed import bots
from benchmarks.speed.messages import Messages
from benchmarks.speed.timing import spread
from rasa_attune.escalation.meter import SAVE_SECONDS
from tests.stack import Stack

TURNS, TURNS_IN_A_CHAT = 600, 4
PROCESSES = {"rasa": "Rasa", "rasa_sdk": "actions", "uvicorn": "desk"}


def run(messages: Messages) -> None:
    # Only the second start is sure to find a trained model.
    with bots.ours():
        pass
    started, texts = time.perf_counter(), iter(messages.questions * 2)
    with bots.ours() as stack:
        asyncio.run(_crowd(stack.url, 1, iter([next(texts)])))
        print(f"attune up, to the first answer: {time.perf_counter() - started:.0f} s")
        stack.add_user("benchmark", "supervisor")
        token = stack.token("benchmark")
        children = {name: stack.child(module) for module, name in PROCESSES.items()}
        for customers in (1, 10, 50):
            before, used = _acknowledgements(stack, token), _cpu_seconds(children)
            started = time.perf_counter()
            times = asyncio.run(_crowd(stack.url, customers, (next(texts) for _ in range(TURNS))))
            rate = len(times) / (time.perf_counter() - started)
            cpu = {n: (s - used[n]) / TURNS * 1000 for n, s in _cpu_seconds(children).items()}
            generated, every = map(float.__sub__, _acknowledgements(stack, token), before)
            print(f"{customers} at once: {rate:.0f} turns a second, {spread(times)}")
            print(f"  {every / TURNS:.0%} acknowledged, {generated / every:.0%} of those generated")
            print(
                "  CPU a turn:", ", ".join(f"{n} {ms:.1f} ms" for n, ms in cpu.items()), flush=True
            )
        held = (f"{name} {p.memory_info().rss / 1e6:.0f} MB" for name, p in children.items())
        print("Memory:", ", ".join(held))


async def _crowd(url: str, customers: int, texts: Iterator[str]) -> list[float]:
    """Each customer writes again the moment that they are answered."""
    times = []

    async def customer(http: aiohttp.ClientSession) -> None:
        for number, text in enumerate(texts):
            if number % TURNS_IN_A_CHAT == 0:
                chat = await (await http.post("/api/chats")).json()
            started = time.perf_counter()
            answer = await http.post(
                f"/api/chats/{chat['id']}/messages",
                json={"id": str(number), "text": text},
                headers={"Authorization": f"Bearer {chat['token']}"},
            )
            await answer.read()
            times.append(time.perf_counter() - started)

    async with aiohttp.ClientSession(url, raise_for_status=True) as http:
        await asyncio.gather(*(customer(http) for _ in range(customers)))
    return times


def _cpu_seconds(processes: dict[str, psutil.Process]) -> dict[str, float]:
    return {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}


def _acknowledgements(stack: Stack, token: str) -> tuple[float, float]:
    """Those generated so far, and all."""
    time.sleep(SAVE_SECONDS + 1)
    text = stack.http.get("/metrics", headers={"Authorization": f"Bearer {token}"}).text
    families = {family.name: family for family in text_string_to_metric_families(text)}
    counts = {s.labels["source"]: s.value for s in families["attune_acknowledgements"].samples}
    return float(counts.get("generated", 0)), float(sum(counts.values()))
