"""The agents' routes for one conversation: reading it, and help with answering it."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Request

from ..escalation import audit, casework, recordings, transcript
from ..escalation.errors import Conflict, Invalid
from ..escalation.schema import messages
from ..escalation.store import Record, Transaction
from ..respond.conversation import Line
from . import views
from .chats import checked_text
from .routes_cases import StaffMessage
from .web import Json, Mp3, Number, Staff, TheDesk

# A sender id from one of Rasa's channels may hold a slash.
router = APIRouter(prefix="/api/conversations/{chat_id:path}", tags=["conversations"])

Target = Literal["aggression", "safety", "requested", "upset"]
_FLAGS = ("aggressive", "safety", "requested")


@router.post("/notes")
def add_note(chat_id: str, body: StaffMessage, me: Staff, desk: TheDesk) -> Json:
    with desk.store.writing() as tx:
        chat = views.readable(tx, me, chat_id, lock=True)
        note = casework.add_note(tx, me, chat, checked_text(tx, body.text), body.id)
    return Json(views.message(note))


@router.get("/summary")
async def summarise(chat_id: str, me: Staff, desk: TheDesk) -> Json:
    return Json({"text": await desk.drafter.summary(await desk.store.read(_lines, me, chat_id))})


@router.get("/draft")
async def draft_reply(chat_id: str, me: Staff, desk: TheDesk) -> Json:
    return Json({"text": await desk.drafter.reply(await desk.store.read(_lines, me, chat_id))})


@router.get("/messages/{seq}/audio", response_class=Mp3)
def play_note(chat_id: str, seq: Number, me: Staff, desk: TheDesk) -> Mp3:
    with desk.store.reading() as tx:
        views.readable(tx, me, chat_id)
        return Mp3(recordings.get(tx, chat_id, seq))


@router.get("/messages/{seq}/explanation")
async def explain_reading(
    chat_id: str,
    seq: Number,
    me: Staff,
    desk: TheDesk,
    request: Request,
    target: Target | None = None,
) -> Json:
    """The words behind a reading, from the version of the model that made it."""
    _, message = await desk.store.read(_read_message, me, chat_id, seq)
    reading = message.reading
    chosen = target or next((t for t in reading["triggers"] if t != "uncertain"), "upset")
    weighed = await desk.explainer.words(
        reading["model"], message.text, chosen, request.is_disconnected
    )
    words = [{"word": word, "weight": weight} for word, weight in weighed]
    return Json({"target": chosen, "model": reading["model"], "words": words})


@router.put("/messages/{seq}/correction")
def correct_reading(
    chat_id: str, seq: Number, labels: Annotated[dict[str, Any], Body()], me: Staff, desk: TheDesk
) -> Json:
    """Sets `emotion`, `aggressive`, `safety` or `requested`. A null removes that correction."""
    with desk.store.writing() as tx:
        chat, message = _read_message(tx, me, chat_id, seq, lock=True)
        _check_labels(labels, list(message.reading["scores"]))
        merged = (message.correction or {}) | labels
        correction = {name: value for name, value in merged.items() if value is not None}
        abusive = correction.get("aggressive", message.reading["aggressive"])
        tx.change(messages, message, correction=correction or None, abusive=abusive)
        transcript.touch(tx, chat)
        listed = "".join(f"; {name} {value}" for name, value in labels.items())
        audit.staff_action(tx, me.name, "correct", chat_id, f"message {seq}{listed}")
    return Json(views.message(message))


# Last, because its path matches all of those above.
@router.get("")
def read_conversation(chat_id: str, me: Staff, desk: TheDesk) -> Json:
    with desk.store.reading() as tx:
        return Json(views.conversation(tx, me, chat_id))


def _lines(tx: Transaction, me: Record, chat_id: str) -> list[Line]:
    views.readable(tx, me, chat_id)
    return [
        Line(message.sender, message.text, message.reading, bool(message.acknowledgement))
        for message in transcript.latest(tx, chat_id, views.TRANSCRIPT_MESSAGES)
        # A message that Rasa has yet to read may be abuse, which no summary may quote.
        if message.sender != "note" and not (message.sender == "customer" and message.todo)
    ]


def _read_message(
    tx: Transaction, me: Record, chat_id: str, seq: int, lock: bool = False
) -> tuple[Record, Record]:
    chat, message = views.readable(tx, me, chat_id, lock), transcript.at(tx, chat_id, seq)
    if not message.reading:
        raise Conflict("The model did not read this message.")
    return chat, message


def _check_labels(labels: dict[str, Any], emotions: list[str]) -> None:
    for name, value in labels.items():
        if name not in ("emotion", *_FLAGS):
            raise Invalid(f"A correction may set emotion, {', '.join(_FLAGS)}.")
        if name == "emotion" and value not in (None, *emotions):
            raise Invalid(f"emotion must be one of {', '.join(emotions)}.")
        if name in _FLAGS and not isinstance(value, bool | None):
            raise Invalid(f"{name} must be true or false.")
