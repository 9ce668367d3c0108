"""The action that CarePolicy runs ahead of the bot's own answer on an emotional turn."""

from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher


class ActionAcknowledge(Action):
    def name(self) -> str:
        return "action_acknowledge"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        dispatcher.utter_message(text="I'm sorry for the trouble.", acknowledgement="template")
        return []
