"""The `desk` section of attune.yml."""

from typing import Annotated

import msgspec

from ..section import Count, Seconds, Section

Origin = Annotated[str, msgspec.Meta(pattern=r"^(\*|https?://[\w.*:\[\]-]+)\Z")]


class DeskSettings(Section, frozen=True):
    name: str = "Customer care"
    greeting: str = "Hello! I'm a bot. Ask me a question, or ask for a person at any time."
    embed_origins: tuple[Origin, ...] = ("*",)
    customer_secret: Annotated[str, msgspec.Meta(min_length=32)] | None = None
    metrics_token: Annotated[str, msgspec.Meta(min_length=16)] | None = None
    turn_seconds: Seconds = 20

    max_message_characters: Annotated[int, msgspec.Meta(ge=1, le=100_000)] = 4000
    messages_per_minute: Count = 60
    chats_per_minute: Count = 600
    sign_ins_per_minute: Count = 10
    session_hours: Seconds = 12
    token_days: Seconds = 90
