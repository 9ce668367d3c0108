"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "attempts",
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("since", sa.Float(53), nullable=False),
        sa.Column("used", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("subject"),
    )
    op.create_table(
        "canned",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "chats",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text()),
        sa.Column("customer_id", sa.Text()),
        sa.Column("customer_name", sa.Text()),
        sa.Column("started_at", sa.Float(53), nullable=False),
        sa.Column("spoken_at", sa.Float(53), nullable=False),
        sa.Column("changed_at", sa.Float(53), nullable=False),
        sa.Column("ended_at", sa.Float(53)),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("last_seq", sa.Integer(), nullable=False),
        sa.Column("last_customer_seq", sa.Integer()),
        sa.Column("turns", sa.Integer(), nullable=False),
        sa.Column("trail", sa.JSON()),
        sa.Column("risk", sa.Float(53), nullable=False),
        sa.Column("emotion", sa.Text()),
        sa.Column("slots", sa.JSON()),
        sa.Column("form", sa.Text()),
        sa.Column("form_question", sa.JSON()),
        sa.Column("handed_back", sa.Boolean(), nullable=False),
        sa.Column("tracker_elsewhere", sa.Boolean(), nullable=False),
        sa.Column("customer_typed_at", sa.Float(53), nullable=False),
        sa.Column("agent_typed_at", sa.Float(53), nullable=False),
        sa.Column("rating_wanted", sa.Boolean(), nullable=False),
        sa.Column("rating", sa.Integer()),
        sa.Column("rating_comment", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_chats_changed_at", "chats", ["changed_at"])
    op.create_index("ix_chats_customer_id", "chats", ["customer_id"])
    op.create_index("ix_chats_spoken_at", "chats", ["spoken_at"])
    op.create_index("ix_chats_started_at", "chats", ["started_at"])
    op.create_table(
        "staff",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("teams", sa.JSON(), nullable=False),
        sa.Column("capacity", sa.Integer(), nullable=False),
        sa.Column("presence", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.Float(53), nullable=False),
        sa.Column("rested_at", sa.Float(53), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "escalations",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("chat_id", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("reasons", sa.JSON(), nullable=False),
        sa.Column("evidence", sa.JSON(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("intent", sa.Text()),
        sa.Column("team", sa.Text()),
        sa.Column("agent", sa.Text()),
        sa.Column("contact", sa.JSON()),
        sa.Column("alert", sa.Text()),
        sa.Column("unanswered", sa.Integer(), nullable=False),
        sa.Column("abusive", sa.Boolean(), nullable=False),
        sa.Column("warned", sa.Boolean(), nullable=False),
        sa.Column("needless", sa.Boolean(), nullable=False),
        sa.Column("outcome", sa.Text()),
        sa.Column("opened_at", sa.Float(53), nullable=False),
        sa.Column("claimed_at", sa.Float(53)),
        sa.Column("assigned_at", sa.Float(53)),
        sa.Column("closed_at", sa.Float(53)),
        sa.Column("due_at", sa.Float(53)),
        sa.Column("overdue_reported", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_escalations_assigned_at", "escalations", ["assigned_at"])
    op.create_index("ix_escalations_chat_id", "escalations", ["chat_id"])
    op.create_index("ix_escalations_opened_at", "escalations", ["opened_at"])
    op.create_index(
        "one_open_escalation",
        "escalations",
        ["chat_id"],
        unique=True,
        sqlite_where=sa.text("closed_at IS NULL"),
        postgresql_where=sa.text("closed_at IS NULL"),
    )
    op.create_index("the_queue", "escalations", ["status", "priority", "opened_at"])
    op.create_table(
        "log",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("at", sa.Float(53), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text()),
        sa.Column("chat_id", sa.Text()),
        sa.Column("model", sa.Text()),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_log_chat_id", "log", ["chat_id"])
    op.create_table(
        "messages",
        sa.Column("chat_id", sa.Text(), nullable=False),
        sa.Column("seq", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("sender", sa.Text(), nullable=False),
        sa.Column("author", sa.Text()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("at", sa.Float(53), nullable=False),
        sa.Column("extras", sa.JSON()),
        sa.Column("reply_to", sa.Integer()),
        sa.Column("todo", sa.Text()),
        sa.Column("delivery", sa.Text()),
        sa.Column("reading", sa.JSON()),
        sa.Column("emotion", sa.Text()),
        sa.Column("intent", sa.Text()),
        sa.Column("abusive", sa.Boolean(), nullable=False),
        sa.Column("unclear", sa.Boolean(), nullable=False),
        sa.Column("acknowledgement", sa.Text()),
        sa.Column("correction", sa.JSON()),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("chat_id", "seq"),
        sa.UniqueConstraint("chat_id", "sender", "id", name="one_message_for_an_id"),
    )
    op.create_index(
        "corrected_messages",
        "messages",
        ["at"],
        sqlite_where=sa.text("correction IS NOT NULL"),
        postgresql_where=sa.text("correction IS NOT NULL"),
    )
    op.create_index(
        "messages_for_charts", "messages", ["sender", "at", "emotion", "unclear", "acknowledgement"]
    )
    op.create_index(
        "messages_to_deliver",
        "messages",
        ["chat_id", "delivery", "seq"],
        sqlite_where=sa.text("delivery IS NOT NULL"),
        postgresql_where=sa.text("delivery IS NOT NULL"),
    )
    op.create_index(
        "messages_to_do",
        "messages",
        ["chat_id", "seq"],
        sqlite_where=sa.text("todo IS NOT NULL"),
        postgresql_where=sa.text("todo IS NOT NULL"),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("chat_id", sa.Text(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("next_at", sa.Float(53), nullable=False),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_outbox_chat_id", "outbox", ["chat_id"])
    op.create_index("ix_outbox_next_at", "outbox", ["next_at"])
    op.create_table(
        "tokens",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.Float(53), nullable=False),
        sa.ForeignKeyConstraint(["name"], ["staff.name"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("hash"),
    )
    op.create_table(
        "tracker_turns",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("chat_id", sa.Text(), nullable=False),
        sa.Column("opening", sa.JSON(), nullable=False),
        sa.Column("events", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("tracker_turns_of_a_chat", "tracker_turns", ["chat_id", "id"])
