"""The store's side of a turn: one look before it, and one transaction after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from . import audit, queue, roster, rules, transcript
from .decision import ACTIVE, BOT_ANSWERS, ENDED, Decision, Heard, Standing
from .schema import messages, tracker_turns
from .store import Record, Transaction

_TRACKER = (
    sa.select(tracker_turns.c.opening, tracker_turns.c.events)
    .where(tracker_turns.c.chat_id == sa.bindparam("chat"))
    .order_by(tracker_turns.c.id.desc())
)


@dataclass(frozen=True)
class Outset:
    """All that a turn needs from the store."""

    standing: Standing
    # None until its first turn has been recorded.
    chat: Record | None = None
    undelivered: Sequence[Record] = ()
    tracker: Sequence[Record] = ()
    # In one of the desk's chats, the stored message whose turn it is.
    awaited: Record | None = None

    @property
    def listen_only(self) -> bool:
        if self.awaited is None:
            return False
        return self.awaited.todo == transcript.LISTEN or self.standing.state == ENDED

    def admits(self, message_id: str | None) -> bool:
        """A caller on another channel who names one of the desk's chats is not its customer."""
        if message_id is None or self.chat is None or self.chat.channel != transcript.DESK:
            return True
        return self.awaited is not None and self.awaited.id == message_id


@dataclass(frozen=True)
class Reply:
    sender: str
    text: str
    extras: dict[str, Any] | None = None
    acknowledgement: str | None = None


@dataclass(frozen=True)
class Exchange:
    """What happened in one turn. A reminder has no `heard`; a paused bot makes no `decision`."""

    chat_id: str
    channel: str | None = None
    message_id: str | None = None
    heard: Heard | None = None
    decision: Decision | None = None
    replies: Sequence[Reply] = ()
    delivered: Sequence[int] = ()
    slots: dict[str, Any] = field(default_factory=dict)
    form: str | None = None
    resumed: bool = False
    # The `opening` and `events` to add to the tracker, unless the bot has a store of its own.
    tracker: dict[str, Any] | None = None


def look(tx: Transaction, chat_id: str, tracker_turn_count: int | None) -> Outset:
    availability = roster.availability(tx)
    if (chat := transcript.find(tx, chat_id)) is None:
        return Outset(Standing(availability=availability))
    escalation = queue.current(tx, chat_id)
    standing = Standing(
        queue.state(tx, chat, escalation),
        queue.trail(tx, chat),
        bool(escalation and escalation.contact),
        availability,
    )
    tracker = tx.all(_TRACKER.limit(tracker_turn_count), chat=chat_id)[::-1]
    if chat.channel == transcript.DESK:
        return Outset(standing, chat, (), tracker, transcript.next_to_do(tx, chat_id))
    return Outset(standing, chat, transcript.undelivered(tx, chat_id), tracker)


def record(tx: Transaction, exchange: Exchange, is_new: bool) -> bool:
    """Store a turn whole. False if it is already stored, or its chat was erased meanwhile."""
    # REST callers name their own channel, and must not pass for the desk.
    channel = "rest" if exchange.channel == transcript.DESK else exchange.channel
    if is_new:
        transcript.start(tx, exchange.chat_id, channel or "unknown")
    if (chat := transcript.find(tx, exchange.chat_id, lock=True)) is None:
        return False
    escalation = queue.current(tx, chat.id)
    heard, decision, seq = exchange.heard, exchange.decision, None
    if heard and (seq := _record_heard(tx, chat, escalation, exchange, heard)) is None:
        return False
    for reply in exchange.replies:
        transcript.append(tx, chat, reply_to=seq, **vars(reply))

    changes = _context(exchange, chat)
    if channel and chat.channel != transcript.DESK:
        changes["channel"] = channel
    if heard:
        changes["turns"] = chat.turns + 1
        changes["emotion"] = heard.reading["emotion"] if heard.reading else chat.emotion
        _count(tx, exchange, heard)
    # A message that was meant for an agent who has since left does not count against the bot.
    if heard and decision and (escalation or decision.bot_answers or decision.opens):
        trail = [*queue.trail(tx, chat), decision.turn][-rules.TRAIL_TURNS :]
        changes["trail"] = {"at": tx.now, "turns": trail}
        changes["risk"] = rules.risk(trail, heard.reading)
    transcript.touch(tx, chat, **changes)

    if decision:
        _apply(tx, chat, escalation, exchange, decision, seq)
    transcript.mark_delivery(tx, chat.id, exchange.delivered, transcript.DELIVERED)
    if exchange.tracker is not None:
        tx.add(tracker_turns, chat_id=chat.id, **exchange.tracker)
    return True


