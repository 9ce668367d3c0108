"""The customer's routes."""

import time
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from ..escalation import recordings, transcript
from . import answers, chats, limits
from .service import Desk
from .web import LARGEST_NUMBER, Address, ChatToken, Json, Mp3, Number, TheDesk, Wait

router = APIRouter(prefix="/api", tags=["customer"])

_CHANGES_PER_MINUTE = 10
_AUDIO_BODY = {
    "required": True,
    "content": {"audio/*": {"schema": {"type": "string", "format": "binary"}}},
}


class NewChat(BaseModel):
    customer: str | None = Field(None, description="A JWT signed with desk.customer_secret.")


class CustomerMessage(BaseModel):
    id: str = Field(..., min_length=1, max_length=100)
    text: str
    payload: str | None = Field(None, description="The payload of a button that the bot offered.")


class Contact(BaseModel):
    contact: str = Field(..., max_length=254)
    name: str = Field("", max_length=100)


class Rating(BaseModel):
    score: int = Field(..., ge=1, le=5)
    comment: str = Field("", max_length=2000)


@router.get("/site")
async def site(desk: TheDesk) -> Json:
    config, voice = desk.settings.desk, desk.settings.voice
    names = ("name", "greeting", "max_message_characters")
    limited = {"max_seconds": voice.max_seconds, "max_megabytes": voice.max_megabytes}
    offered = {"voice": limited if desk.voice.hearer.available else None}
    return Json({name: getattr(config, name) for name in names} | offered)


@router.post("/chats", response_model=answers.Chat)
async def start_chat(desk: TheDesk, address: Address, body: NewChat | None = None) -> Json:
    return Json(await desk.store.write(chats.start, body.customer if body else None, address))


@router.post("/chats/{chat_id}/messages", response_model=answers.Replies)
async def send_message(
    chat_id: str, body: CustomerMessage, token: ChatToken, desk: TheDesk
) -> Json:
    """Gives the replies of this turn. Repeating an `id` changes nothing."""
    store, started = desk.store, time.monotonic()
    seq, awaits = await store.write(chats.accept, chat_id, token, body.id, body.text, body.payload)
    replies = await _replies(desk, chat_id, seq, awaits)
    store.meter.observe("stage_seconds", "whole", time.monotonic() - started)
    return Json({"messages": replies})


@router.post(
    "/chats/{chat_id}/voice",
    response_model=answers.NoteReplies,
    openapi_extra={"requestBody": _AUDIO_BODY},
)
async def send_voice_note(
    chat_id: str,
    id: Annotated[str, Query(min_length=1, max_length=100)],
    token: ChatToken,
    desk: TheDesk,
    request: Request,
) -> Json:
    """The body is an audio file. Gives its transcript and the replies, as for a typed message."""
    note = await desk.voice.accept(chat_id, token, id, request)
    replies = await _replies(desk, chat_id, note.seq, note.todo is not None)
    return Json({"note": transcript.public(note), "messages": replies})


@router.get("/chats/{chat_id}/messages/{seq}/audio", response_class=Mp3)
def play_own_note(chat_id: str, seq: Number, token: ChatToken, desk: TheDesk) -> Mp3:
    with desk.store.reading() as tx:
        chats.own(tx, chat_id, token)
        return Mp3(recordings.get(tx, chat_id, seq))


@router.get("/chats/{chat_id}/messages", response_model=answers.ChatView)
async def read_messages(
    chat_id: str,
    token: ChatToken,
    desk: TheDesk,
    after: Annotated[int | None, Query(ge=0, le=LARGEST_NUMBER)] = None,
    version: str | None = None,
    wait: Wait = 0,
) -> Json:
    """The chat and its messages past `after`, once it differs from `version` or `wait` is over."""
    deadline = time.monotonic() + wait
    while True:
        view, chat = await desk.store.read(chats.view, chat_id, token, after or 0)
        # A caller who keeps no cursor has nothing to confirm with, so being sent has to do.
        if seen := [seq for seq in chat.undelivered if after is None or seq <= after]:
            await desk.store.write(transcript.mark_delivery, chat_id, seen, transcript.DELIVERED)
            continue
        left = deadline - time.monotonic()
        if view["version"] != version or left <= 0 or desk.watcher.closed:
            return Json(view)
        # A place in the queue moves, and typing lapses, with no change to this chat.
        moving = view["position"] or view["typing"]
        await desk.watcher.wait(chat_id, str(chat.revision), min(left, 2) if moving else left)


@router.post("/chats/{chat_id}/typing")
def show_typing(chat_id: str, token: ChatToken, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        chat = chats.own(tx, chat_id, token, lock=True)
        if tx.now > chat.customer_typed_at + 1:
            transcript.touch(tx, chat, customer_typed_at=tx.now)
    return Json()


@router.post("/chats/{chat_id}/contact")
def leave_contact(chat_id: str, body: Contact, token: ChatToken, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        chat = chats.own(tx, chat_id, token, lock=True)
        limits.spend(tx, f"contact:{chat_id}", _CHANGES_PER_MINUTE, "changes of contact details")
        chats.leave_contact(tx, chat, body.contact, body.name)
    return Json()


@router.post("/chats/{chat_id}/rating")
def rate(chat_id: str, body: Rating, token: ChatToken, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        chat = chats.own(tx, chat_id, token, lock=True)
        limits.spend(tx, f"rating:{chat_id}", _CHANGES_PER_MINUTE, "ratings")
        comment = transcript.masked(tx, body.comment)
        transcript.touch(tx, chat, rating=body.score, rating_comment=comment, rating_wanted=False)
    return Json()


@router.post("/chats/{chat_id}/close")
def close_chat(chat_id: str, token: ChatToken, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        chats.close(tx, chats.own(tx, chat_id, token, lock=True))
    return Json()


async def _replies(desk: Desk, chat_id: str, seq: int, awaits: bool) -> list[dict[str, Any]]:
    if awaits and not await desk.serve(chat_id):
        await desk.store.write(chats.explain_delay, chat_id, seq)
    return list(map(transcript.public, await desk.store.read(transcript.replies, chat_id, seq)))
