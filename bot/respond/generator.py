"""What every generator is: a LangChain chat model that can finish a reply already begun."""

import logging
import time
from collections.abc import Sequence
from typing import NamedTuple

from langchain_core.language_models.chat_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

_ROLES = {"human": "user", "ai": "assistant"}


class Failed(Exception):
    """No usable text. The message is a short cause that is safe to log."""

    @property
    def level(self) -> int:
        """Refusals and load are routine. Anything else is a fault that someone should mend."""
        routine = str(self).startswith(("refused", "busy", "off"))
        return logging.INFO if routine else logging.WARNING


class Limits(NamedTuple):
    """Passed to a generator as the keyword `limits`."""

    tokens: int
    # On time.monotonic(). A thread cannot be cancelled, so a local model stops itself.
    until: float
    one_sentence: bool = True

    def check_time(self) -> None:
        if time.monotonic() > self.until:
            raise Failed("late")


class Candidate(NamedTuple):
    text: str
    # A generator that does not know this is taken at its word.
    probability: float = 1.0


class Generator(BaseChatModel):
    """When the last message is the assistant's, the reply begins with it."""

    @property
    def _llm_type(self) -> str:
        return type(self).__name__


def split(messages: Sequence[BaseMessage]) -> tuple[list[dict[str, str]], str]:
    """The finished turns, in the usual role-and-content form, and the start of the reply."""
    turns = [{"role": _ROLES.get(m.type, m.type), "content": str(m.content)} for m in messages]
    return (turns[:-1], turns[-1]["content"]) if messages[-1].type == "ai" else (turns, "")


def result(*candidates: Candidate) -> ChatResult:
    """The best is the reply. The rest travel with it, in case the guard refuses that."""
    message = AIMessage(content=candidates[0].text, additional_kwargs={"candidates": candidates})
    return ChatResult(generations=[ChatGeneration(message=message)])
