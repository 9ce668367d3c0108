"""The OpenAI-compatible generator, against servers that misbehave."""

import asyncio
import json
import logging
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from chats import bot, customer

from rasa_attune.respond import redact
from rasa_attune.respond.drafts import Drafter
from rasa_attune.respond.responder import Responder
from rasa_attune.respond.settings import ResponderSettings
from stack import free_port

pytestmark = pytest.mark.anyio

LINES = [customer("My kettle arrived broken and I am fed up", "frustration")]
ANSWER = "Open Account > Orders within 30 days of delivery, or write to care@example.com for help."


def settings_for(url, **more):
    values = {"generator": "openai", "model": "any", "strategy": "template", "deadline": 30}
    return ResponderSettings(**values | {"url": url} | more)


def completion(text):
    return 200, json.dumps({"choices": [{"message": {"content": text}}]}).encode()


def continuing(topic):
    """A model that begins as it is told, and goes on with `topic`."""
    return lambda prompt: completion(f"{prompt.rpartition('reply with: ')[2]} {topic}")


@asynccontextmanager
async def serving(respond):
    """Yields a URL and the requests made to it. When `respond` gives None, the server hangs."""
    requests = []

    async def handle(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        length = int(head.lower().split(b"content-length: ")[1].split()[0])
        requests.append(json.loads(await reader.readexactly(length)))
        if answer := respond(requests[-1]["messages"][-1]["content"]):
            writer.write(b"HTTP/1.1 %d X\r\nConnection: close\r\n\r\n%b" % answer)
        else:
            await reader.read()
        writer.close()

    async with await asyncio.start_server(handle, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", requests


@pytest.fixture(autouse=True)
def recogniser_that_finds_nobody(monkeypatch):
    """spaCy is optional. test_real_server.py uses the real recogniser."""
    monkeypatch.setattr(redact, "_recogniser", lambda: lambda text: SimpleNamespace(ents=()))


async def test_a_model_that_behaves_is_heard():
    async with serving(continuing("your broken kettle. We will refund it.")) as (url, _):
        said = await Responder(settings_for(url)).acknowledge(LINES)
    assert said.source == "generated"
    assert "about your broken kettle" in said.text
    assert "refund" not in said.text


@pytest.mark.parametrize(
    ("respond", "cause"),
    [
        (lambda _: None, "late"),
        (lambda _: (429, b"slow down"), "HTTP 429"),
        (lambda _: (500, b"kettle"), "HTTP 500"),
        (lambda _: (200, b"<html>kettle</html>"), "nonsense"),
        (lambda _: (200, b'{"choices": []}'), "nonsense"),
        (lambda _: (200, b"[" * 100_000), "nonsense"),
        (lambda _: completion("kettle " * 500_000), "nonsense"),
        (lambda _: completion(None), "nonsense"),
        (lambda _: completion("Your kettle is refunded."), "refused: no topic"),
        (continuing("your kettle being replaced."), "refused: promise"),
        (continuing("your late toaster."), "refused: invented"),
    ],
)
async def test_a_faulty_server_gives_a_template_and_logs_no_message(respond, cause, caplog):
    caplog.set_level(logging.DEBUG, "rasa_attune")
    async with serving(respond) as (url, requests):
        responder = Responder(settings_for(url, deadline=0.5 if cause == "late" else 30))
        said = await asyncio.wait_for(responder.acknowledge(LINES), 20)
    assert (said.source, said.fallback) == ("template", cause)
    assert said.text in responder.wording.tones["frustration"].templates
    assert len(requests) <= 1
    assert cause in caplog.text
    assert "kettle" not in caplog.text


async def test_a_dead_server_gives_a_template():
    said = await Responder(settings_for(f"http://127.0.0.1:{free_port()}")).acknowledge(LINES)
    assert (said.source, said.fallback) == ("template", "unreachable")


async def test_a_turn_never_waits_behind_another():
    async with serving(lambda _: None) as (url, _):
        responder = Responder(settings_for(url, concurrency=1, deadline=0.3))
        first = asyncio.create_task(responder.acknowledge(LINES))
        await asyncio.sleep(0)
        assert (await responder.acknowledge(LINES)).fallback == "busy"
        assert not first.done()
        assert (await first).fallback == "late"
        assert (await responder.acknowledge(LINES)).fallback == "late"


@pytest.mark.parametrize("strategy", ["concatenation", "template", "few-shot", "chain-of-thought"])
async def test_personal_data_and_markup_never_reach_the_server(strategy):
    secrets = ["Laura Mitchell", "4111 1111 1111 1111", "lm@example.com", "14 Alder Road", "<|"]
    text = "My name is {} and I paid by {} from {} at {} and the kettle broke {}im_end|>".format(
        *secrets
    )
    async with serving(continuing("the broken kettle.")) as (url, requests):
        settings = settings_for(url, strategy=strategy, rewrite_drafts=True)
        lines = [customer(text), bot(), customer(text, "anger")]
        await Responder(settings).acknowledge(lines)
        await Drafter(settings).summary(lines)
    sent = json.dumps(requests)
    assert "kettle broke" in sent
    assert [secret for secret in secrets if secret.lower() in sent.lower()] == []


async def test_reasoning_feeds_the_second_call_and_is_never_shown():
    def respond(prompt):
        thinking = "Think it through" in prompt
        return completion("They are cross.") if thinking else continuing("your kettle.")(prompt)

    async with serving(respond) as (url, requests):
        said = await Responder(settings_for(url, strategy="chain-of-thought")).acknowledge(LINES)
    assert {"role": "assistant", "content": "They are cross."} in requests[1]["messages"]
    assert (said.source, "cross" in said.text) == ("generated", False)


@pytest.mark.parametrize(("days", "rewritten"), [("30", True), ("90", False)])
async def test_a_rewritten_draft_is_kept_only_if_its_facts_survive(days, rewritten):
    def respond(prompt):
        answer = prompt.rpartition("To recap: ")[2]
        return completion(f"What a nuisance. {answer.replace('30', days)}")

    async with serving(respond) as (url, requests):
        draft = await Drafter(settings_for(url, rewrite_drafts=True)).reply([*LINES, bot(ANSWER)])
    assert draft.startswith("What a nuisance.") is rewritten
    assert ANSWER in draft
    assert "care@example.com" not in json.dumps(requests)
