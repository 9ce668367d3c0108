"""Attune's opt-in slots, on Rasa's side: the events that set them, and where they may be used."""

from collections.abc import Iterable

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException

from rasa_attune.project.slots import SLOTS, slot_values
from rasa_attune.respond.events import lines_from_events


def slot_events(tracker: DialogueStateTracker, message: UserUttered) -> list[Event]:
    """They go ahead of the message. After it, a form would take them for its answer."""
    if not SLOTS.keys() & tracker.slots.keys():
        return []
    said = (e.as_dict() for e in [*tracker.events, message] if isinstance(e, UserUttered))
    return [
        SlotSet(name, value)
        for name, value in slot_values(lines_from_events(said)).items()
        if name in tracker.slots and tracker.get_slot(name) != value
    ]


def check_use(trackers: Iterable[DialogueStateTracker], domain: Domain) -> None:
    """Rasa hides a slot from story matching only if some rule names it and no story does."""
    named = {
        (event.key, tracker.is_rule_tracker)
        for tracker in trackers
        for event in tracker.events
        if isinstance(event, SlotSet)
    }
    for slot in (slot for slot in domain.slots if slot.name in SLOTS):
        in_rules, in_stories = (slot.name, True) in named, (slot.name, False) in named
        if in_rules and not slot.influence_conversation:
            raise InvalidConfigException(
                f"A rule names the slot {slot.name}, and Rasa would ignore that condition. "
                "In the domain, give the slot `influence_conversation: true`."
            )
        if slot.influence_conversation and (in_stories or not in_rules):
            raise InvalidConfigException(
                f"The slot {slot.name} changes on any turn, so no story would match. Name it in "
                "a rule and in no story, or give it `influence_conversation: false`."
            )
