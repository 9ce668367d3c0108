"""Prompt files as LangChain templates, and the values that fill them."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from langchain_core.prompts import ChatPromptTemplate, FewShotChatMessagePromptTemplate

from ..errors import AttuneError
from ..section import Section
from . import files, tact
from .conversation import Line
from .examples import NearestExamples

ACKNOWLEDGEMENT_VARIABLES = ("message", "emotion", "trend", "history", "voice", "opening")
_MAX_CHARACTERS = 500
_EARLIER_LINES = 4
_ROLES = ("system", "human", "ai")
# Chat templates mark turns with <|im_start|>, </s> or [INST]. A customer must not be able to.
_MARKUP = re.compile(r"[<>|]|\[/?INST\]|[\x00-\x1f\x7f\ud800-\udfff]")

Turn = dict[str, str | list[dict[str, str]]]


class _PromptFile(Section, frozen=True):
    messages: list[Turn]
    think: list[Turn] = []


class Prompt(NamedTuple):
    messages: ChatPromptTemplate
    think: ChatPromptTemplate | None


def load_prompt(name: str, folder: str | None, variables: Collection[str]) -> Prompt:
    """The file `name`.yml, checked now so that a slip in it never surfaces during a turn."""
    path = files.find(f"{name}.yml", folder)
    file = files.read(path, _PromptFile)
    try:
        think = _template(file.think, variables, folder) if file.think else None
        known = [*variables, "reasoning"] if think else variables
        return Prompt(_template(file.messages, known, folder), think)
    except ValueError as error:
        raise AttuneError(f"{path}: {' '.join(str(error).split())}") from None


def prompt_values(
    message: str, lines: Sequence[Line], tone: str, opening: str, voice: str
) -> dict[str, str]:
    """`message` stands for the last of `lines`."""
    return {
        "message": message,
        "emotion": "frustration" if tone in tact.DE_ESCALATING else tone,
        "trend": tact.trend(lines),
        "history": transcript(lines[-1 - _EARLIER_LINES : -1]),
        "voice": voice,
        "opening": opening,
    }


def plain(text: str) -> str:
    """Someone's words as one line of bounded length, with nothing that could pass for markup."""
    return clipped(_MARKUP.sub(" ", text.replace("’", "'")), _MAX_CHARACTERS)


def clipped(text: str, characters: int) -> str:
    """One line. A longer text loses its middle, since people often come to the point last."""
    line = " ".join(text.split())
    if len(line) <= characters:
        return line
    half = (characters - 3) // 2
    return f"{line[:half].rsplit(' ', 1)[0]} … {line[-half:].split(' ', 1)[-1]}"


def transcript(lines: Sequence[Line]) -> str:
    return "\n".join(f"{line.sender}: {plain(line.text)}" for line in lines) or "(none)"


def _template(
    turns: Sequence[Any], variables: Collection[str], folder: str | None
) -> ChatPromptTemplate:
    if not turns:
        raise ValueError("a prompt needs at least one message.")
    messages: list[Any] = []
    for role, content in (item for turn in turns for item in turn.items()):
        if role == "examples" and isinstance(content, list) and "opening" in variables:
            example = _template(content, [*ACKNOWLEDGEMENT_VARIABLES, "topic"], folder)
            selector = NearestExamples(files.find("examples.jsonl", folder))
            messages.append(
                FewShotChatMessagePromptTemplate(
                    example_selector=selector,
                    example_prompt=example,
                    input_variables=list(ACKNOWLEDGEMENT_VARIABLES),
                )
            )
        elif role in _ROLES and isinstance(content, str):
            messages.append((role, content))
        else:
            raise ValueError(f"`{role}` is not a message. Use {', '.join(_ROLES)}, with text.")
    template = ChatPromptTemplate.from_messages(messages)
    if unknown := sorted(set(template.input_variables) - set(variables)):
        raise ValueError(f"unknown variable {{{unknown[0]}}}. Use {', '.join(variables)}.")
    return template
