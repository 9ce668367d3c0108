"""Business hours."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import get_args
from zoneinfo import ZoneInfo

from .settings import Day, Hours


def closed_until(hours: Hours, now: float) -> str | None:
    """When the team is next in, in words for a customer, or None while it is in."""
    local = datetime.fromtimestamp(now, ZoneInfo(hours.timezone))
    for start, end in _shifts(hours, local):
        if local < end:
            return None if start <= local else f"{start:%A} {start.day} {start:%B, %H:%M %Z}"
    return None


def _shifts(hours: Hours, local: datetime) -> Iterator[tuple[datetime, datetime]]:
    # From yesterday, whose night shift may still be running, to past every holiday.
    for offset in range(-1, 8 + 7 * len(hours.holidays)):
        day = local.date() + timedelta(days=offset)
        if day in hours.holidays:
            continue
        midnight = datetime.combine(day, time(), local.tzinfo)
        shifts = hours.days.get(get_args(Day)[day.weekday()], ()) if hours.days else ["00:00-24:00"]
        for shift in sorted(shifts):
            start, end = (
                midnight + timedelta(hours=int(clock[:2]), minutes=int(clock[3:]))
                for clock in shift.split("-")
            )
            yield start, end if end > start else end + timedelta(days=1)
