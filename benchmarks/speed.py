"""Time through each interface, on Banking77 test questions that are each sent once.

python -m benchmarks.speed --corpora DIR
"""

import random
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
import psutil
import typer

from benchmarks import corpora as public
from rasa_attune import EmotionModel
from rasa_attune.hub import fetch
from tests.stack import ATTUNE, Stack

# A BERT-base with a classification head. Only its size matters here.
PEER = "unitary/toxic-bert"
SINGLES, PEER_BATCH, TURNS, LONG_CHAT = 200, 500, 400, 200


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def spread(times: Sequence[float]) -> str:
    return "p50 {:.1f} ms, p95 {:.1f} ms".format(*np.percentile(times, [50, 95]) * 1000)


def classifier(texts: list[str]) -> None:
    from transformers import pipeline

    model, peer = EmotionModel.load(device="cpu"), pipeline("text-classification", str(fetch(PEER)))
    # The first ten warm each up.
    ours = [seconds(model.predict, [text]) for text in texts[: SINGLES + 10]][10:]
    theirs = [seconds(peer, text) for text in texts[: SINGLES + 10]][10:]
    ratio = np.median(theirs) / np.median(ours)
    print(f"One message: {spread(ours)}; the pipeline {spread(theirs)}; {ratio:.1f}x")

    by_length = sorted(texts[-PEER_BATCH:], key=len)
    peer_rate = PEER_BATCH / seconds(peer, by_length, batch_size=32)
    with TemporaryDirectory() as folder:
        for count in (1, len(texts)):
            (file := Path(folder) / "messages.txt").write_text("\n".join(texts[:count]), "utf-8")
            command = [ATTUNE, "classify", file, "--format", "jsonl"]
            took = seconds(subprocess.run, command, check=True, capture_output=True)
            print(f"attune classify, {count:,} messages, with start-up: {took:.1f} s")
    rate = len(texts) / took
    print(f"  {rate:.0f} a second; the batched pipeline {peer_rate:.0f}; {rate / peer_rate:.1f}x")


def turns(texts: list[str]) -> None:
    started = time.perf_counter()
    with TemporaryDirectory() as state, Stack(state) as stack:
        print(f"attune up, until a turn can be served: {time.perf_counter() - started:.0f} s")
        stack.add_user("benchmark", "supervisor")
        staff = {"Authorization": f"Bearer {stack.token('benchmark')}"}
        rasa = httpx.Client(base_url=stack.rasa_url, trust_env=False)

        def over_rest(sender: str, text: str) -> float:
            turn = {"sender": sender, "message": text}
            return seconds(rasa.post, "/webhooks/rest/webhook", json=turn)

        times = defaultdict(list)
        for number, text in enumerate(texts[:TURNS]):
            took = over_rest(f"r{number}", text)
            times[kind_of_turn(stack, staff, f"r{number}")].append(took)
        for kind, found in sorted(times.items()):
            print(f"Rasa's REST channel, {len(found)} turns of the kind {kind}: {spread(found)}")

        calm = ["Which cards do you accept?", "How long is delivery?", "How do I open an account?"]
        chat = [over_rest("long", calm[turn % len(calm)]) for turn in range(LONG_CHAT + 5)]
        early, late = (np.median(chat[turn - 5 : turn + 5]) * 1000 for turn in (10, LONG_CHAT))
        print(f"Around turn 10 of a chat: {early:.1f} ms; around turn {LONG_CHAT}: {late:.1f} ms")
        for child in psutil.Process(stack.process.pid).children():
            print(f"Memory of {child.cmdline()[3]}: {child.memory_info().rss / 1e6:.0f} MB")


def kind_of_turn(stack: Stack, staff: dict[str, str], chat_id: str) -> str:
    """calm, escalated, or where its acknowledgement came from."""
    chat = stack.http.get(f"/api/conversations/{chat_id}", headers=staff).raise_for_status().json()
    sources = (m["acknowledgement"] for m in chat["messages"] if m["acknowledgement"])
    return "escalated" if chat["escalation"] else next(sources, "calm")


def main(corpora: Path = typer.Option(...)) -> None:
    texts = [" ".join(text.split()) for text in public.banking77(corpora, "test")]
    random.Random(0).shuffle(texts)
    classifier(texts)
    turns(texts)


if __name__ == "__main__":
    typer.run(main)
