"""Drafts for the agent who takes a conversation over: a reply to edit, and a summary."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from itertools import groupby, takewhile
from textwrap import shorten

from . import tact
from .conversation import Line
from .facts import addition, rewrite_refusal
from .generator import Failed, Limits
from .prompts import transcript
from .responder import Responder
from .settings import ResponderSettings

logger = logging.getLogger(__name__)

_RECENT_LINES = 30
_DRAFT_TOKENS = 300
_QUOTE_CHARACTERS = 300
# Anything shorter is a greeting or a form's prompt, not an answer worth repeating.
_ANSWER_WORDS = 12


class Drafter:
    """Making one is instant. The generator loads, off the event loop, for the first draft."""

    def __init__(self, settings: ResponderSettings) -> None:
        self._settings = settings
        self._loaded: Responder | None = None
        self._loading = asyncio.Lock()

    async def reply(self, lines: Sequence[Line]) -> str:
        """An acknowledgement, the approved answer if no agent has spoken yet, and a question."""
        lines = lines[-_RECENT_LINES:]
        if any(
            line.reading and "safety" in line.reading["triggers"] for line in _unanswered(lines)
        ):
            return self._settings.safety_text
        responder = await self._responder()
        wording = responder.wording.draft
        parts, answer = [await self._acknowledgement(responder, lines) or wording.calm], ""
        if not any(line.sender == "agent" for line in lines):
            answer = _answer(lines)
            parts += [wording.taking_over, *([wording.recap, answer] if answer else [])]
        draft = " ".join([*parts, wording.closing])
        return await self._rewritten(
            "draft",
            lines,
            draft,
            lambda text: rewrite_refusal(text, draft, answer, responder.guard),
        )

    async def summary(self, lines: Sequence[Line]) -> str:
        """Quotations, unless a capable model is configured: a small one would invent."""
        extract = _extract(lines)
        if not self._settings.rewrite_drafts:
            return extract
        guard = (await self._responder()).guard
        lines = lines[-_RECENT_LINES:]
        return await self._rewritten(
            "summary", lines, extract, lambda text: addition(text, transcript(_civil(lines)), guard)
        )

    async def _responder(self) -> Responder:
        async with self._loading:
            self._loaded = self._loaded or await asyncio.to_thread(Responder, self._settings)
        return self._loaded

    async def _acknowledgement(self, responder: Responder, lines: Sequence[Line]) -> str | None:
        """The problem is in the customer's fullest message, and the feeling in their latest."""
        felt = [i for i, line in enumerate(lines) if tact.feeling(line, self._settings)]
        if not felt:
            return None
        tone = tact.tone(lines[: felt[-1] + 1], self._settings)
        about = lines[felt[-1]] if tone == "joy" else _main(lines) or lines[felt[-1]]
        seconds = self._settings.draft_deadline
        return (await responder.in_tone(tone, [*lines, about], seconds)).text

    async def _rewritten(
        self, name: str, lines: Sequence[Line], draft: str, refusal: Callable[[str], str | None]
    ) -> str:
        if not self._settings.rewrite_drafts or not lines:
            return draft
        responder = await self._responder()
        values = {
            "history": transcript(_civil(lines)),
            "draft": draft,
            "voice": self._settings.voice,
        }
        limits = Limits(_DRAFT_TOKENS, time.monotonic() + self._settings.draft_deadline, False)
        try:
            written, *_ = await responder.writer.write(
                responder.draft_prompts[name], values, limits
            )
            if reason := refusal(written.text.strip()):
                raise Failed(f"refused: {reason}")
        except Failed as failure:
            logger.log(failure.level, "Keeping the plain %s (%s)", name, failure)
            return draft
        return written.text.strip()


def _is_abusive(line: Line) -> bool:
    return bool(line.reading and line.reading["aggressive"])


def _civil(lines: Sequence[Line]) -> list[Line]:
    """The console masks abuse until it is clicked, so no draft may quote it."""
    return [
        line._replace(text="(abusive message)") if _is_abusive(line) else line for line in lines
    ]


def _unanswered(lines: Sequence[Line]) -> list[Line]:
    return list(takewhile(lambda line: line.sender != "agent", reversed(lines)))


def _main(lines: Sequence[Line]) -> Line | None:
    """The customer's fullest civil message. Of two equally full, the later."""
    civil = [line for line in lines if line.sender == "customer" and not _is_abusive(line)]
    return max(reversed(civil), key=lambda line: min(len(line.text.split()), 25), default=None)


def _answer(lines: Sequence[Line]) -> str:
    """What the bot answered to the main message, unless that was to hand it over."""
    main = _main(lines)
    if main is None or (main.reading and main.reading["escalate"]):
        return ""
    after = lines[max(i for i, line in enumerate(lines) if line is main) + 1 :]
    turn = takewhile(lambda line: line.sender != "customer", after)
    answer = " ".join(
        line.text for line in turn if line.sender == "bot" and not line.acknowledgement
    )
    return answer if len(answer.split()) >= _ANSWER_WORDS and "?" not in answer else ""


def _extract(lines: Sequence[Line]) -> str:
    def quote(text: str) -> str:
        return f"“{shorten(text[: 2 * _QUOTE_CHARACTERS], _QUOTE_CHARACTERS, placeholder='…')}”"

    customer = [line for line in lines if line.sender == "customer"]
    if not customer:
        return "The customer has not written yet."
    main, parts = _main(lines), []
    if main:
        parts.append(f"The customer wrote: {quote(main.text)}")
    if answer := _answer(lines):
        parts.append(f"The bot answered: {quote(answer)}")
    if customer[-1] is not main and not _is_abusive(customer[-1]):
        parts.append(f"Latest: {quote(customer[-1].text)}")
    moods = [name for name, _ in groupby(c.reading["emotion"] for c in customer if c.reading)]
    if moods:
        parts.append(f"Mood: {', then '.join(moods[-4:])}.")
    if abusive := sum(map(_is_abusive, customer)):
        parts.append(f"Abusive messages: {abusive} of {len(customer)}.")
    return "\n".join(parts)
