"""The configured generator, behind a deadline and a cap on work in flight."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from langchain_core.messages import BaseMessage
from langchain_core.prompts import ChatPromptTemplate

from ..hub import require_models
from .decoder import Decoder
from .generator import Candidate, Failed, Generator, Limits
from .local import BASE_MODEL, SHIPPED_ADAPTER, LocalGenerator, build
from .prompts import Prompt, plain
from .remote import RemoteGenerator
from .settings import ResponderSettings

_REASONING_TOKENS = 40
_REMOTE_CONCURRENCY = 16


class Writer:
    def __init__(self, settings: ResponderSettings) -> None:
        self._generator = _load(settings)
        remote = settings.generator == "openai"
        self._free = settings.concurrency or (_REMOTE_CONCURRENCY if remote else 1)

    def warm_up(self, prompt: Prompt, values: Mapping[str, str]) -> None:
        """Pay for the first run and the prompt's fixed start before a customer has to."""
        messages = prompt.messages.format_messages(**values, reasoning="")
        if self._generator and not isinstance(self._generator, RemoteGenerator):
            self._generator.invoke(messages, limits=Limits(2, time.monotonic() + 600))

    async def write(
        self, prompt: Prompt, values: Mapping[str, str], limits: Limits
    ) -> Sequence[Candidate]:
        """The best first. Raises Failed, at once when busy: nobody waits behind other work."""
        if self._generator is None:
            raise Failed("off")
        if not self._free:
            raise Failed("busy")
        self._free -= 1
        try:
            writing = _write(self._generator, prompt, values, limits)
            return await asyncio.wait_for(writing, limits.until - time.monotonic())
        except asyncio.TimeoutError:
            raise Failed("late") from None
        except Failed:
            raise
        # The customer's answer is waiting on this. The error's text could quote their message.
        except Exception as error:
            raise Failed(type(error).__name__) from None
        finally:
            self._free += 1


def adapter_of(settings: ResponderSettings) -> Path | None:
    if settings.adapter:
        return Path(settings.adapter).expanduser()
    return SHIPPED_ADAPTER if settings.generator == "local" and settings.model is None else None


def _load(settings: ResponderSettings) -> Generator | None:
    if settings.generator == "none":
        return None
    if settings.generator == "openai":
        return RemoteGenerator.connect(settings)
    require_models()
    model = settings.model or BASE_MODEL
    if settings.generator == "local":
        return LocalGenerator(decoder=Decoder(build(model, adapter_of(settings)), settings.threads))
    from .pytorch import TransformersGenerator

    return TransformersGenerator.load(model, settings.threads)


async def _write(
    generator: Generator, prompt: Prompt, values: Mapping[str, str], limits: Limits
) -> Sequence[Candidate]:
    async def ask(template: ChatPromptTemplate, limits: Limits, **more: str) -> BaseMessage:
        # In a thread, because choosing few-shot examples runs an encoder.
        messages = await asyncio.to_thread(template.format_messages, **values, **more)
        return await generator.ainvoke(messages, limits=limits)

    reasoning = ""
    if prompt.think:
        thought = await ask(prompt.think, limits._replace(tokens=_REASONING_TOKENS))
        reasoning = plain(str(thought.content))
    reply = await ask(prompt.messages, limits, reasoning=reasoning)
    return reply.additional_kwargs["candidates"]
