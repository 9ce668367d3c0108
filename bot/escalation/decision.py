"""What happens on one turn: who answers, whether to escalate, and what the customer is told."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..emotion.reading import Reading
from ..settings import Settings
from . import rules
from .rules import Trigger, Turn
from .settings import Notices

BOT, QUEUED, WAITING, ACTIVE, ENDED = "bot", "queued", "waiting", "active", "ended"
BOT_ANSWERS = (BOT, QUEUED)

# A bare run of digits is more often an order number, so a phone needs a prefix or groups.
_CONTACT = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    r"|(?<![\w•])(?:[+0]\d(?:[ ().-]{0,2}\d){8,13}|\(?\d{3}[ ).-]{1,2}\d{3}[ .-]\d{4})(?!\d)"
)
_WORDS_AROUND_CONTACT = 8


@dataclass(frozen=True)
class Availability:
    """Whether a person could answer now, and how long the queue is."""

    staffed: bool = False
    closed_until: str | None = None
    unclaimed: Mapping[int, int] = field(default_factory=dict)

    @property
    def status(self) -> str:
        return WAITING if self.staffed else QUEUED

    def place(self, priority: int) -> int:
        return 1 + sum(count for other, count in self.unclaimed.items() if other <= priority)


@dataclass(frozen=True)
class Standing:
    """Where a conversation stands as a turn begins."""

    state: str = BOT
    trail: Sequence[Turn] = ()
    has_contact: bool = False
    availability: Availability = Availability()


@dataclass(frozen=True)
class Heard:
    """A customer's message, as Rasa understood it."""

    text: str
    intent: str | None = None
    reading: Reading | None = None
    # An answer to a form is understood, whatever its intent.
    fills_form: bool = False
    # It was written to a person, the chat has ended since, or the bot has already failed on it.
    listen_only: bool = False


@dataclass(frozen=True)
class Decision:
    turn: Turn
    bot_answers: bool = False
    may_acknowledge: bool = False
    triggers: Sequence[Trigger] = ()
    # The status of the escalation that this turn opens.
    opens: str | None = None
    contact: str | None = None
    notices: Sequence[str] = ()
    # The evidence of a heated tone.
    heat: str | None = None


def decide(standing: Standing, heard: Heard, settings: Settings) -> Decision:
    """Decide before the bot answers."""
    config, state = settings.escalation, standing.state
    listening = state not in BOT_ANSWERS or heard.listen_only
    unclear = heard.intent in config.fallback_intents and not (heard.fills_form or listening)
    turn = Turn(heard.intent, heard.reading["upset"] if heard.reading else None, unclear)
    triggers = rules.triggers([*standing.trail, turn], heard.reading, config)
    if state == ENDED:
        # A risk to someone's safety still counts if it was sent before the end and is read after.
        triggers = [t for t in triggers if t.reason == "safety" and heard.listen_only]
    elif heard.listen_only and state == BOT:
        triggers = [trigger for trigger in triggers if trigger.reason in rules.GRAVE]
    reasons = [trigger.reason for trigger in triggers]
    notices = [settings.responder.safety_text] if "safety" in reasons and state != ACTIVE else []
    heat = rules.heat(heard.reading)
    if state == BOT and triggers:
        opening = Decision(turn, triggers=triggers, notices=notices, heat=heat)
        return _opening(opening, standing, settings)

    contact = None
    if state in (QUEUED, WAITING) and not standing.has_contact and not heard.fills_form:
        contact = _contact_in(heard.text)
    if state == QUEUED and not notices:
        if "aggression" in reasons:
            notices.append(config.notices.abuse)
        elif "requested" in reasons and not contact:
            notices.append(absence(standing.availability, standing.has_contact, config.notices))
    answers = not listening and not notices
    if contact:
        notices.append(config.notices.contact_saved)
        if len(heard.text.replace(contact, "").split()) <= _WORDS_AROUND_CONTACT:
            answers, turn = False, turn._replace(unclear=False)
    acknowledge = answers and not unclear and not rules.may_repeat(standing.trail, config)
    return Decision(turn, answers, acknowledge, triggers, None, contact, notices, heat)


def review(
    standing: Standing, decision: Decision, turn: Turn, asked: bool, settings: Settings
) -> Decision:
    """Decide again once the bot has answered, when it is known to have failed or repeated itself.

    `asked` is whether one of the bot's own rules or stories ran `action_escalate`.
    """
    found = rules.triggers([*standing.trail, turn], None, settings.escalation)
    if asked:
        found.insert(0, Trigger("requested", "The bot's own flow asked for a person."))
    known = {trigger.reason for trigger in decision.triggers}
    triggers = [*decision.triggers, *(t for t in found if t.reason not in known)]
    decision = replace(decision, turn=turn, triggers=triggers)
    if standing.state == BOT and triggers:
        return _opening(decision, standing, settings)
    if asked:
        notice = absence(standing.availability, standing.has_contact, settings.escalation.notices)
        return replace(decision, notices=[*decision.notices, notice])
    return decision


def absence(availability: Availability, has_contact: bool, notices: Notices) -> str:
    """Why no person is coming yet, and what the customer can do meanwhile."""
    opens = availability.closed_until
    why = notices.closed.format(opens=opens) if opens else notices.nobody_online
    return " ".join([why, notices.stays_queued, *([] if has_contact else [notices.ask_contact])])


def _opening(decision: Decision, standing: Standing, settings: Settings) -> Decision:
    notices, availability = settings.escalation.notices, standing.availability
    if availability.staffed:
        priority = rules.opening_priority(decision.triggers[0].reason, decision.heat)
        outlook = notices.place.format(place=availability.place(priority))
    else:
        outlook = absence(availability, False, notices)
    told = [*decision.notices, f"{notices.escalated} {outlook}"]
    return replace(decision, opens=availability.status, notices=told)


def _contact_in(text: str) -> str | None:
    return match[0] if (match := _CONTACT.search(text)) else None
