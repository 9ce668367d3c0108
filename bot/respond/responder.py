"""One acknowledgement: choose a frame, generate its topic, guard it, or fall back."""

import logging
import re
import time
from collections.abc import Sequence
from functools import cache, partial
from typing import Literal, NamedTuple

from ..settings import load_settings
from . import tact
from .conversation import Line
from .generator import Candidate, Failed, Limits
from .gist import gist
from .guard import load_guard, topic_of
from .prompts import ACKNOWLEDGEMENT_VARIABLES, clipped, load_prompt, prompt_values
from .settings import ResponderSettings
from .wording import TOPIC, load_wording, opening_of, said
from .writer import Writer, adapter_of

logger = logging.getLogger(__name__)

_TOPIC_TOKENS = 18
_BARE_LINE_END = re.compile(r"(?<=\w)(?=\r?\n)")
_READ_CHARACTERS = 4000


class Acknowledgement(NamedTuple):
    text: str | None
    source: Literal["generated", "template", "none"]
    # Why nothing generated was used: "late", "busy", "HTTP 429", "refused: promise" and so on.
    fallback: str | None = None


NO_ACKNOWLEDGEMENT = Acknowledgement(None, "none")


class Responder:
    """Making one loads and warms up the generator, and raises AttuneError on a wrong set-up."""

    def __init__(self, settings: ResponderSettings) -> None:
        self._settings = settings
        self.wording = load_wording(settings.prompts)
        self.guard = load_guard(settings.prompts)
        self._prompt = load_prompt(_strategy(settings), settings.prompts, ACKNOWLEDGEMENT_VARIABLES)
        self.draft_prompts = {
            name: load_prompt(name, settings.prompts, ("history", "draft", "voice"))
            for name in ("draft", "summary")
        }
        self.writer = Writer(settings)
        greeting = [Line("customer", "Hello")]
        values = prompt_values("Hello", greeting, tact.UPSET, "I", settings.voice)
        self.writer.warm_up(self._prompt, values)

    async def acknowledge(self, lines: Sequence[Line]) -> Acknowledgement:
        """A sentence for the last line, the customer's. It comes in time and never raises."""
        if not lines or lines[-1].sender != "customer":
            return NO_ACKNOWLEDGEMENT
        reading = lines[-1].reading
        if reading and "safety" in reading["triggers"]:
            return Acknowledgement(self._settings.safety_text, "template", "safety")
        return await self.in_tone(tact.tone(lines, self._settings), lines, self._settings.deadline)

    async def in_tone(self, tone: str, lines: Sequence[Line], seconds: float) -> Acknowledgement:
        try:
            return Acknowledgement(await self._generate(tone, lines, seconds), "generated")
        except Failed as failure:
            logger.log(failure.level, "No generated acknowledgement (%s)", failure)
            cause = str(failure)
        # Joy about a problem is sarcasm that the classifier took at its word.
        misread = tone == "joy" and cause == "refused: tone"
        text = None if misread else self.wording.template(tone, lines)
        return Acknowledgement(text, "template" if text else "none", cause)

    async def _generate(self, tone: str, lines: Sequence[Line], seconds: float) -> str:
        limits = Limits(_TOPIC_TOKENS, time.monotonic() + seconds)
        text = clipped(_BARE_LINE_END.sub(".", lines[-1].text), _READ_CHARACTERS)
        if reason := self.guard.distrust(text):
            raise Failed(f"refused: {reason}")
        frame = self.wording.frame(tone, lines)
        message = gist(text, partial(self.guard.signs, tone=tone))
        values = prompt_values(message, lines, tone, opening_of(frame), self._settings.voice)
        refusals = []
        for candidate in await self.writer.write(self._prompt, values, limits):
            topic = topic_of(candidate.text, values["opening"])
            sentence = frame.replace(TOPIC, topic)
            reason = self.guard.refusal(topic, text, tone)
            # The next candidate would cheer the same problem, or refund, in other words.
            if tone == "joy" and reason in ("tone", "promise"):
                raise Failed(f"refused: {reason}")
            if reason or (reason := self._doubt(candidate, sentence, lines)):
                refusals.append(reason)
            else:
                return sentence
        raise Failed(f"refused: {refusals[0]}")

    def _doubt(self, candidate: Candidate, sentence: str, lines: Sequence[Line]) -> str | None:
        probability = candidate.probability
        if probability is not None and probability < self._settings.min_probability:
            return "unsure"
        return "repeated" if sentence in said(lines) else None


def _strategy(settings: ResponderSettings) -> str:
    if settings.generator == "none":
        # Nothing is generated, so no encoder should load to choose examples.
        return "concatenation"
    # An adapter needs no examples, and any other model does best with them.
    return settings.strategy or ("concatenation" if adapter_of(settings) else "few-shot")


@cache
def configured_responder() -> Responder:
    """The one responder of an action server, however many names its actions are imported by."""
    return Responder(load_settings().responder)
