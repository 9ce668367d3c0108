"""The `escalation` section of attune.yml."""

from datetime import date
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from ..section import Count, Probability, Seconds, Section

Reason = Literal[
    "safety", "aggression", "requested", "frustration", "repetition", "unclear", "uncertain"
]
Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
Shift = Annotated[
    str, msgspec.Meta(pattern=r"^([01]\d|2[0-3]):[0-5]\d-(([01]\d|2[0-3]):[0-5]\d|24:00)$")
]
SeveralTurns = Annotated[int, msgspec.Meta(ge=2, le=10)]


class Team(Section, frozen=True):
    reasons: tuple[Reason, ...] = ()
    intents: tuple[str, ...] = ()


class Hours(Section, frozen=True):
    """When staff work. With no `days`, they may be online at any time."""

    timezone: str = "UTC"
    days: dict[Day, tuple[Shift, ...]] = msgspec.field(default_factory=dict)
    holidays: tuple[date, ...] = ()

    def __post_init__(self) -> None:
        if self.days and not any(self.days.values()):
            raise ValueError("`days` has no shift. Leave it out to be open at all times")
        try:
            ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{self.timezone!r} is not a time zone like Europe/Paris") from None


class Notices(Section, frozen=True):
    """The fixed lines that tell a customer who has their conversation."""

    escalated: str = "I'm a bot, so I have asked a person from our team to help."
    place: str = "You are number {place} in the queue."
    nobody_online: str = "Nobody from our team is online right now."
    closed: str = "Our team is away until {opens}."
    stays_queued: str = "Your case stays in the queue, and meanwhile the bot can keep helping."
    ask_contact: str = "Leave an e-mail address or a phone number and we will get back to you."
    contact_saved: str = "Thank you. Our team will use those details to get back to you."
    abuse: str = "I want to help, and your case is with our team. Please keep the chat respectful."
    staff_online: str = "Our team is now online."
    joined: str = "{agent} from our team has joined the chat."
    left: str = "{agent} has left the chat."
    handed_back: str = "You are chatting with the bot again."
    solved: str = "Your case is closed. The bot can help with anything else."
    warning: str = "We want to help, but we will end this chat if the abuse continues."
    ended: str = "Our team has ended this chat."
    customer_left: str = "This chat has been closed."
    delayed: str = "The bot cannot answer right now. Your message is saved and will be answered."
    failed: str = "Something went wrong on our side. Please try again in a moment."

    def __post_init__(self) -> None:
        fields = {"place": "place", "closed": "opens", "joined": "agent", "left": "agent"}
        for name, field in fields.items():
            try:
                getattr(self, name).format(**{field: ""})
            except (LookupError, ValueError, AttributeError):
                raise ValueError(f"the notice `{name}` may only use {{{field}}}") from None


class EscalationSettings(Section, frozen=True):
    disabled: tuple[Reason, ...] = ()
    thresholds: dict[Literal["safety", "aggression", "requested", "uncertain"], Probability] = (
        msgspec.field(default_factory=dict)
    )
    request_intents: tuple[str, ...] = ("contact_human_agent",)
    fallback_intents: tuple[str, ...] = ("nlu_fallback",)
    small_talk_intents: tuple[str, ...] = ("greet", "goodbye", "thank", "affirm", "deny", "praise")
    unclear_turns: SeveralTurns = 2
    repeated_answers: SeveralTurns = 3
    upset_turns: SeveralTurns = 3
    upset: Probability = 0.6
    upset_peak: Probability = 0.85
    upset_rise: Probability = 0.15

    teams: dict[str, Team] = msgspec.field(default_factory=dict)
    hours: Hours = msgspec.field(default_factory=Hours)
    claim_seconds: tuple[Seconds, Seconds, Seconds, Seconds] = (30, 120, 300, 600)
    reply_seconds: Seconds = 120
    agent_timeout_seconds: Seconds = 120
    break_after: Count = 3
    notices: Notices = msgspec.field(default_factory=Notices)

    webhook_url: Annotated[str, msgspec.Meta(pattern=r"^https?://\S+$")] | None = None
    webhook_secret: str | None = None
    mask_cards: bool = True
    retention_days: Seconds | None = 90

    def __post_init__(self) -> None:
        if self.webhook_url and not self.webhook_secret:
            raise ValueError("`webhook_url` needs a `webhook_secret` to sign with")
