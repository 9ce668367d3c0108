"""An escalation's life: opened, raised, given to an agent, returned to the queue, closed.

Every function that changes one takes its chat, already locked.
"""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from . import outbox, roster, rules, transcript
from .decision import ACTIVE, BOT, ENDED, WAITING, absence
from .errors import NotFound
from .rules import Trigger, Turn
from .schema import escalations
from .store import Record, Transaction

RESOLVED = "resolved"
IN_ORDER = (escalations.c.priority, escalations.c.opened_at, escalations.c.id)
# On Rasa's channels a sender id may be a person's only address, so they cannot start a new chat.
_ENDED_SECONDS = 24 * 3600

_OPEN = sa.select(escalations).where(
    escalations.c.chat_id == sa.bindparam("chat"), escalations.c.closed_at.is_(None)
)


def current(tx: Transaction, chat_id: str) -> Record | None:
    return tx.one(_OPEN, chat=chat_id)


def get(tx: Transaction, id: int) -> Record:
    if (escalation := tx.one(sa.select(escalations).where(escalations.c.id == id))) is None:
        raise NotFound("There is no such escalation.")
    return escalation


def lock(tx: Transaction, id: int) -> tuple[Record, Record]:
    """An escalation's chat, locked, and the escalation as it stands under that lock."""
    chat = transcript.get(tx, get(tx, id).chat_id, lock=True)
    return chat, get(tx, id)


def state(tx: Transaction, chat: Record, escalation: Record | None) -> str:
    """Who has the conversation, given its open escalation."""
    if chat.ended_at and (
        chat.channel == transcript.DESK or tx.now < chat.ended_at + _ENDED_SECONDS
    ):
        return ENDED
    return escalation.status if escalation else BOT


def trail(tx: Transaction, chat: Record) -> list[Turn]:
    """The turns that the rules remember. A long silence starts them afresh."""
    saved = chat.trail or {"at": 0}
    recent = tx.now < saved["at"] + rules.TRAIL_SECONDS
    return [Turn(*turn) for turn in saved["turns"]] if recent else []


def place(tx: Transaction, escalation: Record) -> int:
    mine = (escalation.priority, escalation.opened_at, escalation.id)
    ahead = sa.select(sa.func.count()).where(roster.UNCLAIMED, sa.tuple_(*IN_ORDER) < mine)
    return tx.value(ahead) + 1


def update(tx: Transaction, chat: Record, escalation: Record, **values: Any) -> None:
    if "due_at" in values:
        values["overdue_reported"] = False
    tx.change(escalations, escalation, **values)
    transcript.touch(tx, chat)


def open_for(
    tx: Transaction,
    chat: Record,
    triggers: Sequence[Trigger],
    source: dict[str, Any],
    status: str,
    heat: str | None = None,
) -> Record:
    """`source` is the message and the model behind the triggers: `{"seq": ..., "model": ...}`."""
    config, turns = tx.settings.escalation, trail(tx, chat)
    reasons = [trigger.reason for trigger in triggers]
    priority = rules.opening_priority(reasons[0], heat)
    tone = {"tone": heat} if priority < rules.PRIORITIES[reasons[0]] else {}
    aside = (None, *config.request_intents, *config.fallback_intents, *config.small_talk_intents)
    id = tx.add(
        escalations,
        chat_id=chat.id,
        status=status,
        reason=reasons[0],
        reasons=reasons,
        evidence={"detail": triggers[0].evidence, **source, **tone},
        priority=priority,
        intent=next((turn.intent for turn in turns[::-1] if turn.intent not in aside), None),
        team=rules.team_for(reasons[0], turns, config),
        abusive="aggression" in reasons,
        opened_at=tx.now,
        due_at=tx.now + config.claim_seconds[priority],
    )
    escalation = get(tx, id)
    transcript.touch(tx, chat, rating_wanted=False)
    tx.meter.count("escalations", reasons[0])
    outbox.announce(tx, "opened", chat, escalation)
    return escalation


