"""The change in a book's numbers between two editions, as page one and the diff both give it."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from riskbrief.analysis.book.change import CAUSES, Split
from riskbrief.analysis.book.context import BookContext, largest
from riskbrief.analysis.book.earlier import as_valued, earlier_of
from riskbrief.analysis.book.revisions import revised_days
from riskbrief.analysis.changes.causes import Move, backwards
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.holdings import with_earlier
from riskbrief.analysis.inputs import Inputs, Previous
from riskbrief.analysis.results import Results, Table
from riskbrief.analysis.tables import table

MOST_BEHIND = 5
DECIMALS = 4  # of a sum of money


class Behind(NamedTuple):
    """What each position adds to each cause of the change in the main VaR, in money."""

    every: Table  # a row for each instrument, and a column for each cause
    largest: Table  # for each cause, a row for each of the few instruments that matter most


class BookChange(Struct, frozen=True, kw_only=True):
    """What the diff of two editions of a book has beyond that of a series."""

    currency: str
    by_position: Table
    largest: Table
    opened: list[str]  # instruments
    closed: list[str]
    revised: list[str]  # symbols and currencies whose past moves differ


class Printed(NamedTuple):
    """One edition of a book."""

    inputs: Inputs
    results: Results
    summary: Previous


def book_change(old: Printed, new: Printed) -> tuple[dict[str, Move], BookChange]:
    """Split the change in each measure. The later edition's data is used, as on its own page one."""
    if old.inputs.book is None or new.inputs.book is None:
        raise InputError("one edition is of a book and the other of a single series, so they cannot be compared")
    if new.results.date < old.results.date:
        moves, change = book_change(new, old)
        tables = {"by_position": _negated(change.by_position), "largest": _negated(change.largest)}
        return {n: backwards(x) for n, x in moves.items()}, replace(
            change, opened=change.closed, closed=change.opened, **tables
        )
    before, after = old.inputs.book, new.inputs.book
    if before.currency and after.currency and before.currency != after.currency:
        raise InputError(
            f"one book is in {before.currency} and the other in {after.currency}, so they cannot be compared"
        )
    earlier = earlier_of(after, as_valued(before, old.results), (), before, with_earlier(after, new.inputs.earlier))
    inputs = replace(new.inputs, previous=old.summary, earlier=earlier)
    context = BookContext(inputs)
    if (split := context.split(longer=True)) is None:
        raise InputError(f"the later edition has too little history before {old.results.date} to explain the change")
    printed = {name: value for name, value in new.summary.headline.items() if value is not None}
    moves = {name: with_remainder(split, name, printed[name], inputs) for name in split.parts if name in printed}
    behind = positions_behind(context, split)
    was, now = ({each.instrument for each in book.today.positions} for book in (before, after))
    return moves, BookChange(
        currency=str(new.results.chapters["summary"].values["currency"]),
        by_position=behind.every,
        largest=behind.largest,
        opened=sorted(now - was),
        closed=sorted(was - now),
        revised=[name for name in (*before.closes, *before.rates) if revised_days(before, after, name)],
    )


def _negated(found: Table) -> Table:
    columns = {name: [0.0 - x if isinstance(x, float) else x for x in cells] for name, cells in found.columns.items()}
    return replace(found, columns=columns)


def with_remainder(split: Split, measure: str, new: float, inputs: Inputs) -> Move:
    """Add the difference between what the earlier edition printed and what its holdings give on today's data."""
    previous = inputs.previous
    printed = previous.headline.get(measure) if previous else None
    old, causes = split.old[measure] if printed is None else printed, dict(split.parts[measure])
    other = "revisions"
    if previous and (previous.code, previous.settings.study) != (inputs.code, inputs.settings.study):
        other = "code" if previous.code != inputs.code else "settings"
    remainder = new - old - sum(causes.values())
    causes[other] = remainder if abs(remainder) > 1e-8 * max(old, new) else 0.0  # stored numbers have ten digits
    parts = {cause: round(part, DECIMALS) + 0.0 for cause, part in causes.items()}
    return Move(old, new, round(new - old, DECIMALS) + 0.0, parts)


def positions_behind(context: BookContext, split: Split) -> Behind:
    names, rows = np.unique(context.names, return_inverse=True)
    parts = {cause: np.bincount(rows, split.by_position[cause]) for cause in CAUSES}
    traded = np.bincount(rows, split.traded)
    moved = np.any([traded, *parts.values()], axis=0)
    every = {name: values[moved] for name, values in ({"instrument": names, "traded": traded} | parts).items()}
    top = [(cause, row) for cause in CAUSES for row in largest(np.abs(parts[cause]).round(), MOST_BEHIND)]
    few = {
        "cause": [cause for cause, _ in top],
        "instrument": [names[row] for _, row in top],
        "part": [parts[cause][row] for cause, row in top],
        "traded": [traded[row] for _, row in top],
    }
    return Behind(table(every, key="instrument"), table(few, key=("cause", "instrument"), export=False))
