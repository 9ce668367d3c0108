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
from .generator import Failed, Limits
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
# A model that is unsure how to put a problem often still knows what thing it is with.
_CAUTIOUS_START = "the trouble with"
_TROUBLED = ("frustration", "anger", *tact.DE_ESCALATING)
_SURE = 0.5


class Acknowledgement(NamedTuple):
    text: str | None
    source: Literal["generated", "template", "none"]
    # Why nothing generated was used: "late", "busy", "HTTP 429", "refused: promise" and so on.
    fallback: str | None = None


NO_ACKNOWLEDGEMENT = Acknowledgement(None, "none")


class _Topic(NamedTuple):
    sentence: str
    probability: float
    refusal: str | None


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
        opening = opening_of(frame)

        async def topics(begun: str) -> list[_Topic]:
            values = prompt_values(message, lines, tone, begun, self._settings.voice)
            found = []
            for candidate in await self.writer.write(self._prompt, values, limits):
                topic = topic_of(candidate.text, opening)
                sentence = frame.replace(TOPIC, topic)
                refusal = self.guard.refusal(topic, text, tone)
                refusal = refusal or ("repeated" if sentence in said(lines) else None)
                found.append(_Topic(sentence, candidate.probability, refusal))
            return found

        best = _best(await topics(opening), tone)
        if tone in _TROUBLED and best.probability < _SURE:
            cautious = _best(await topics(f"{opening} {_CAUTIOUS_START}"), tone)
            if not cautious.refusal and cautious.probability >= _SURE:
                best = cautious
        if best.refusal or best.probability < self._settings.min_probability:
            raise Failed(f"refused: {best.refusal or 'unsure'}")
        return best.sentence


def _best(topics: list[_Topic], tone: str) -> _Topic:
    """The likeliest that may be said, or else the likeliest."""
    # After these, the next topic would cheer the same problem or refund in other words.
    final = (None, "tone", "promise") if tone == "joy" else (None,)
    return next((topic for topic in topics if topic.refusal in final), topics[0])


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