def raise_for(
    tx: Transaction,
    chat: Record,
    escalation: Record,
    triggers: Sequence[Trigger],
    source: dict[str, Any],
) -> None:
    """More triggers move a case up the queue, or alert the agent who has it."""
    config, (reason, detail) = tx.settings.escalation, triggers[0]
    reasons = list(dict.fromkeys([*escalation.reasons, *(t.reason for t in triggers)]))
    priority = rules.raised(escalation.priority, reason)
    values = {"reasons": reasons, "abusive": "aggression" in reasons}
    values |= _with_priority(tx, escalation, priority)
    graver = rules.PRIORITIES[reason] < rules.PRIORITIES[escalation.reason]
    if graver:
        values |= {
            "reason": reason,
            "evidence": {**escalation.evidence, "detail": detail, **source},
        }
    if escalation.status == ACTIVE:
        # A mild alert must not replace a grave one that the agent has yet to answer.
        values["alert"] = min(reason, escalation.alert or reason, key=rules.PRIORITIES.__getitem__)
    elif graver:
        values["team"] = rules.team_for(reason, (), config) or escalation.team
    update(tx, chat, escalation, **values)
    if graver:
        outbox.announce(tx, "raised", chat, escalation)


def raise_for_heat(tx: Transaction, chat: Record, escalation: Record, heat: str) -> bool:
    """Whether the case moved up. Tone moves it once, or shouting would beat waiting."""
    priority = rules.stepped_up(escalation.priority)
    if "tone" in escalation.evidence or priority == escalation.priority:
        return False
    evidence = {**escalation.evidence, "tone": heat}
    update(tx, chat, escalation, evidence=evidence, **_with_priority(tx, escalation, priority))
    return True


def note_customer_message(tx: Transaction, chat: Record, escalation: Record | None) -> None:
    """Start the agent's reply timer, unless it is running."""
    if escalation and escalation.status == ACTIVE:
        due_at = tx.now + tx.settings.escalation.reply_seconds
        timer = {} if escalation.due_at else {"due_at": due_at}
        update(tx, chat, escalation, unanswered=escalation.unanswered + 1, **timer)


def leave_contact(
    tx: Transaction, chat: Record, escalation: Record, contact: str, name: str = ""
) -> bool:
    """Whether the details are new."""
    details = {"name": transcript.masked(tx, name), "contact": transcript.masked(tx, contact)}
    if details == escalation.contact:
        return False
    update(tx, chat, escalation, contact=details)
    outbox.announce(tx, "contact", chat, escalation)
    return True


def assign(tx: Transaction, chat: Record, escalation: Record, agent: str) -> None:
    config = tx.settings.escalation
    if escalation.agent:
        transcript.send(tx, chat, "system", config.notices.left.format(agent=escalation.agent))
    update(
        tx,
        chat,
        escalation,
        status=ACTIVE,
        agent=agent,
        claimed_at=escalation.claimed_at or tx.now,
        assigned_at=tx.now,
        due_at=tx.now + config.reply_seconds,
    )
    transcript.leave_unanswered(tx, chat)
    transcript.send(tx, chat, "system", config.notices.joined.format(agent=agent))


def release(tx: Transaction, chat: Record, escalation: Record) -> None:
    """Return a case to the queue, where it keeps its first place in line."""
    config, agent = tx.settings.escalation, escalation.agent
    due_at = tx.now + config.claim_seconds[escalation.priority]
    status = roster.availability(tx).status
    update(tx, chat, escalation, status=status, agent=None, alert=None, due_at=due_at)
    tell_outlook(tx, chat, escalation, config.notices.left.format(agent=agent))


def tell_outlook(tx: Transaction, chat: Record, escalation: Record, news: str = "") -> None:
    """Tell the customer of an unclaimed case what to expect."""
    notices = tx.settings.escalation.notices
    if escalation.status == WAITING:
        outlook = notices.place.format(place=place(tx, escalation))
    else:
        outlook = absence(roster.availability(tx), bool(escalation.contact), notices)
    transcript.send(tx, chat, "system", f"{news} {outlook}".strip())


def close(tx: Transaction, chat: Record, escalation: Record, outcome: str) -> None:
    status = ENDED if outcome == ENDED else RESOLVED
    values = {"status": status, "outcome": outcome, "closed_at": tx.now}
    update(tx, chat, escalation, due_at=None, alert=None, **values)
    # The turns that led here must not escalate the next message all over again.
    transcript.touch(tx, chat, trail=None, risk=0, handed_back=True)


def _with_priority(tx: Transaction, escalation: Record, priority: int) -> dict[str, Any]:
    """A higher priority can bring an unclaimed case's deadline forward."""
    due_at = tx.now + tx.settings.escalation.claim_seconds[priority]
    sooner = escalation.status != ACTIVE and due_at < escalation.due_at
    return {"priority": priority} | ({"due_at": due_at} if sooner else {})
