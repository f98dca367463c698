"""The present moment. Call it as `clock.now()`, so that a test can set it."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def new_york_date(moment: datetime) -> date:
    return moment.astimezone(ZoneInfo("America/New_York")).date()


def today() -> date:
    """The date in New York, which is the one that FRED's freshness is judged by."""
    return new_york_date(now())
