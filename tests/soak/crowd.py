"""Customers and agents who call either desk, retry as a client should, and note what they hear."""

import asyncio
import json
import random
import time
from dataclasses import dataclass, field

import httpx

from stack import ROOT

_MESSAGES_IN_A_CHAT = 10
_SHARE_SENT_TWICE = 0.1
# These go through a form and the shop's own action.
_ORDER = ["Where is my order?", "10482"]


@dataclass
class Sent:
    chat_id: str
    id: str
    text: str
    started: float
    answered: float = 0
    # One list of replies for each call that was answered.
    told: list = field(default_factory=list)


class Crowd:
    def __init__(self, desks, agent_tokens):
        self.desks, self.agent_tokens = desks, agent_tokens
        self.sent, self.claims, self.agents_said, self.refusals = [], [], [], []
        self.accepted, self.closing, self.rng = 0, False, random.Random(0)
        cases = (ROOT / "benchmarks/cases/support.jsonl").read_text("utf-8").splitlines()
        self.texts = [text for line in cases if (text := json.loads(line)["text"].strip())]
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        self.http = httpx.AsyncClient(timeout=90, trust_env=False, limits=limits)

    async def customer(self, may_send):
        while await may_send():
            chat = (await self.call("POST", "chats")).json()
            texts = self.rng.sample(self.texts, _MESSAGES_IN_A_CHAT)
            if self.rng.random() < 0.3:
                texts[:2] = _ORDER
            for number, text in enumerate(texts):
                if not await may_send():
                    return
                self.sent.append(sent := Sent(chat["id"], f"m{number}", text, time.time()))
                calls = 2 if self.rng.random() < _SHARE_SENT_TWICE else 1
                await asyncio.gather(*(self._say(sent, chat["token"]) for _ in range(calls)))
                sent.answered = time.time()
                self.accepted += 1

    async def agents(self):
        """All go for the same case at once. Whoever wins it replies and hands it back."""
        while not self.closing:
            await asyncio.sleep(0.2)
            token = next(iter(self.agent_tokens.values()))
            for case in (await self.call("GET", "escalations?limit=3", token)).json()[
                "escalations"
            ]:
                await asyncio.gather(*(self._work(case, name) for name in self.agent_tokens))

    async def call(self, method, path, token=None, body=None):
        """The first answer that is not an outage."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        while True:
            url = f"{self.rng.choice(self.desks)}/api/{path}"
            try:
                answer = await self.http.request(method, url, json=body, headers=headers)
            except (httpx.NetworkError, httpx.RemoteProtocolError):
                pass
            else:
                if answer.status_code < 500:
                    return answer
                self.refusals.append((answer.status_code, answer.text))
            await asyncio.sleep(0.25)

    async def _say(self, sent, token):
        body = {"id": sent.id, "text": sent.text}
        answer = await self.call("POST", f"chats/{sent.chat_id}/messages", token, body)
        sent.told.append(answer.raise_for_status().json()["messages"])

    async def _work(self, case, name):
        token, path = self.agent_tokens[name], f"escalations/{case['id']}"
        if (await self.call("POST", f"{path}/claim", token)).status_code == 409:
            return
        self.claims.append((case["id"], name))
        body = {"id": f"a{case['id']}", "text": f"This is {name}."}
        (await self.call("POST", f"{path}/messages", token, body)).raise_for_status()
        self.agents_said.append((case["chat_id"], body["id"]))
        await self.call("POST", f"{path}/resolve", token)
