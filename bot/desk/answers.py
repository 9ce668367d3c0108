"""The answers to the calls that programs rely on, described for the OpenAPI document.

The console's own fields are left out, so that they can change.
"""

from typing import Any, Literal

from pydantic import BaseModel, Field


class Chat(BaseModel):
    id: str
    token: str = Field(..., description="The bearer token for this chat's calls.")


class Voice(BaseModel):
    seconds: float
    playable: bool = Field(..., description="False if the audio was dropped for a card number.")


class Message(BaseModel):
    seq: int = Field(..., description="Its place in the chat. Numbers rise, with gaps.")
    id: str
    sender: Literal["customer", "bot", "agent", "system"]
    text: str
    at: float
    author: str | None = None
    buttons: list[dict[str, Any]]
    image: str | None = None
    custom: Any = None
    voice: Voice | None = Field(None, description="Set if `text` is a voice note's transcript.")


class Replies(BaseModel):
    messages: list[Message]


class NoteReplies(Replies):
    note: Message = Field(..., description="The note as it is stored, with its transcript.")


class ChatView(Replies):
    version: str
    state: Literal["bot", "queued", "waiting", "active", "ended"]
    position: int | None = Field(None, description="The place in the queue.")
    agent: str | None = None
    typing: Literal["bot", "agent"] | None = None
    contact_wanted: bool
    rating_wanted: bool


class Escalation(BaseModel):
    id: int
    chat_id: str
    reason: str
    reasons: list[str]
    status: Literal["queued", "waiting", "active", "resolved", "ended"]
    priority: int = Field(..., description="0 is the most urgent.")
    team: str | None = None
    agent: str | None = None
    opened_at: float
    due_at: float | None = None


class Escalations(BaseModel):
    escalations: list[Escalation]
    more: bool = Field(..., description="Whether a greater `offset` would give more.")
