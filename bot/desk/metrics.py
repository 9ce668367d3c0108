"""Prometheus metrics: the totals that every process adds to, and the present state."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from types import SimpleNamespace
from typing import Any

import sqlalchemy as sa
from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.utils import floatToGoString

from ..escalation import roster
from ..escalation.decision import ACTIVE, QUEUED, WAITING
from ..escalation.meter import BOUNDS, SUM
from ..escalation.schema import counters, escalations, messages, outbox
from ..escalation.store import Transaction

# Each total's label, and its help.
_TOTALS = {
    "turns": (None, "Customers' messages that Rasa has handled"),
    "emotions": ("emotion", "Readings, by their top label"),
    "escalations": ("reason", "Escalations opened, by their first reason"),
    "acknowledgements": ("source", "Acknowledgements sent"),
    "templates": ("cause", "Why a template was sent in place of a generated sentence"),
    "fallbacks": ("kind", "Turns that were unclear, delayed or failed"),
    "stage_seconds": ("stage", "Time in each stage of a turn"),
    "reading_scores": ("score", "Scores of the readings"),
}
# Fewer readings than the least would show chance as drift.
_DRIFT_READINGS, _LEAST_DRIFT_READINGS = 5000, 200
_DAY = 86_400


def exposition(tx: Transaction, rasa_up: int) -> bytes:
    families = [*_totals(tx), *_present(tx, rasa_up)]
    collector: Any = SimpleNamespace(collect=lambda: families)
    return generate_latest(collector)


def drift(now: Counter[str], before: Counter[str]) -> float:
    """The share of readings that would have to change label for the two mixes to match."""
    gaps = (now[label] / now.total() - before[label] / before.total() for label in now | before)
    return sum(map(abs, gaps)) / 2


def _totals(tx: Transaction) -> Iterator[Metric]:
    stored: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for row in tx.all(sa.select(counters)):
        stored[row.name][row.label][row.part] = row.value
    for name, (label_name, meaning) in _TOTALS.items():
        kind = HistogramMetricFamily if name in BOUNDS else CounterMetricFamily
        family: Any = kind(f"attune_{name}", meaning, labels=[label_name] if label_name else [])
        for label, parts in sorted(stored[name].items()):
            if bounds := BOUNDS.get(name):
                counts = accumulate(parts.get(str(bound), 0) for bound in bounds)
                buckets = list(zip(map(floatToGoString, bounds), counts, strict=True))
                family.add_metric([label], buckets, parts[SUM])
            else:
                family.add_metric([label], parts[""])
        yield family


def _present(tx: Transaction, rasa_up: int) -> Iterator[Metric]:
    def gauge(name: str, meaning: str, value: float) -> Metric:
        return GaugeMetricFamily(f"attune_{name}", meaning, value)

    def count(table: sa.Table, *conditions: Any) -> int:
        return tx.value(sa.select(sa.func.count()).select_from(table).where(*conditions))

    def age(column: Any, condition: Any) -> float:
        return tx.now - (tx.value(sa.select(sa.func.min(column)).where(condition)) or tx.now)

    cases = GaugeMetricFamily("attune_open_escalations", "Open escalations", labels=["status"])
    for status in (QUEUED, WAITING, ACTIVE):
        cases.add_metric([status], count(escalations, escalations.c.status == status))
    yield cases
    longest = age(escalations.c.opened_at, roster.UNCLAIMED)
    yield gauge("queue_age_seconds", "The longest wait of an unclaimed escalation", longest)
    backlog = messages.c.todo.is_not(None)
    yield gauge("backlog_messages", "Messages that await Rasa", count(messages, backlog))
    yield gauge("backlog_age_seconds", "The longest wait for Rasa", age(messages.c.at, backlog))
    yield gauge("unsent_webhooks", "Webhook calls yet to arrive", count(outbox))
    online = sum(member.presence == roster.ONLINE for member in roster.everyone(tx))
    yield gauge("staff_online", "Staff who are online", online)
    yield gauge("rasa_up", "Rasa replicas that can serve a turn", rasa_up)
    if tx.redis:
        yield gauge("redis_up", "Whether Redis answers", tx.redis.answers())
    now = _emotions(tx, messages.c.at > tx.now - _DAY)
    before = _emotions(tx, messages.c.at <= tx.now - _DAY)
    if min(now.total(), before.total()) >= _LEAST_DRIFT_READINGS:
        yield gauge("emotion_drift", "The mix of emotions against a day ago", drift(now, before))


def _emotions(tx: Transaction, period: Any) -> Counter[str]:
    read = sa.select(messages.c.emotion).where(
        messages.c.sender == "customer", messages.c.emotion.is_not(None), period
    )
    return Counter(tx.column(read.order_by(messages.c.at.desc()).limit(_DRIFT_READINGS)))
