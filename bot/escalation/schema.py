"""The tables. A change here needs a migration in migrations/versions."""

import re
from typing import Any

import sqlalchemy as sa

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Text(sa.TypeDecorator):
    """Text that any customer may have written: no database takes NUL and lone surrogates."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Any) -> str | None:
        return value and _UNSTORABLE.sub("\ufffd", value)


Json = sa.JSON(none_as_null=True)
Time = sa.Float(53)
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

metadata = sa.MetaData()


def _required(name: str, kind: Any, default: Any = None, **options: Any) -> sa.Column:
    return sa.Column(name, kind, nullable=False, default=default, **options)


def _chat_id(**options: Any) -> sa.Column:
    """Whatever belongs to a chat is erased with it."""
    return sa.Column("chat_id", Text, sa.ForeignKey("chats.id", ondelete="CASCADE"), **options)


chats = sa.Table(
    "chats",
    metadata,
    # Rasa's sender id.
    sa.Column("id", Text, primary_key=True),
    _required("channel", Text),
    # Only the desk's own chats have a token.
    sa.Column("token_hash", Text),
    sa.Column("customer_id", Text, index=True),
    sa.Column("customer_name", Text),
    _required("started_at", Time, index=True),
    _required("spoken_at", Time, index=True),
    _required("changed_at", Time, index=True),
    sa.Column("ended_at", Time),
    _required("revision", sa.Integer, 0),
    _required("last_seq", sa.Integer, 0),
    sa.Column("last_customer_seq", sa.Integer),
    _required("turns", sa.Integer, 0),
    sa.Column("trail", Json),
    _required("risk", sa.Float(53), 0),
    sa.Column("emotion", Text),
    sa.Column("slots", Json),
    sa.Column("form", Text),
    sa.Column("form_question", Json),
    # Until the next turn has brought Rasa's tracker in line with `form`.
    _required("handed_back", sa.Boolean, False),
    _required("tracker_elsewhere", sa.Boolean, False),
    _required("customer_typed_at", Time, 0),
    _required("agent_typed_at", Time, 0),
    _required("rating_wanted", sa.Boolean, False),
    sa.Column("rating", sa.Integer),
    sa.Column("rating_comment", Text),
)

messages = sa.Table(
    "messages",
    metadata,
    _chat_id(primary_key=True),
    sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
    # The sender's own id for it, by which a retry is known.
    _required("id", Text),
    _required("sender", Text),
    sa.Column("author", Text),
    _required("text", Text),
    _required("at", Time),
    # Buttons and an image, the payload of the button that was pressed, or a note's length and tone.
    sa.Column("extras", Json),
    sa.Column("reply_to", sa.Integer),
    # What Rasa has yet to do with it: "answer", "listen" or "push".
    sa.Column("todo", Text),
    sa.Column("delivery", Text),
    sa.Column("reading", Json),
    sa.Column("emotion", Text),
    sa.Column("intent", Text),
    _required("abusive", sa.Boolean, False),
    _required("unclear", sa.Boolean, False),
    sa.Column("acknowledgement", Text),
    sa.Column("correction", Json),
    sa.UniqueConstraint("chat_id", "sender", "id", name="one_message_for_an_id"),
    sa.Index("messages_for_charts", "sender", "at", "emotion", "unclear", "acknowledgement"),
)

# Apart from its message, so that reading a transcript reads no audio.
recordings = sa.Table(
    "recordings",
    metadata,
    _chat_id(primary_key=True),
    sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
    _required("mp3", sa.LargeBinary),
)

escalations = sa.Table(
    "escalations",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    _chat_id(nullable=False, index=True),
    _required("status", Text),
    _required("reason", Text),
    _required("reasons", Json),
    _required("evidence", Json),
    _required("priority", sa.Integer),
    sa.Column("intent", Text),
    sa.Column("team", Text),
    sa.Column("agent", Text),
    sa.Column("contact", Json),
    sa.Column("alert", Text),
    _required("unanswered", sa.Integer, 0),
    _required("abusive", sa.Boolean, False),
    _required("warned", sa.Boolean, False),
    _required("needless", sa.Boolean, False),
    sa.Column("outcome", Text),
    _required("opened_at", Time, index=True),
    # The first claim ends the customer's wait; the latest assignment starts an agent's exposure.
    sa.Column("claimed_at", Time),
    sa.Column("assigned_at", Time, index=True),
    sa.Column("closed_at", Time),
    sa.Column("due_at", Time),
    _required("overdue_reported", sa.Boolean, False),
    sa.Index("the_queue", "status", "priority", "opened_at"),
    sqlite_autoincrement=True,
)

tracker_turns = sa.Table(
    "tracker_turns",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    _chat_id(nullable=False),
    # Events that set up the state in which this turn began, so that replay can start here.
    _required("opening", Json),
    _required("events", Json),
    sa.Index("tracker_turns_of_a_chat", "chat_id", "id"),
)

log = sa.Table(
    "log",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    _required("at", Time),
    _required("kind", Text),
    _required("action", Text),
    sa.Column("actor", Text),
    _chat_id(index=True),
    sa.Column("model", Text),
    _required("detail", Text),
    sqlite_autoincrement=True,
)

outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("id", Text, primary_key=True),
    _chat_id(nullable=False, index=True),
    _required("body", Json),
    _required("attempts", sa.Integer, 0),
    _required("next_at", Time, index=True),
)

staff = sa.Table(
    "staff",
    metadata,
    sa.Column("name", Text, primary_key=True),
    _required("role", Text),
    _required("password_hash", Text),
    _required("teams", Json),
    _required("capacity", sa.Integer),
    _required("presence", Text, "offline"),
    _required("seen_at", Time, 0),
    _required("rested_at", Time, 0),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("hash", Text, primary_key=True),
    sa.Column("name", Text, sa.ForeignKey("staff.name", ondelete="CASCADE"), nullable=False),
    # "session" or "api".
    _required("kind", Text),
    _required("expires_at", Time),
)

attempts = sa.Table(
    "attempts",
    metadata,
    sa.Column("subject", Text, primary_key=True),
    _required("since", Time),
    _required("used", sa.Integer),
)

canned = sa.Table(
    "canned",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    _required("title", Text),
    _required("text", Text),
)

# Running totals for the metrics. They name no chat.
counters = sa.Table(
    "counters",
    metadata,
    sa.Column("name", Text, primary_key=True),
    sa.Column("label", Text, primary_key=True),
    # For a histogram, a bucket's upper bound or "sum".
    sa.Column("part", Text, primary_key=True),
    _required("value", sa.Float(53)),
)


def _partial_index(name: str, where: Any, *columns: sa.Column, unique: bool = False) -> None:
    sa.Index(name, *columns, unique=unique, sqlite_where=where, postgresql_where=where)


_partial_index(
    "one_open_escalation", escalations.c.closed_at.is_(None), escalations.c.chat_id, unique=True
)
_partial_index("messages_to_do", messages.c.todo.is_not(None), messages.c.chat_id, messages.c.seq)
_partial_index(
    "messages_to_deliver",
    messages.c.delivery.is_not(None),
    messages.c.chat_id,
    messages.c.delivery,
    messages.c.seq,
)
_partial_index("corrected_messages", messages.c.correction.is_not(None), messages.c.at)
