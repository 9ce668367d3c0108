"""The reference assistant on real input, through a real `attune up`.

python -m benchmarks.assistant --corpora DIR
"""

import asyncio
import logging
import random
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import typer

from benchmarks import corpora as public
from rasa_attune.project.layout import current_model
from tests.stack import ROOT, Stack

MESSAGES_OF_EACH_SET = 150


def chat_with(stack: Stack, staff: dict[str, str], name: str, texts: list[str]) -> None:
    """Send each message as the first of a new chat."""
    times, reasons, unanswered = [], Counter(), 0
    for text in texts:
        chat = stack.http.post("/api/chats").raise_for_status().json()
        customer = {"Authorization": f"Bearer {chat['token']}"}
        started = time.perf_counter()
        turn = stack.http.post(
            f"/api/chats/{chat['id']}/messages", json={"id": "1", "text": text}, headers=customer
        )
        times.append(time.perf_counter() - started)
        answered = any(m["sender"] == "bot" for m in turn.raise_for_status().json()["messages"])
        queue = stack.http.get("/api/escalations", headers=staff).json()["escalations"]
        cases = [case for case in queue if case["chat_id"] == chat["id"]]
        reasons.update(case["reason"] for case in cases)
        unanswered += not (answered or cases)
    p50, p95 = np.percentile(times, [50, 95]) * 1000
    print(
        f"{name}: {len(texts)} messages, {unanswered} neither answered nor escalated, "
        f"{reasons.total() / len(texts):.1%} escalated {dict(reasons)}, "
        f"turn p50 {p50:.0f} ms, p95 {p95:.0f} ms"
    )


def intent_accuracy(cases: list[tuple[str, str]]) -> float:
    """A fallback counts as wrong."""
    from rasa.core.agent import Agent
    from rasa.utils.log_utils import configure_structlog

    configure_structlog(logging.WARNING)
    agent = Agent.load(current_model(ROOT))
    parsed = (asyncio.run(agent.parse_message(text)) for text, _ in cases)
    return np.mean(
        [p["intent"]["name"] == intent for p, (_, intent) in zip(parsed, cases, strict=True)]
    )


def main(corpora: Path = typer.Option(...)) -> None:
    sets = {
        "Banking77": public.banking77(corpora, "test"),
        "ConvAbuse": [example.text for example in public.convabuse(corpora, "test")],
    }
    one_address = {"ATTUNE_DESK__CHATS_PER_MINUTE": "100000"}
    with TemporaryDirectory() as state, Stack(state, environment=one_address) as stack:
        stack.add_user("benchmark")
        staff = {"Authorization": f"Bearer {stack.token('benchmark')}"}
        for name, texts in sets.items():
            chat_with(stack, staff, name, random.Random(0).sample(texts, MESSAGES_OF_EACH_SET))
        logs = [line for log in stack.state.glob("logs/*") for line in log.read_text().splitlines()]
        mapped = " ".join(region.path for region in stack.child("rasa").memory_maps())
        print("Rasa has loaded:", *(name for name in ("onnxruntime", "libtorch") if name in mapped))
        print(f"Errors in the logs: {sum('ERROR' in line or 'Traceback' in line for line in logs)}")
    print(
        f"Bitext test set, right intent: {intent_accuracy(public.bitext(corpora, 'Testing')):.1%}"
    )


if __name__ == "__main__":
    typer.run(main)
