"""The days of a book whose instruments trade on different ones."""

from collections.abc import Sequence

import numpy as np

from riskbrief.analysis.arrays import Dates
from riskbrief.analysis.book.packing import Closes

SATURDAY = 5
# When this many instruments all stand still, their closes were copied over a holiday.
FEWEST_TO_SEE_HOLIDAYS = 5


def book_days(series: Sequence[Closes]) -> Dates:
    """Return each day on which any of the series has a close. A day of the weekend counts only if all trade on it."""
    first = min(closes.dates[0] for closes in series)
    span = np.arange(first, max(closes.dates[-1] for closes in series) + 1)
    weekdays = (span.astype(np.int64) + 3) % 7
    traded, usual = np.zeros(len(span), dtype=bool), np.ones(7, dtype=bool)
    for closes in series:
        days = (closes.dates - first).astype(np.int64)
        moved = days[np.diff(closes.values, prepend=np.nan) != 0]
        traded[moved if len(series) >= FEWEST_TO_SEE_HOLIDAYS else days] = True
        usual[SATURDAY:] &= np.bincount(weekdays[moved], minlength=7)[SATURDAY:] > len(moved) / 20
    return span[traded & usual[weekdays]]
