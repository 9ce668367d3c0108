"""One customer at a time, over Rasa's REST channel. Each message opens a conversation."""

import uuid
from collections import defaultdict
from collections.abc import Callable

import httpx
import numpy as np

from benchmarks.speed import bots
from benchmarks.speed.messages import Messages
from benchmarks.speed.timing import WARM_UP, beside, each, seconds, spread
from rasa_attune import EmotionModel
from rasa_attune.respond.conversation import Line
from rasa_attune.respond.settings import ResponderSettings
from rasa_attune.respond.tact import should_acknowledge
from tests.stack import Stack

CALM_TURNS, EMOTIONAL_TURNS, LONG_CHAT = 300, 150, 200
ROUTINE = ["Which cards do you accept?", "How long is delivery?", "How do I open an account?"]


def run(messages: Messages) -> None:
    texts = messages.questions[:2000] + messages.tweets[:500]
    readings = dict(zip(texts, EmotionModel.load().predict(texts), strict=True))

    def chosen(texts: list[str], emotional: bool, count: int) -> list[str]:
        lines = (Line("customer", text, readings[text]) for text in texts if text in readings)
        kept = (line for line in lines if not line.reading["escalate"])
        wanted = (x for x in kept if should_acknowledge([x], ResponderSettings()) == emotional)
        return [line.text for line in wanted][: WARM_UP + count]

    calm = chosen(messages.questions, False, CALM_TURNS)
    emotional = {k: chosen(texts, True, EMOTIONAL_TURNS) for k, texts in messages.by_kind.items()}
    with bots.ours() as stack:
        our_calm = each(_sender(stack.rasa_url), calm)
        ours = _by_source(stack, emotional)
        send = _sender(stack.rasa_url)
        chat = [seconds(send, ROUTINE[n % len(ROUTINE)], "long") for n in range(LONG_CHAT + 5)]
    early, late = (np.median(chat[turn - 5 : turn + 5]) * 1000 for turn in (10, LONG_CHAT))
    print(f"Turn 10: {early:.1f} ms; turn {LONG_CHAT}: {late:.1f} ms; {late / early:.1f}x")
    print(f"A calm turn: {spread(our_calm)}", flush=True)
    with bots.from_rasa_init() as url:
        print(beside("the rasa init bot", our_calm, each(_sender(url), calm)), flush=True)
    with bots.on_transformers(readings) as stack:
        theirs = _by_source(stack, emotional)
    for kind, times in ours.items():
        print(f"Emotional {kind}, generated ({_share(times)}): {spread(times['generated'])}")
        name = f"on transformers, generated ({_share(theirs[kind])})"
        print(beside(name, times["generated"], theirs[kind]["generated"]))
        print(f"  ours with a template: {spread(times['template'] or [0])}", flush=True)


def _share(times: dict[str, list[float]]) -> str:
    """A message that the shop cannot answer gets no acknowledgement, and is not counted."""
    return f"{len(times['generated'])} of {len(times['generated']) + len(times['template'])}"


def _sender(url: str) -> Callable[..., object]:
    http = httpx.Client(base_url=url, trust_env=False, timeout=60)

    def send(text: str, sender: str = "") -> object:
        turn = {"sender": sender or uuid.uuid4().hex, "message": text}
        return http.post("/webhooks/rest/webhook", json=turn).raise_for_status()

    return send


def _by_source(stack: Stack, sets: dict[str, list[str]]) -> dict[str, dict[str, list[float]]]:
    stack.add_user("benchmark", "supervisor")
    staff = {"Authorization": f"Bearer {stack.token('benchmark')}"}
    send, found = _sender(stack.rasa_url), {}
    for kind, texts in sets.items():
        times = [(sender := uuid.uuid4().hex, seconds(send, text, sender)) for text in texts]
        found[kind] = defaultdict(list)
        for sender, took in times[WARM_UP:]:
            chat = stack.http.get(f"/api/conversations/{sender}", headers=staff).json()
            for source in filter(None, (m["acknowledgement"] for m in chat["messages"])):
                found[kind][source].append(took)
    return found
