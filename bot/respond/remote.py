"""Any OpenAI-compatible server: vLLM, Ollama, llama.cpp or a hosted API."""

import asyncio
import json
from typing import Any

import httpx
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatResult

from .generator import Candidate, Failed, Generator, Limits, result, split
from .redact import Placeholders, require_recogniser
from .settings import ResponderSettings

_MAX_REPLY_BYTES = 1_000_000
# The server writes the opening too, which a local model is given for nothing.
_OPENING_TOKENS = 30


class RemoteGenerator(Generator):
    """Asynchronous only, so that a deadline can cancel the request. It never retries."""

    client: Any
    model: str
    prefill: bool

    @classmethod
    def connect(cls, settings: ResponderSettings) -> "RemoteGenerator":
        require_recogniser()
        headers = {"Authorization": f"Bearer {settings.api_key}"} if settings.api_key else {}
        client = httpx.AsyncClient(base_url=settings.url or "", headers=headers, timeout=None)
        return cls(client=client, model=settings.model or "", prefill=settings.prefill)

    def _generate(
        self, messages: Any, stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        raise NotImplementedError("Use ainvoke.")

    async def _agenerate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        limits: Limits = kwargs["limits"]
        turns, begun = split(messages)
        # Here, at the one way out, so that no prompt file or caller can send text unredacted.
        placeholders = Placeholders()
        hidden = await asyncio.to_thread(placeholders.hide, [turn["content"] for turn in turns])
        turns = [turn | {"content": text} for turn, text in zip(turns, hidden, strict=True)]
        request = {
            "model": self.model,
            "messages": turns,
            "temperature": 0,
            "max_tokens": limits.tokens + _OPENING_TOKENS,
        }
        if begun and self.prefill:
            turns.append({"role": "assistant", "content": begun})
            request |= {"continue_final_message": True, "add_generation_prompt": False}
        elif begun:
            turns[-1]["content"] += f"\n\nBegin your reply with: {begun}"
        reply = placeholders.restore(await self._post(request))
        # Some servers repeat the start that they were given, and some do not.
        text = f"{begun} {reply.removeprefix(begun).strip()}" if self.prefill else reply
        return result(Candidate(text))

    async def _post(self, request: dict[str, Any]) -> str:
        body = bytearray()
        try:
            async with self.client.stream("POST", "chat/completions", json=request) as response:
                if not response.is_success:
                    raise Failed(f"HTTP {response.status_code}")
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > _MAX_REPLY_BYTES:
                        raise Failed("nonsense")
        except httpx.HTTPError:
            raise Failed("unreachable") from None
        try:
            return json.loads(body)["choices"][0]["message"]["content"].strip()
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Failed("nonsense") from None
