"""One acknowledgement: choose a frame, generate its topic, guard it, or fall back."""

import logging
import time
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from ..settings import load_settings
from . import tact
from .conversation import Line
from .generator import Failed, Limits
from .guard import load_guard, topic_of
from .prompts import ACKNOWLEDGEMENT_VARIABLES, load_prompt, plain, transcript
from .settings import ResponderSettings
from .wording import TOPIC, load_wording, opening_of, said
from .writer import Writer, adapter_of

logger = logging.getLogger(__name__)

_TOPIC_TOKENS = 18
_EARLIER_LINES = 4


class Acknowledgement(NamedTuple):
    text: str | None
    source: Literal["generated", "template", "none"]
    # Why a template was used: "late", "busy", "HTTP 429", "refused: promise" and so on.
    fallback: str | None = None


NO_ACKNOWLEDGEMENT = Acknowledgement(None, "none")


class Responder:
    """Making one loads and warms up the generator, and raises AttuneError on a wrong set-up."""

    def __init__(self, settings: ResponderSettings) -> None:
        self._settings = settings
        self.wording = load_wording(settings.prompts)
        self.guard = load_guard(settings.prompts)
        # An adapter needs no examples, and any other model does best with them.
        strategy = settings.strategy or ("concatenation" if adapter_of(settings) else "few-shot")
        self._prompt = load_prompt(strategy, settings.prompts, ACKNOWLEDGEMENT_VARIABLES)
        self.draft_prompts = {
            name: load_prompt(name, settings.prompts, ("history", "draft", "voice"))
            for name in ("draft", "summary")
        }
        self.writer = Writer(settings)
        greeting = [Line("customer", "Hello")]
        self.writer.warm_up(self._prompt, prompt_values(greeting, tact.UPSET, "I", settings.voice))

    async def acknowledge(self, lines: Sequence[Line]) -> Acknowledgement:
        """A sentence for the last line, the customer's. It comes in time and never raises."""
        reading = lines[-1].reading
        if reading and "safety" in reading["triggers"]:
            return Acknowledgement(self._settings.safety_text, "template", "safety")
        return await self.in_tone(tact.tone(lines, self._settings), lines, self._settings.deadline)

    async def in_tone(self, tone: str, lines: Sequence[Line], seconds: float) -> Acknowledgement:
        try:
            return Acknowledgement(await self._generate(tone, lines, seconds), "generated")
        except Failed as failure:
            logger.log(failure.level, "Acknowledging from a template (%s)", failure)
            text = self.wording.template(tone, lines)
            return Acknowledgement(text, "template", str(failure)) if text else NO_ACKNOWLEDGEMENT

    async def _generate(self, tone: str, lines: Sequence[Line], seconds: float) -> str:
        limits = Limits(_TOPIC_TOKENS, time.monotonic() + seconds)
        frame = self.wording.frame(tone, lines)
        values = prompt_values(lines, tone, opening_of(frame), self._settings.voice)
        if self.guard.dictates(values["message"]):
            raise Failed("refused: instruction")
        written = await self.writer.write(self._prompt, values, limits)
        topic = topic_of(written.text, values["opening"])
        if reason := self.guard.refusal(topic, values["message"], tone):
            raise Failed(f"refused: {reason}")
        if written.confidence is not None and written.confidence < self._settings.min_probability:
            raise Failed("refused: unsure")
        sentence = frame.replace(TOPIC, topic)
        if sentence in said(lines):
            raise Failed("refused: repeated")
        return sentence


def prompt_values(lines: Sequence[Line], tone: str, opening: str, voice: str) -> dict[str, str]:
    return {
        "message": plain(lines[-1].text),
        "emotion": "frustration" if tone in tact.DE_ESCALATING else tone,
        "trend": tact.trend(lines),
        "history": transcript(lines[-1 - _EARLIER_LINES : -1]),
        "voice": voice,
        "opening": opening,
    }


@cache
def configured_responder() -> Responder:
    """The one responder of an action server, however many names its actions are imported by."""
    return Responder(load_settings().responder)
