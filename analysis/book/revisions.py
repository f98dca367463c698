"""Which of a book's past prices a later edition has corrected."""

import datetime

import numpy as np

from riskbrief.analysis.book.packing import unpack
from riskbrief.analysis.holdings import Book
from riskbrief.analysis.results import Results
from riskbrief.analysis.same_asset import SMALLEST_CORRECTION


def revised_days(old: Book, new: Book, name: str) -> list[datetime.date]:
    """Return the days on which a symbol's or a currency's move differs. Closes that were only rescaled have none."""
    before, after = (book.closes.get(name) or book.rates.get(name) for book in (old, new))
    if not (before and after):
        return []
    was = unpack(before)
    now = unpack(after).on(was.dates)
    known = np.isfinite(now) & (now != 0)
    ratios = was.values[known] / now[known]
    return list(was.dates[known][1:][~np.isclose(ratios[1:], ratios[:-1], rtol=SMALLEST_CORRECTION)].tolist())


def first_corrected_doubt(old: Book, results: Results, new: Book) -> datetime.date | None:
    """Return the first of an edition's doubtful moves that mattered to its total and has since been corrected."""
    for doubt in results.chapters["data_checks"].tables["doubts"].rows:
        if (day := datetime.date.fromisoformat(doubt["date"])) in revised_days(old, new, doubt["instrument"]):
            return day
    return None
