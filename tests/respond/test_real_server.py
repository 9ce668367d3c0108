"""With llama.cpp and spaCy's English model, which docs/responder.md says how to install."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec

import pytest
from chats import customer
from llama_server import BINARY, KEY, llama_server

from rasa_attune.respond.local import BASE_MODEL, SHIPPED_ADAPTER
from rasa_attune.respond.redact import Placeholders
from rasa_attune.respond.responder import Responder
from rasa_attune.respond.settings import ResponderSettings
from rasa_attune.respond.wording import load_wording
from stack import Stack

pytestmark = [
    pytest.mark.slow,
    pytest.mark.anyio,
    pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="en_core_web_sm is not installed"),
]


@pytest.fixture(scope="module")
def acknowledge():
    if not BINARY:
        pytest.skip("llama-server is not on PATH")

    def run(**more):
        values = {"generator": "openai", "model": "any", "url": url, "api_key": KEY, "deadline": 60}
        responder = Responder(ResponderSettings(**values | more))
        return responder.acknowledge([customer("My kettle arrived broken", "frustration")])

    with llama_server(BASE_MODEL, SHIPPED_ADAPTER) as url:
        yield run


async def test_llama_cpp_writes_an_acknowledgement(acknowledge):
    said = await acknowledge(prefill=True, strategy="concatenation")
    assert (said.source, "kettle" in said.text) == ("generated", True)


async def test_llama_cpp_accepts_the_request_that_hosted_models_get(acknowledge):
    said = await acknowledge(strategy="template")
    assert said.source == "generated" or said.fallback.startswith("refused")


async def test_a_wrong_key_falls_back_and_warns(acknowledge, caplog):
    said = await acknowledge(strategy="template", api_key="wrong")
    assert (said.source, said.fallback) == ("template", "HTTP 401")
    assert "HTTP 401" in caplog.text


@pytest.mark.parametrize("name", ["Laura Mitchell", "LAURA MITCHELL"])
def test_the_recogniser_finds_a_name_that_nothing_introduces(name):
    hidden = Placeholders().hide([f"Yesterday {name} signed for it", "ask mitchell"])
    assert hidden == ["Yesterday [NAME_1] signed for it", "ask [NAME_2]"]


class Faulty(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.faults.pop()
        if status is None:
            # Hang until the caller gives up.
            self.rfile.read()
            return
        self.send_response(status)
        self.end_headers()
        self.wfile.write(b"Your refund is approved.")


def test_a_customer_gets_the_answer_whatever_the_server_does(tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Faulty)
    server.faults = [None, 429, 200]
    threading.Thread(target=server.serve_forever, daemon=True).start()
    environment = {
        "ATTUNE_RESPONDER__GENERATOR": "openai",
        "ATTUNE_RESPONDER__MODEL": "any",
        "ATTUNE_RESPONDER__URL": f"http://127.0.0.1:{server.server_port}/v1",
        "ATTUNE_RESPONDER__STRATEGY": "template",
        "ATTUNE_RESPONDER__DEADLINE": "3",
    }
    with Stack(tmp_path, environment=environment) as stack:

        def turn():
            chat = stack.http.post("/api/chats").json()
            replies = stack.http.post(
                f"/api/chats/{chat['id']}/messages",
                json={"id": "1", "text": "I'm really worried. How long does a refund take?"},
                headers={"Authorization": f"Bearer {chat['token']}"},
            )
            return tuple(message["text"] for message in replies.json()["messages"])

        with server:
            turns = [turn() for _ in range(3)]
            server.shutdown()
        turns.append(turn())
    assert not server.faults
    [(acknowledgement, answer)] = set(turns)
    assert any(acknowledgement in tone.templates for tone in load_wording(None).tones.values())
    assert "refund" in answer
    assert "approved" not in answer
