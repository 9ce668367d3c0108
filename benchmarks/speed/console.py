"""The calls behind the console's pages, with 100,000 stored conversations."""

import time
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from fastapi.testclient import TestClient

from benchmarks.speed.messages import Messages
from benchmarks.speed.timing import seconds
from rasa_attune import EmotionModel
from rasa_attune.desk import accounts
from rasa_attune.desk.app import create_app
from rasa_attune.escalation import schema
from rasa_attune.escalation.store import Store
from rasa_attune.settings import Settings
from tests.stack import free_port

CHATS, TURNS, DAYS, OPEN_CASES = 100_000, 4, 30, 200
CALLS = {
    "the queue": "/api/escalations",
    "closed cases": "/api/escalations?status=closed&limit=50",
    "a conversation": "/api/conversations/c50000",
    "the live view": "/api/conversations",
    "one customer's chats": "/api/conversations?customer=u77",
    "the poll for changes": "/api/changes",
    "reports, 7 days": "/api/stats?days=7",
    "reports, 30 days": "/api/stats?days=30",
    "the log": "/api/log",
    "a log search that finds nothing": "/api/log?q=zebra",
    "metrics": "/metrics",
}


def run(messages: Messages) -> None:
    with TemporaryDirectory() as state:
        store = Store(Settings(state_dir=state, rasa_url=f"http://127.0.0.1:{free_port()}"))
        _fill(store, messages.questions[:500])
        accounts.add(store, None, "sue", "supervisor")
        with store.writing() as tx:
            headers = {"Authorization": f"Bearer {accounts.issue(tx, 'sue', accounts.API)}"}
        size = sum(file.stat().st_size for file in Path(state).glob("*.db")) / 1e6
        print(f"The console, with {CHATS:,} conversations in {size:.0f} MB of SQLite:")
        with TestClient(create_app(store), headers=headers) as http:
            for name, path in CALLS.items():
                times = [seconds(lambda p=path: http.get(p).raise_for_status()) for _ in range(5)]
                print(f"  {name}: {np.median(times) * 1000:.0f} ms")


def _fill(store: Store, texts: list[str]) -> None:
    """Evenly over the last month. One chat in twenty escalated, and the latest cases are open."""
    said, now = cycle(list(EmotionModel.load().stream(texts))), time.time()
    for first in range(0, CHATS, 5000):
        rows = {
            table: [] for table in (schema.chats, schema.messages, schema.log, schema.escalations)
        }
        for number in range(first, first + 5000):
            id, at = f"c{number}", now - DAYS * 86400 * (1 - number / CHATS)
            times = {"started_at": at, "spoken_at": at, "changed_at": at}
            counts = {"turns": TURNS, "last_seq": 2 * TURNS, "last_customer_seq": 2 * TURNS - 1}
            who = {"id": id, "channel": "desk", "customer_id": f"u{number % 30_000}"}
            rows[schema.chats].append(who | times | counts)
            for seq in range(1, 2 * TURNS, 2):
                text, reading = next(said)
                line = {"chat_id": id, "at": at, "text": text, "reading": None, "emotion": None}
                heard = {"sender": "customer", "reading": reading, "emotion": reading["emotion"]}
                rows[schema.messages].append(line | heard | {"seq": seq, "id": str(seq)})
                rows[schema.messages].append(
                    line | {"sender": "bot", "seq": seq + 1, "id": str(seq)}
                )
                entry = {"kind": "decision", "action": "answer", "model": reading["model"]}
                detail = f"message {seq}; intent track_order; {reading['emotion']} 0.80"
                rows[schema.log].append(entry | {"chat_id": id, "at": at, "detail": detail})
            if number % 20 == 0:
                closed = None if number >= CHATS - 20 * OPEN_CASES else at + 300
                case = {
                    "chat_id": id,
                    "reason": "requested",
                    "reasons": ["requested"],
                    "priority": 2,
                }
                case |= {"evidence": {}, "opened_at": at, "claimed_at": closed, "closed_at": closed}
                rows[schema.escalations].append(
                    case | {"status": "resolved" if closed else "queued"}
                )
        with store.writing() as tx:
            for table, batch in rows.items():
                tx.connection.execute(table.insert(), batch)
