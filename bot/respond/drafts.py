"""Drafts for agents."""

from collections.abc import Sequence

from .conversation import Line
from .settings import ResponderSettings


class Drafter:
    def __init__(self, settings: ResponderSettings) -> None:
        self._settings = settings

    async def reply(self, lines: Sequence[Line]) -> str:
        return "I'm sorry for the trouble. I'm reading your conversation now."

    async def summary(self, lines: Sequence[Line]) -> str:
        return next((line.text for line in lines if line.sender == "customer"), "")
