from rasa_sdk import Action, FormValidationAction
from rasa_sdk.events import AllSlotsReset, ConversationPaused, UserUtteranceReverted


class ValidateBooking(FormValidationAction):
    def name(self):
        return "validate_booking_form"

    def validate_guests(self, value, dispatcher, tracker, domain):
        if int(value) <= 8:
            return {"guests": int(value)}
        dispatcher.utter_message("Our largest table seats eight.")
        return {"guests": None}


class Book(Action):
    def name(self):
        return "action_book"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message("Booked: {guests} for {name}.".format(**tracker.slots))
        return [AllSlotsReset()]


class AddDish(Action):
    def name(self):
        return "action_add_dish"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message("Added.")
        return []


class Pause(Action):
    def name(self):
        return "action_pause"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message("One moment.")
        return [ConversationPaused()]


class Recap(Action):
    """Says all that an action can see of the conversation."""

    def name(self):
        return "action_recap"

    def run(self, dispatcher, tracker, domain):
        keys = ("event", "name", "text", "value", "policy")
        events = [[event.get(key) for key in keys] for event in tracker.events]
        dispatcher.utter_message(json_message={"events": events, "slots": tracker.slots})
        return []


class AskAffirmation(Action):
    def name(self):
        return "action_default_ask_affirmation"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message(
            "Is it about a table?", buttons=[{"title": "Yes", "payload": "/book"}]
        )
        return []


class Fallback(Action):
    def name(self):
        return "action_default_fallback"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message("Please ring us.")
        return [UserUtteranceReverted()]
