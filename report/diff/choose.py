"""Find the edition for a date, or for words such as "a week ago", and say how to build one that is missing."""

import datetime
import re
from collections.abc import Callable

from riskbrief.analysis.errors import InputError
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.store import EditionStore


def _end_before(day: datetime.date, months: int) -> datetime.date:
    return day.replace(month=day.month - (day.month - 1) % months, day=1) - datetime.timedelta(1)


EARLIER: dict[str, Callable[[datetime.date], datetime.date]] = {
    "week-ago": lambda day: day - datetime.timedelta(7),
    "month-end": lambda day: _end_before(day, 1),
    "quarter-end": lambda day: _end_before(day, 3),
    "year-end": lambda day: _end_before(day, 12),
}


def phrase_in(text: str) -> str | None:
    """Return the key of EARLIER that the text means, if any: "The last month end" is "month-end"."""
    words = [word for word in re.split(r"[\s_-]+", text.lower()) if word not in ("", "a", "one", "the", "last")]
    return phrase if (phrase := "-".join(words)) in EARLIER else None


def _last_close(day: datetime.date, later: Edition) -> datetime.date:
    """The later edition's own closes say which days had one."""
    dates = later.inputs.prices.dates
    return max(each for each in dates if each <= day) if dates[0] <= day <= dates[-1] else day


def missing(store: EditionStore, day: datetime.date, later: Edition, meaning: str = "") -> InputError:
    close = _last_close(day, later)
    problem = f"{store.folder} has no edition {day}{meaning}"
    if close != day:
        problem += f", which had no close; the last before it was {close}"
    if store.on(close):
        return InputError(problem)
    holdings = "" if later.inputs.book is None else ", and the holdings of that day"
    return InputError(
        f"{problem}; to build it, run `riskbrief backfill --from {close} --to {close}` "
        f"with the settings and data options of your `riskbrief build`{holdings}"
    )


def earlier_edition(phrase: str, new: Edition) -> Edition:
    """Return the edition of the last close on or before the day that the phrase means, counted from `new`."""
    store, date = EditionStore(new.folder.resolve().parent), new.manifest.date
    close = _last_close(EARLIER[phrase](date), new)
    if found := store.on(close):
        return found
    meaning = "a week" if phrase == "week-ago" else f"the last {phrase}"
    raise missing(store, close, new, f" ({meaning} before {date})")
