"""What staff do with an escalation, and who may do it."""

import sqlalchemy as sa

from . import audit, queue, roster, transcript
from .decision import ACTIVE, ENDED
from .errors import Conflict, Forbidden, Invalid, NotFound
from .rules import Trigger
from .schema import escalations
from .store import Record, Transaction

AGENT, SUPERVISOR = "agent", "supervisor"


def claim(tx: Transaction, me: Record, id: int) -> None:
    chat, escalation = _lock_open(tx, id)
    if escalation.agent == me.name:
        return
    if escalation.agent:
        raise Conflict(f"{escalation.agent} has already claimed this case.")
    check_capacity(tx, roster.lock(tx, me.name))
    queue.assign(tx, chat, escalation, me.name)
    audit.staff_action(tx, me.name, "claim", chat.id)


def best_for(tx: Transaction, me: Record) -> int:
    """The first case in the queue that suits this person."""
    members = roster.everyone(tx)
    names = ("id", "status", "team", "abusive", "priority")
    unclaimed = sa.select(*(escalations.c[name] for name in names)).where(roster.UNCLAIMED)
    for escalation in tx.all(unclaimed.order_by(*queue.IN_ORDER)):
        if roster.suits(escalation, me.name, members):
            return escalation.id
    raise NotFound("No case is waiting for you.")


def check_capacity(tx: Transaction, member: Record) -> None:
    # A program that works the queue through the API is never present, and paces itself.
    present = member.presence != roster.OFFLINE
    if present and len(roster.cases_of(tx, member.name)) >= member.capacity:
        raise Conflict(f"{member.name} is at capacity, with {member.capacity} open.")


def reply(tx: Transaction, me: Record, id: int, text: str, message_id: str | None) -> Record:
    chat, escalation = queue.lock(tx, id)
    if sent := _already_sent(tx, me, chat, "agent", message_id):
        return sent
    _check_mine(me, escalation)
    seq = transcript.send(tx, chat, "agent", text, id=message_id, author=me.name)
    queue.update(tx, chat, escalation, unanswered=0, due_at=None, alert=None)
    transcript.touch(tx, chat, agent_typed_at=0)
    audit.staff_action(tx, me.name, "reply", chat.id, f"message {seq}")
    return transcript.at(tx, chat.id, seq)


def show_typing(tx: Transaction, me: Record, id: int) -> None:
    chat, escalation = queue.lock(tx, id)
    _check_mine(me, escalation)
    transcript.touch(tx, chat, agent_typed_at=tx.now)


def add_note(tx: Transaction, me: Record, chat: Record, text: str, id: str | None = None) -> Record:
    if sent := _already_sent(tx, me, chat, "note", id):
        return sent
    seq = transcript.append(tx, chat, "note", text, id, author=me.name)
    audit.staff_action(tx, me.name, "note", chat.id, f"message {seq}")
    return transcript.at(tx, chat.id, seq)


def transfer(
    tx: Transaction, me: Record, id: int, agent: str | None, team: str | None, note: str | None
) -> None:
    """Give a case to an agent, or return it to the queue, for a team if one is named."""
    chat, escalation = _lock_open(tx, id)
    if me.role != SUPERVISOR:
        _check_mine(me, escalation)
    if team:
        check_teams(tx, [team])
        queue.update(tx, chat, escalation, team=team)
    if note:
        add_note(tx, me, chat, note)
    if agent and agent != escalation.agent:
        member = roster.lock(tx, agent)
        if member.presence != roster.ONLINE or member.seen_at <= roster.heard_since(tx):
            raise Conflict(f"{agent} is not online.")
        check_capacity(tx, member)
        queue.assign(tx, chat, escalation, agent)
    elif not agent and escalation.agent:
        queue.release(tx, chat, escalation)
    audit.staff_action(tx, me.name, "transfer", chat.id, f"to {agent or team or 'the queue'}")


def check_teams(tx: Transaction, teams: list[str]) -> None:
    for team in teams:
        if team not in tx.settings.escalation.teams:
            raise Invalid(f"There is no team {team!r}. Teams are set in attune.yml.")


def resolve(tx: Transaction, me: Record, id: int, outcome: str) -> None:
    """Return the chat to the bot: `handed_back` resumes its form, and `solved` drops it."""
    chat, escalation = _lock_open(tx, id)
    if escalation.agent and me.role != SUPERVISOR:
        _check_mine(me, escalation)
    queue.close(tx, chat, escalation, outcome)
    audit.staff_action(tx, me.name, "resolve", chat.id, outcome)
    if queue.state(tx, chat, None) == ENDED:
        return
    notices = tx.settings.escalation.notices
    if outcome == "solved":
        transcript.touch(tx, chat, form=None, form_question=None, rating_wanted=chat.rating is None)
        transcript.send(tx, chat, "system", notices.solved)
    else:
        transcript.send(tx, chat, "system", notices.handed_back)
        if question := chat.form_question:
            transcript.send(tx, chat, "bot", question["text"], extras=question["extras"])


def warn(tx: Transaction, me: Record, id: int) -> None:
    chat, escalation = queue.lock(tx, id)
    _check_mine(me, escalation)
    transcript.send(tx, chat, "system", tx.settings.escalation.notices.warning)
    queue.update(tx, chat, escalation, warned=True, alert=None)
    audit.staff_action(tx, me.name, "warn", chat.id)


def end(tx: Transaction, me: Record, id: int) -> None:
    chat, escalation = queue.lock(tx, id)
    _check_mine(me, escalation)
    queue.close(tx, chat, escalation, ENDED)
    transcript.touch(tx, chat, ended_at=tx.now, form=None, form_question=None)
    transcript.send(tx, chat, "system", tx.settings.escalation.notices.ended)
    audit.staff_action(tx, me.name, "end", chat.id)


def mark_needless(tx: Transaction, me: Record, id: int, needless: bool) -> None:
    chat, escalation = queue.lock(tx, id)
    queue.update(tx, chat, escalation, needless=needless)
    audit.staff_action(tx, me.name, "needless" if needless else "needed", chat.id)


def take_over(tx: Transaction, me: Record, chat_id: str) -> int:
    chat = transcript.get(tx, chat_id, lock=True)
    escalation = queue.current(tx, chat_id)
    if escalation is None:
        if queue.state(tx, chat, None) == ENDED:
            raise Conflict("This chat has ended.")
        trigger = Trigger("takeover", f"{me.name} took over.")
        escalation = queue.open_for(tx, chat, [trigger], {"seq": None, "model": None}, ACTIVE)
    if escalation.agent != me.name:
        queue.assign(tx, chat, escalation, me.name)
        audit.staff_action(tx, me.name, "takeover", chat.id)
    return escalation.id


def _already_sent(
    tx: Transaction, me: Record, chat: Record, sender: str, id: str | None
) -> Record | None:
    sent = transcript.by_id(tx, chat.id, sender, id) if id else None
    if sent and sent.author != me.name:
        raise Conflict(f"{sent.author} has already used that message id in this chat.")
    return sent


def _lock_open(tx: Transaction, id: int) -> tuple[Record, Record]:
    chat, escalation = queue.lock(tx, id)
    if escalation.closed_at:
        raise Conflict("This case is closed.")
    return chat, escalation


def _check_mine(me: Record, escalation: Record) -> None:
    if escalation.status != ACTIVE:
        raise Conflict("This case is closed." if escalation.closed_at else "Claim this case first.")
    if escalation.agent != me.name:
        raise Forbidden(f"{escalation.agent} has this case.")
