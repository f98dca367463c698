"""Weekly and monthly mail: when it is due, and what it says of the days in between."""

import datetime
from dataclasses import dataclass

from riskbrief.analysis.interval import Interval, interval_after
from riskbrief.analysis.results import Results
from riskbrief.report.config.mail import Every
from riskbrief.report.delivery.record import Figures, LastReport


@dataclass(frozen=True)
class Review:
    every: Every
    since: datetime.date  # the close of the last report that the reader got, or else the one before they joined
    figures: Figures  # as that report printed them; empty if there was none
    interval: Interval


def _period_of(day: datetime.date, every: Every) -> datetime.date:
    return day - datetime.timedelta(day.weekday()) if every == "week" else day.replace(day=1)


def review_due(last: LastReport, results: Results, every: Every) -> Review | None:
    """A report is due once the day that it forecasts lies in a later week or month than the last one's did.

    That is the last close of the period or, if that close was never mailed, the first one after it.
    """
    if _period_of(results.target_date, every) <= _period_of(last.target_date, every):
        return None
    return Review(every, last.date, last.figures, interval_after(last.date, results))
