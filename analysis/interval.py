"""What happened over the days since an earlier close, read from the results alone."""

import datetime
from typing import NamedTuple

from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.position import share_of_value
from riskbrief.analysis.results import Results


class Interval(NamedTuple):
    """Sizes are in the units of page one's chart: shares of value for a series, and money for a book."""

    days: int
    exceptions: int
    worst_date: str
    worst: float  # the lowest result of a day, negative for a loss
    lowest_var: float
    highest_var: float


def interval_after(date: datetime.date, results: Results) -> Interval:
    """The trading days after `date` up to the edition's close, of which there is at least one."""
    *past, tomorrow = results.chapters["recent_days"].tables["recent_days"].rows
    days = [row for row in past if row["date"] > str(date)] or past[-1:]
    worst = min(days, key=lambda row: row["realized"])
    risks = [row[MAIN_VAR.name] for row in (*days, tomorrow) if row[MAIN_VAR.name] is not None]
    exceptions = sum(row["exception"] for row in days)

    def size(loss: float) -> float:
        return loss if results.kind == "book" else share_of_value(loss, results.settings.report.position)

    return Interval(len(days), exceptions, worst["date"], -size(-worst["realized"]), size(min(risks)), size(max(risks)))
