"""The desk's own chats, from the customer's side."""

import hmac
import secrets
from typing import Any

import jwt

from ..escalation import queue, recordings, transcript
from ..escalation.cards import mask_spoken_cards
from ..escalation.decision import ACTIVE, BOT_ANSWERS, ENDED, QUEUED, WAITING
from ..escalation.errors import Conflict, Invalid, NotSignedIn, TooLarge
from ..escalation.schema import messages
from ..escalation.store import Record, Transaction
from . import limits
from .hearing_worker import Note
from .limits import digest

TYPING_SECONDS = 5
_BUTTONS_LAST_MESSAGES = 100


def start(tx: Transaction, signed_customer: str | None, address: str) -> dict[str, str]:
    customer = _customer(tx, signed_customer) if signed_customer is not None else {}
    limits.spend(tx, f"chats:{address}", tx.settings.desk.chats_per_minute, "new chats")
    id, token = secrets.token_hex(16), secrets.token_urlsafe(32)
    transcript.start(tx, id, transcript.DESK, token_hash=digest(token), **customer)
    return {"id": id, "token": token}


def own(tx: Transaction, chat_id: str, token: str, lock: bool = False) -> Record:
    """The chat that this token opens. A missing chat looks like a wrong token."""
    chat = transcript.find(tx, chat_id, lock)
    if chat is None or not hmac.compare_digest(chat.token_hash or "", digest(token)):
        raise NotSignedIn("This chat is not yours, or it no longer exists.")
    return chat


def checked_text(tx: Transaction, text: str) -> str:
    limit = tx.settings.desk.max_message_characters
    if len(text) > limit:
        raise TooLarge(f"A message may have at most {limit} characters.")
    if not text.strip():
        raise Invalid("The message is empty.")
    return text.strip()


def accept(
    tx: Transaction, chat_id: str, token: str, id: str, text: str, payload: str | None
) -> tuple[int, bool]:
    """Store a message before Rasa hears of it. Returns its number, and whether it awaits Rasa."""
    chat = own(tx, chat_id, token, lock=True)
    if stored := transcript.by_id(tx, chat_id, "customer", id):
        return stored.seq, stored.todo is not None
    text = checked_text(tx, text)
    _admit(tx, chat)
    extras = None
    if payload is not None:
        text, extras = _button_title(tx, chat_id, payload), {"payload": payload}
    return _append(tx, chat, id, text, extras), True


def admit_note(tx: Transaction, chat_id: str, token: str, id: str) -> Record | None:
    """Refuse a voice note that would be heard in vain. Returns its message, if it is a repeat."""
    chat = own(tx, chat_id, token, lock=True)
    if (stored := transcript.by_id(tx, chat_id, "customer", id)) is None:
        _admit(tx, chat)
    return stored


def accept_note(tx: Transaction, chat_id: str, token: str, id: str, note: Note) -> Record:
    """Store an admitted note, whatever its length in words, and though its chat has since ended."""
    chat = own(tx, chat_id, token, lock=True)
    if stored := transcript.by_id(tx, chat_id, "customer", id):
        return stored
    text = mask_spoken_cards(note.text) if tx.settings.escalation.mask_cards else note.text
    # What was masked in the words is still there in the audio.
    playable = text == note.text
    voice = {"seconds": round(note.seconds, 1), "playable": playable}
    seq = _append(tx, chat, id, text, {"voice": voice, "tone": note.tone})
    if playable:
        recordings.keep(tx, chat_id, seq, note.mp3)
    return transcript.at(tx, chat_id, seq)


def explain_delay(tx: Transaction, chat_id: str, seq: int) -> None:
    chat, notice = transcript.get(tx, chat_id, lock=True), f"delayed:{seq}"
    unanswered = transcript.at(tx, chat_id, seq).todo == transcript.ANSWER
    if unanswered and not transcript.by_id(tx, chat_id, "system", notice):
        text = tx.settings.escalation.notices.delayed
        transcript.append(tx, chat, "system", text, notice, reply_to=seq)
        tx.meter.count("fallbacks", "delayed")