def replace_tracker(tx: Transaction, chat_id: str, events: list[dict[str, Any]] | None) -> None:
    """Rewrite a tracker, as Rasa's API and `rasa interactive` may. None: it is kept elsewhere."""
    transcript.start(tx, chat_id, "unknown")
    chat = transcript.get(tx, chat_id, lock=True)
    tx.run(tracker_turns.delete().where(tracker_turns.c.chat_id == chat_id))
    if events is None:
        transcript.touch(tx, chat, tracker_elsewhere=True)
    else:
        tx.add(tracker_turns, chat_id=chat_id, opening=[], events=events)


def chats_to_serve(tx: Transaction, grace_seconds: float = 0) -> list[str]:
    """Longest wait first. A message within its grace is left to the desk that accepted it."""
    due = sa.or_(messages.c.todo == transcript.PUSH, messages.c.at <= tx.now - grace_seconds)
    waiting = sa.select(messages.c.chat_id).where(messages.c.todo.is_not(None), due)
    return tx.column(waiting.group_by(messages.c.chat_id).order_by(sa.func.min(messages.c.at)))


def stop_answering(tx: Transaction, message: Record) -> None:
    """Have the next try only read a message. One that was stored after all stays done."""
    chat = transcript.find(tx, message.chat_id, lock=True)
    if chat and transcript.at(tx, chat.id, message.seq).todo:
        tx.change(messages, message, todo=transcript.LISTEN)


def give_up(tx: Transaction, message: Record) -> None:
    """Stop trying to answer a message, and say so unless something else was said."""
    if (chat := transcript.find(tx, message.chat_id, lock=True)) is None:
        return
    tx.change(messages, message, todo=None)
    notices = tx.settings.escalation.notices
    said = {reply.text for reply in transcript.replies(tx, chat.id, message.seq)}
    if (
        said <= {notices.delayed}
        and queue.state(tx, chat, queue.current(tx, chat.id)) in BOT_ANSWERS
    ):
        transcript.append(tx, chat, "system", notices.failed, reply_to=message.seq)
        tx.meter.count("fallbacks", "failed")


def fetchable(tx: Transaction, chat_id: str, after: int | None) -> list[Record]:
    """What staff have sent to a REST customer: all that is new, or all past number `after`."""
    chat = transcript.find(tx, chat_id)
    if chat is None or chat.channel != "rest":
        return []
    if after is None:
        return transcript.undelivered(tx, chat_id)
    query = transcript.OF_CHAT.where(messages.c.delivery.is_not(None), messages.c.seq > after)
    return tx.all(query.order_by(messages.c.seq), chat=chat_id)


def fetch(tx: Transaction, chat_id: str, after: int | None) -> list[Record]:
    """What is `fetchable`, now counted as delivered."""
    transcript.find(tx, chat_id, lock=True)
    found = fetchable(tx, chat_id, after)
    fresh = [message.seq for message in found if message.delivery == transcript.PENDING]
    transcript.mark_delivery(tx, chat_id, fresh, transcript.DELIVERED)
    return found


