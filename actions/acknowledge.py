"""The action that CarePolicy runs ahead of the bot's own answer on an emotional turn."""

from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from rasa_attune.errors import AttuneError
from rasa_attune.respond.events import lines_from_events
from rasa_attune.respond.responder import configured_responder


class ActionAcknowledge(Action):
    def __init__(self) -> None:
        """The server makes this before it listens, so no customer waits for a model to load."""
        try:
            configured_responder()
        except AttuneError as error:
            raise SystemExit(f"attune: {error}") from None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A current server pickles its actions for workers. Each loads its own model instead."""
        configured_responder.cache_clear()
        return type(self), ()

    def name(self) -> str:
        return "action_acknowledge"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        said = await configured_responder().acknowledge(lines_from_events(tracker.events))
        if said.text:
            dispatcher.utter_message(
                text=said.text, acknowledgement=said.source, fallback=said.fallback
            )
        return []