def view(tx: Transaction, chat_id: str, token: str, after: int) -> tuple[dict[str, Any], Record]:
    """What the customer sees, and the chat. `chat.undelivered` numbers the agent's unseen lines."""
    chat, escalation = own(tx, chat_id, token), queue.current(tx, chat_id)
    state = queue.state(tx, chat, escalation)
    later = transcript.OF_CHAT.where(messages.c.seq > after, messages.c.sender != "note")
    shown = tx.all(later.order_by(messages.c.seq), chat=chat_id)
    chat.undelivered = [message.seq for message in transcript.undelivered(tx, chat_id)]

    typing = None
    if state == ACTIVE and tx.now < chat.agent_typed_at + TYPING_SECONDS:
        typing = "agent"
    elif (awaited := transcript.next_to_do(tx, chat_id)) and awaited.todo == transcript.ANSWER:
        typing = "bot"
    position, contact_wanted = None, False
    if escalation and state in (QUEUED, WAITING):
        position = queue.place(tx, escalation)
        contact_wanted = not escalation.contact and (state == QUEUED or escalation.due_at < tx.now)
    return {
        "messages": [transcript.public(message) for message in shown],
        "version": f"{chat.revision}-{position}-{typing}",
        "state": state,
        "position": position,
        "agent": escalation.agent if escalation else None,
        "typing": typing,
        "contact_wanted": contact_wanted,
        "contact_given": bool(escalation and escalation.contact),
        "rating_wanted": chat.rating_wanted,
        "rating": chat.rating,
    }, chat


def leave_contact(tx: Transaction, chat: Record, contact: str, name: str) -> None:
    if (escalation := queue.current(tx, chat.id)) is None:
        raise Conflict("No case is open in this chat.")
    if not contact.strip():
        raise Invalid("Give an e-mail address or a phone number.")
    if queue.leave_contact(tx, chat, escalation, contact.strip(), name.strip()):
        transcript.send(tx, chat, "system", tx.settings.escalation.notices.contact_saved)


def close(tx: Transaction, chat: Record) -> None:
    if chat.ended_at:
        return
    transcript.touch(tx, chat, ended_at=tx.now, rating_wanted=chat.rating is None)
    if escalation := queue.current(tx, chat.id):
        transcript.send(tx, chat, "system", tx.settings.escalation.notices.customer_left)
        if not (escalation.agent or escalation.contact or "safety" in escalation.reasons):
            queue.close(tx, chat, escalation, "withdrawn")


def _admit(tx: Transaction, chat: Record) -> None:
    if queue.state(tx, chat, None) == ENDED:
        raise Conflict("This chat has ended. Start a new one.")
    limits.spend(tx, f"messages:{chat.id}", tx.settings.desk.messages_per_minute, "messages")


def _append(
    tx: Transaction, chat: Record, id: str, text: str, extras: dict[str, Any] | None
) -> int:
    escalation = queue.current(tx, chat.id)
    state = queue.state(tx, chat, escalation)
    todo = transcript.ANSWER if state in BOT_ANSWERS else transcript.LISTEN
    seq = transcript.append(tx, chat, "customer", text, id, extras=extras, todo=todo)
    if state == ACTIVE:
        transcript.touch(tx, chat, customer_typed_at=0)
        queue.note_customer_message(tx, chat, escalation)
    return seq


def _button_title(tx: Transaction, chat_id: str, payload: str) -> str:
    for message in transcript.latest(tx, chat_id, _BUTTONS_LAST_MESSAGES):
        for button in (message.extras or {}).get("buttons", []):
            if button.get("payload") == payload:
                return str(button.get("title") or payload)
    raise Invalid("The bot did not offer that button.")


def _customer(tx: Transaction, signed: str) -> dict[str, Any]:
    if not (secret := tx.settings.desk.customer_secret):
        raise NotSignedIn("Signed customer ids need desk.customer_secret in attune.yml.")
    try:
        claims = jwt.decode(signed, secret, ["HS256"], options={"require": ["sub", "exp"]})
    except (jwt.InvalidTokenError, UnicodeError, RecursionError):
        raise NotSignedIn("The signed customer id is wrong or has expired.") from None
    if not 0 < len(claims["sub"]) <= 255:
        raise Invalid("A customer id has 1 to 255 characters.")
    name = claims.get("name")
    return {"customer_id": claims["sub"], "customer_name": str(name)[:255] if name else None}
