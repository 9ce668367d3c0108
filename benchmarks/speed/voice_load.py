"""Text turns through the desk, with no voice note and while notes are heard back to back.

Run from the checkout: python -m benchmarks.speed.voice_load
"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

import httpx
import typer

from benchmarks.speed.timing import WARM_UP, spread
from tests.spoken import RATE, encoded, spoken
from tests.stack import WITH_VOICE, Stack, eventually

TYPED = ["Which cards do you accept?", "How long is delivery?", "How do I open an account?"]
SAID = "Hello, I would like to know which payment methods you accept in your online shop."
# Without a pause between turns, a worker that gave way to them would never be seen to run.
PAUSE_SECONDS = 0.05
ROUNDS = 3


def main(turns: int = typer.Option(300, min=ROUNDS, help="Of each kind.")) -> None:
    samples = spoken(SAID)
    note = encoded(samples, ".webm", 48_000)
    environment = WITH_VOICE | {"ATTUNE_DESK__CHATS_PER_MINUTE": "100000"}
    with TemporaryDirectory() as state, Stack(state, environment=environment) as stack:
        http = stack.http
        eventually(lambda: _send(http, "voice?id=1", content=note)[0].is_success, 900)
        _typed(http, WARM_UP)
        alone = [_heard(http, note) for _ in range(max(1, turns // 15))]
        quiet, busy, notes = [], [], []
        # In rounds, so that a change in the machine's speed falls on both kinds.
        for _ in range(ROUNDS):
            quiet += _typed(http, turns // ROUNDS)
            done = threading.Event()
            with ThreadPoolExecutor() as pool:
                # Two, so that the next note is always waiting.
                speakers = [pool.submit(_speak, http, note, done) for _ in range(2)]
                try:
                    busy += _typed(http, turns // ROUNDS)
                finally:
                    done.set()
            notes += [took for speaker in speakers for took in speaker.result()]
        [worker] = stack.child("uvicorn").children()
        megabytes = worker.memory_info().rss / 1e6
    print(f"A text turn with no note: {spread(quiet)}")
    print(f"A text turn while notes are heard: {spread(busy)}")
    print(f"A whole turn for a note of {len(samples) / RATE:.1f} s, alone: {spread(alone)}")
    print(f"  {len(notes)} among text turns, each behind another: {spread(notes)}")
    print(f"The worker's memory: {megabytes:.0f} MB")


def _send(http: httpx.Client, path: str, **body: object) -> tuple[httpx.Response, float]:
    """In a new chat, whose opening is not timed."""
    chat = http.post("/api/chats").json()
    headers = {"Authorization": f"Bearer {chat['token']}"}
    started = time.perf_counter()
    answer = http.post(f"/api/chats/{chat['id']}/{path}", headers=headers, **body)
    return answer, time.perf_counter() - started


def _timed(http: httpx.Client, path: str, **body: object) -> float:
    answer, took = _send(http, path, **body)
    answer.raise_for_status()
    return took


def _typed(http: httpx.Client, count: int) -> list[float]:
    times = []
    for number in range(count):
        time.sleep(PAUSE_SECONDS)
        times.append(_timed(http, "messages", json={"id": "1", "text": TYPED[number % len(TYPED)]}))
    return times


def _heard(http: httpx.Client, note: bytes) -> float:
    return _timed(http, "voice?id=1", content=note)


def _speak(http: httpx.Client, note: bytes, done: threading.Event) -> list[float]:
    times = []
    while not done.is_set():
        times.append(_heard(http, note))
    return times


if __name__ == "__main__":
    typer.run(main)