def _record_heard(
    tx: Transaction, chat: Record, escalation: Record | None, exchange: Exchange, heard: Heard
) -> int | None:
    reading, decision = heard.reading, exchange.decision
    reasons = [trigger.reason for trigger in decision.triggers] if decision else []
    findings = {
        "reading": reading,
        "emotion": reading["emotion"] if reading else None,
        "intent": heard.intent,
        "abusive": "aggression" in reasons or bool(reading and reading["aggressive"]),
        "unclear": bool(decision and decision.turn.unclear),
    }
    stored = transcript.by_id(tx, chat.id, "customer", exchange.message_id or "")
    if stored is None:
        queue.note_customer_message(tx, chat, escalation)
        return transcript.append(tx, chat, "customer", heard.text, exchange.message_id, **findings)
    if stored.todo is None:
        return None
    tx.change(messages, stored, todo=None, **findings)
    return stored.seq


def _count(tx: Transaction, exchange: Exchange, heard: Heard) -> None:
    tx.meter.count("turns")
    if heard.reading:
        tx.meter.count("emotions", heard.reading["emotion"])
        for score in ("confidence", "upset", "aggression"):
            tx.meter.observe("reading_scores", score, heard.reading[score])
    if exchange.decision and exchange.decision.turn.unclear:
        tx.meter.count("fallbacks", "unclear")
    for reply in exchange.replies:
        if reply.acknowledgement:
            tx.meter.count("acknowledgements", reply.acknowledgement)
        if reply.text == tx.settings.escalation.notices.failed:
            tx.meter.count("fallbacks", "failed")


def _context(exchange: Exchange, chat: Record) -> dict[str, Any]:
    """The bot's slots and form. They stand still while it is silent, for the hand-back."""
    changes: dict[str, Any] = {}
    if exchange.tracker is None:
        changes["tracker_elsewhere"] = True
    if exchange.resumed:
        changes["handed_back"] = False
    if exchange.decision and (exchange.decision.bot_answers or exchange.decision.opens):
        said = [reply for reply in exchange.replies if reply.sender == "bot"]
        question = (
            {"text": said[-1].text, "extras": said[-1].extras} if said else chat.form_question
        )
        changes |= {"slots": exchange.slots, "form": exchange.form}
        changes["form_question"] = question if exchange.form else None
    return changes


def _apply(
    tx: Transaction,
    chat: Record,
    escalation: Record | None,
    exchange: Exchange,
    decision: Decision,
    seq: int | None,
) -> None:
    """Act on the decision, as things stand now: staff may have moved since it was made."""
    reading = exchange.heard.reading if exchange.heard else None
    source: dict[str, Any] = {"seq": seq, "model": reading["model"] if reading else None}
    triggers, ended = decision.triggers, queue.state(tx, chat, None) == ENDED
    if triggers and escalation:
        action = "alert" if escalation.status == ACTIVE else "raise"
        queue.raise_for(tx, chat, escalation, triggers, source)
    elif decision.opens:
        action = "escalate"
        queue.open_for(tx, chat, triggers, source, decision.opens, decision.heat)
    elif triggers and triggers[0].reason in (("safety",) if ended else rules.GRAVE):
        action = "escalate"
        status = roster.availability(tx).status
        opened = queue.open_for(tx, chat, triggers, source, status, decision.heat)
        queue.tell_outlook(tx, chat, opened, tx.settings.escalation.notices.escalated)
    elif any(reply.acknowledgement for reply in exchange.replies):
        action = "acknowledge"
    else:
        action = "answer" if decision.bot_answers else "listen"
    if decision.heat and escalation and queue.raise_for_heat(tx, chat, escalation, decision.heat):
        action = action if triggers else "raise"
    if decision.contact and escalation:
        queue.leave_contact(tx, chat, escalation, decision.contact)

    facts = [f"message {seq}"] if seq else []
    facts.append(f"intent {decision.turn.intent}")
    if reading:
        facts.append(f"{reading['emotion']} {reading['confidence']:.2f}")
    if reading and (tone := reading.get("tone")):
        heated = ", heated" if decision.heat else ""
        facts.append(f"tone {tone['emotion']} {tone['confidence']:.2f}{heated}")
    facts += [f"{trigger.reason}: {trigger.evidence}" for trigger in triggers]
    audit.decision(tx, action, chat.id, source["model"], "; ".join(facts))
