"""The action that CarePolicy runs in place of the bot's answer when a turn escalates."""

from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher


class ActionEscalate(Action):
    """Tells the customer. The tracker store opens the case, and says what this did not."""

    def name(self) -> str:
        return "action_escalate"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        for text in tracker.latest_message.get("escalation", {}).get("notices", []):
            dispatcher.utter_message(text=text, notice=True)
        return []
