"""The supervisor's charts, log and exports."""

import csv
import io
import json
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timezone
from typing import Any

import sqlalchemy as sa

from ..escalation.cards import MASK
from ..escalation.schema import Text, chats, escalations, log, messages
from ..escalation.store import Record, Store, Transaction
from ..respond.redact import redact

_PAGE = 2000


def statistics_for(tx: Transaction, days: int) -> dict[str, Any]:
    size = 3600 if days <= 2 else 86400
    count = days * 86400 // size
    first = (int(tx.now) // size - count + 1) * size
    starts = range(first, first + count * size, size)

    said = [_messages_within(tx, start, size) for start in starts]
    rated = [_chats_by_rating(tx, start, size) for start in starts]
    names = ("chat_id", "reason", "needless", "opened_at", "claimed_at")
    query = sa.select(*(escalations.c[name] for name in names))
    cases = tx.all(query.where(escalations.c.opened_at >= first))
    opened = defaultdict(list)
    for case in cases:
        opened[int(case.opened_at - first) // size].append(case)

    every_message = [group for bucket in said for group in bucket]
    ratings: Counter[int | None] = sum(rated, Counter())
    totals = _figures(every_message, ratings, cases)
    waits, escalated = _waits(cases), len({case.chat_id for case in cases})
    acknowledged = (
        sa.select(messages.c.acknowledgement, sa.func.count())
        .where(messages.c.sender == "bot", messages.c.at >= first)
        .where(messages.c.acknowledgement.is_not(None))
        .group_by(messages.c.acknowledgement)
    )
    emotions: Counter[str] = Counter()
    for group in every_message:
        emotions[group.emotion] += group.count
    return {
        "bucket_seconds": size,
        "totals": totals
        | {
            "needless": sum(case.needless for case in cases),
            # A chat from before the period may escalate within it.
            "escalation_rate": min(1, escalated / totals["chats"]) if totals["chats"] else None,
            "p90_wait": waits[(9 * len(waits) + 9) // 10 - 1] if waits else None,
        },
        "series": [
            {"at": start, **_figures(said[index], rated[index], opened[index])}
            for index, start in enumerate(starts)
        ],
        "emotions": {label: count for label, count in emotions.most_common() if label},
        "reasons": dict(Counter(case.reason for case in cases).most_common()),
        "ratings": {str(score): ratings[score] for score in range(1, 6)},
        "acknowledgements": {"generated": 0, "template": 0} | dict(tx.run(acknowledged).all()),
    }


def log_query(words: str, kind: str | None, chat_id: str | None) -> Any:
    """The log's entries that hold every word."""
    query = sa.select(log)
    columns = (log.c.action, log.c.actor, log.c.chat_id, log.c.model, log.c.detail)
    searched = [sa.func.lower(column, type_=Text) for column in columns]
    for word in words.lower().split():
        query = query.where(sa.or_(*(text.contains(word, autoescape=True) for text in searched)))
    if kind:
        query = query.where(log.c.kind == kind)
    return query.where(log.c.chat_id == chat_id) if chat_id else query


def page(tx: Transaction, query: Any, before: int | None, limit: int) -> list[Record]:
    """Rows by falling id."""
    id = query.selected_columns.id
    return tx.all((query.where(id < before) if before else query).order_by(id.desc()).limit(limit))


def escalations_query() -> Any:
    names = "id chat_id reason status outcome priority team agent needless"
    names += " opened_at claimed_at closed_at"
    own = (escalations.c[name] for name in names.split())
    return sa.select(*own, chats.c.channel, chats.c.customer_id, chats.c.rating).join(chats)


def as_csv(store: Store, query: Any) -> Iterator[str]:
    """Any number of rows, a page at a time, with no transaction held open between pages."""
    yield _csv_lines([list(query.selected_columns.keys())])
    before = None
    while True:
        with store.reading() as tx:
            rows = page(tx, query, before, _PAGE)
        if not rows:
            return
        yield _csv_lines([_cell(*item) for item in vars(row).items()] for row in rows)
        before = rows[-1].id


def corrections(tx: Transaction) -> list[Record]:
    query = sa.select(messages.c.text, messages.c.correction, chats.c.customer_name).join(chats)
    corrected = query.where(messages.c.correction.is_not(None), messages.c.text != "")
    return tx.all(corrected.order_by(messages.c.at))


def as_training_lines(corrected: Iterable[Record]) -> str:
    """Corrections, with personal data removed, as `rasa train` reads them from data/emotion/."""
    return "".join(json.dumps({"text": _anonymous(m), **m.correction}) + "\n" for m in corrected)


def _anonymous(message: Record) -> str:
    """Also without what the desk knows to be personal, and a recogniser might miss."""
    text = re.sub(rf"(?:{MASK}[^\w{MASK}]{{0,3}})+\d(?:\W?\d){{3}}", "[CARD]", redact(message.text))
    for name in re.findall(r"\w{2,}", message.customer_name or ""):
        text = re.sub(rf"(?i)(?<![\w\[]){name}\b", "[NAME]", text)
    return text


def _within(column: Any, start: float, size: float) -> Any:
    return sa.and_(column >= start, column < start + size)


def _messages_within(tx: Transaction, start: float, size: float) -> list[Record]:
    groups = (messages.c.emotion, messages.c.unclear)
    query = sa.select(*groups, sa.func.count().label("count")).group_by(*groups)
    sent = _within(messages.c.at, start, size)
    return tx.all(query.where(messages.c.sender == "customer", sent))


def _chats_by_rating(tx: Transaction, start: float, size: float) -> Counter[int | None]:
    query = sa.select(chats.c.rating, sa.func.count()).group_by(chats.c.rating)
    started = query.where(chats.c.turns > 0, _within(chats.c.started_at, start, size))
    return Counter(dict(tx.run(started).all()))


def _figures(said: Sequence[Record], ratings: dict[Any, int], cases: Sequence[Record]) -> dict:
    sent, waits = sum(group.count for group in said), _waits(cases)
    scored = {score: count for score, count in ratings.items() if score}
    return {
        "chats": sum(ratings.values()),
        "messages": sent,
        "escalations": len(cases),
        "fallback_rate": _share(sum(group.count for group in said if group.unclear), sent),
        "median_wait": statistics.median(waits) if waits else None,
        "mean_rating": _share(sum(s * n for s, n in scored.items()), sum(scored.values())),
    }


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _waits(cases: Sequence[Record]) -> list[float]:
    waited = (case for case in cases if case.claimed_at and case.reason != "takeover")
    return sorted(case.claimed_at - case.opened_at for case in waited)


def _cell(name: str, value: Any) -> Any:
    if value is not None and (name == "at" or name.endswith("_at")):
        return datetime.fromtimestamp(value, timezone.utc).isoformat(timespec="seconds")
    # A spreadsheet would run it as a formula.
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return value


def _csv_lines(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()
