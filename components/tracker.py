"""The tracker that CareTrackerStore hands to Rasa for the length of one turn."""

import hashlib
import json
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

from rasa.shared.core import constants
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    ActionReverted,
    ActiveLoop,
    BotUttered,
    ConversationPaused,
    Event,
    SessionStarted,
    SlotSet,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_attune.escalation.cards import MASK, mask_cards
from rasa_attune.escalation.decision import BOT_ANSWERS, Decision, Heard, review
from rasa_attune.escalation.turns import Exchange, Outset, Reply
from rasa_attune.project.slots import SLOTS
from rasa_attune.settings import Settings

from .slots import slot_events

ACKNOWLEDGE, ESCALATE = "action_acknowledge", "action_escalate"
_LISTEN = constants.ACTION_LISTEN_NAME
_FALLBACKS = (constants.ACTION_DEFAULT_FALLBACK_NAME, constants.ACTION_TWO_STAGE_FALLBACK_NAME)


class CareTracker(DialogueStateTracker):
    """Knows who has the conversation, and has the last word on what each action says.

    Rasa logs an action's events and then sends the messages in that same list. Editing the list
    is how a customer is told things with no action server, and how an acknowledgement waits for
    an answer to go with.
    """

    events: deque[Event]

    def __init__(
        self,
        sender_id: str,
        history: list[Event],
        domain: Domain,
        settings: Settings,
        outset: Outset | None,
        actions_answer: bool,
    ) -> None:
        """`outset` is None when the turn must not run: it gets an apology, and is not saved."""
        super().__init__(sender_id, domain.slots)
        for event in history:
            super().update(event)
        self.domain, self.settings, self.outset = domain, settings, outset
        self.actions_answer = actions_answer
        self.opening = list(self._state_as_events()) if history else []
        self.loaded_at = 0.0
        self.fresh: list[Event] = []
        self._earlier_ids = {e.message_id for e in history if isinstance(e, UserUttered)} - {None}
        self.message: UserUttered | None = None
        self.heard: Heard | None = None
        self.decision: Decision | None = None
        self._just_ran: ActionExecuted | None = None
        self._held: list[Event] = []
        self._slot_events: list[Event] = []
        self._relayed: list[int] = []
        self._resumed = self._fell_back = self._asked_for_person = self._action_lost = False

    def update(self, event: Event, domain: Domain | None = None) -> None:
        if isinstance(event, UserUttered):
            if self.settings.escalation.mask_cards:
                mask_message(event)
            if self.message is None:
                if self.outset and not self.outset.admits(event.message_id):
                    self.outset = None
                self._make_way_for(event)
                self.message = event
        super().update(event, domain)
        self.fresh.append(event)
        self._just_ran = event if isinstance(event, ActionExecuted) else None

    def update_with_events(
        self, new_events: list[Event], domain: Domain | None, override_timestamp: bool = True
    ) -> None:
        if self._just_ran:
            new_events[:] = self._edited(self._just_ran, new_events)
        super().update_with_events(new_events, domain, override_timestamp)
        self._just_ran = None

    def hear(self, message: UserUttered) -> Heard:
        """The message of this turn. Call it once its slots have been extracted."""
        if self.heard is None:
            start = next(i for i, event in enumerate(self.fresh) if event is message)
            filled = any(isinstance(e, SlotSet) and e.value is not None for e in self.fresh[start:])
            self.heard = Heard(
                message.text or "",
                message.intent_name,
                message.parse_data.get("emotion"),
                fills_form=filled and self.active_loop_name in self.domain.form_names,
                listen_only=bool(self.outset and self.outset.listen_only),
            )
        return self.heard

    def exchange(self, stored_here: bool) -> Exchange:
        """What this turn adds to the transcript."""
        message = self.message
        # A customer can send any metadata, but not a message without an id.
        if message and message.message_id is None and message.metadata.get(constants.IS_EXTERNAL):
            message = None
        # No policy ran, as when `rasa interactive` logs a message or sends it again, corrected.
        if self.decision is None:
            self._drop_slot_events()
            if message and message.message_id in self._earlier_ids:
                message = None
        tracker = {
            "opening": [event.as_dict() for event in self.opening],
            "events": [event.as_dict() for event in self.fresh],
        }
        return Exchange(
            self.sender_id,
            message.input_channel if message else None,
            message.message_id if message else None,
            self.hear(message) if message else None,
            self.decision,
            self._replies(),
            self._relayed,
            self._own_slots(),
            self.active_loop_name if self.active_loop_name in self.domain.form_names else None,
            self._resumed,
            tracker if stored_here else None,
        )

    def _own_slots(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.current_slot_values().items()
            if value is not None and name not in (constants.SESSION_START_METADATA_SLOT, *SLOTS)
        }

    def _drop_slot_events(self) -> None:
        """Exported in a story, they would tie it to the mood in which it was typed."""
        if ours := set(map(id, self._slot_events)):
            self.fresh = [event for event in self.fresh if id(event) not in ours]
            self.events = deque(event for event in self.events if id(event) not in ours)

    def _edited(self, action: ActionExecuted, events: list[Event]) -> list[Event]:
        name, decision = action.action_name, self.decision
        if self.outset is None:
            sorry = [_notice(self.settings.escalation.notices.failed)]
            return events + sorry if name == _LISTEN else events
        if decision is None:
            # A session that expired during a handoff starts again without its greeting.
            silent = self.outset.standing.state not in BOT_ANSWERS
            return [e for e in events if not (silent and isinstance(e, BotUttered))]

        if name == ACKNOWLEDGE and action.policy == "CarePolicy":
            # A copy, because the caller overwrites that list.
            self._held = list(events)
            return [ActionReverted()]
        # The two-stage fallback also runs to put back a message that the customer has clarified.
        fallback = name in _FALLBACKS and not any(isinstance(e, UserUttered) for e in events)
        # RulePolicy is less than sure only when it predicts its fallback.
        if fallback or (action.policy == "RulePolicy" and action.confidence != 1):
            self._fell_back, self._held = True, []
        if name == ESCALATE and decision.bot_answers:
            self._asked_for_person, self._held = True, []
        elif name in self.domain.user_actions and not (events or self.actions_answer):
            self._action_lost = True
        if any(isinstance(event, BotUttered) for event in events):
            events, self._held = [*self._held, *events], []
        if name == _LISTEN:
            events = [*events, *self._unsaid_notices(self.outset, decision)]
        # What staff wrote on a channel that cannot push goes out ahead of this turn's replies.
        waiting = self.outset.undelivered[len(self._relayed) :]
        self._relayed += [message.seq for message in waiting]
        return [BotUttered(m.text, m.extras, {"relayed": m.sender}) for m in waiting] + events

    def _unsaid_notices(self, outset: Outset, decision: Decision) -> list[Event]:
        replies = self._replies()
        if decision.bot_answers:
            answer = [(r.text, r.extras) for r in replies if not r.acknowledgement]
            # "Added." for three different dishes is progress, and no repetition.
            entities = self.message.entities if self.message and not self.active_loop_name else []
            outcome = [answer, self._own_slots(), [entity.get("value") for entity in entities]]
            digest = hashlib.blake2s(json.dumps(outcome).encode(), digest_size=8).hexdigest()
            unclear = decision.turn.unclear or self._fell_back
            turn = decision.turn._replace(answer=digest if answer else None, unclear=unclear)
            self.decision = decision = review(
                outset.standing, decision, turn, self._asked_for_person, self.settings
            )
        said = {reply.text for reply in replies}
        notices = decision.notices
        if self._action_lost and not (said or notices):
            notices = [self.settings.escalation.notices.failed]
        return [_notice(text) for text in notices if text not in said]

    def _replies(self) -> list[Reply]:
        return [
            Reply(
                "system" if event.metadata.get("notice") else "bot",
                event.text or "",
                _extras(event.data),
                event.metadata.get("acknowledgement"),
            )
            for event in self.fresh
            if isinstance(event, BotUttered) and "relayed" not in event.metadata
        ]

    def _make_way_for(self, message: UserUttered) -> None:
        count = len(self.fresh)
        self._return_to_form()
        self._slot_events = slot_events(self, message)
        for event in self._slot_events:
            self.update(event)
        if len(self.fresh) > count:
            # Rasa's SQL store orders events by time.
            message.timestamp = time.time()

    def _return_to_form(self) -> None:
        """After a hand-back, restore a form that an expired session lost, or drop a solved one."""
        chat = self.outset and self.outset.chat
        if not (chat and chat.handed_back):
            return
        self._resumed = True
        form = chat.form if chat.form in self.domain.form_names else None
        if form == self.active_loop_name:
            return
        slots = chat.slots if form else {constants.REQUESTED_SLOT: None}
        for event in (
            ActionExecuted(form or constants.ACTION_DEACTIVATE_LOOP_NAME),
            ActiveLoop(form),
            *(SlotSet(name, value) for name, value in slots.items() if name in self.slots),
            ActionExecuted(_LISTEN),
        ):
            self.update(event)

    def _state_as_events(self) -> Iterator[Event]:
        yield SessionStarted()
        for slot in self.slots.values():
            if slot.value != slot.initial_value:
                yield SlotSet(slot.name, slot.value)
        if self.active_loop_name:
            yield ActionExecuted(self.active_loop_name)
            yield ActiveLoop(self.active_loop_name)
        if self.is_paused():
            yield ConversationPaused()
        yield ActionExecuted(_LISTEN)


def mask_message(message: UserUttered) -> None:
    """Mask card numbers before any slot, action or store sees them."""
    text = mask_cards(message.text or "")
    if message.text and text != message.text:
        message.text = message.parse_data["text"] = text
        kept = [e for e in message.entities if MASK not in text[e.get("start") : e.get("end")]]
        message.entities, message.parse_data["entities"] = kept, list(kept)


def _notice(text: str) -> BotUttered:
    return BotUttered(text, metadata={"notice": True})


def _extras(data: dict[str, Any]) -> dict[str, Any] | None:
    extras = {
        "buttons": data.get("buttons") or data.get("quick_replies"),
        "image": data.get("image"),
        "custom": data.get("custom"),
    }
    return {name: value for name, value in extras.items() if value} or None
