"""Looks an order up in the demo order book."""

import json
from pathlib import Path
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

ORDERS = json.loads(Path(__file__).with_name("orders.json").read_bytes())


class ActionTrackOrder(Action):
    def name(self) -> str:
        return "action_track_order"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        number = str(tracker.get_slot("order_number"))
        if order := ORDERS.get(number):
            text = f"Order {number} ({order['items']}) {order['status']}."
        else:
            text = f"I can't find order {number}. Check the number in your confirmation e-mail."
        dispatcher.utter_message(text=text)
        return [SlotSet("order_number", None)]
