"""Hold the positions unchanged from one past close to another."""

from datetime import date

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.doubts import doubtful_moves
from riskbrief.analysis.stress.portfolio import Outcome, Portfolio

MOST_DAYS_EARLIER = 7  # a date without a close takes the last close before it, if that is no older than this
# Before the window nothing has checked that closes are daily. In calendar days:
LONG_WEEKEND, LONGEST_HOLIDAY = 4, 15
MOST_NAMED = 3
DOUBTFUL_PART = 0.1  # a doubtful close is worth a warning if it makes this part of a scenario's result


def episode(portfolio: Portfolio, start: date, end: date) -> Outcome:
    """Replay the period between the last closes on or before two dates."""
    dates, observed = portfolio.book.dates, portfolio.history.observed
    first, last = observed.day_of(start), observed.day_of(end)
    if first < 0:
        return Outcome(kind="episode", missing=f"the history starts on {dates[0]}")
    if end > dates[portfolio.day]:
        return Outcome(kind="episode", missing=f"the history ends on {dates[portfolio.day]}")
    for wanted, found in ((start, first), (end, last)):
        if (wanted - dates[found]).days > MOST_DAYS_EARLIER:
            return Outcome(kind="episode", missing=f"there is no close in the week up to {wanted}")
    if first == last:
        return Outcome(kind="episode", missing=f"there is no close after {start} up to {end}")
    return _replayed(portfolio, first, last, "episode")


def worst_run(portfolio: Portfolio, length: int) -> Outcome:
    """Find and replay the worst run of `length` days, among those for which every position has a move."""
    moves, held = run_moves(portfolio, length), portfolio.at_risk
    rates, observed = portfolio.history.observed.rates[: portfolio.day + 1], portfolio.history.observed
    totals = np.zeros(len(moves))
    # This is `revalue` for each run, summed over the instruments of one currency at a time, which is far quicker.
    for currency in np.unique(observed.currency_of[held]):
        columns = held & (observed.currency_of == currency)
        rate = rates[length:, currency] / rates[:-length, currency] - 1
        totals += moves[:, columns] @ portfolio.positions.price_exposures[columns] * (1 + rate)
        totals += portfolio.positions.currency_exposures[columns].sum() * rate
    totals[_any_in_run(_is_not_daily(portfolio), length)] = np.nan
    if np.isnan(totals).all():
        return Outcome(kind="worst", missing="no run of that length has a move for every position")
    first = int(np.nanargmin(totals))
    return _replayed(portfolio, first, first + length, "worst")


def run_moves(portfolio: Portfolio, length: int) -> Floats:
    """Return the move from each close to that `length` days later: runs by instruments, NaN where it is unknown."""
    if length not in portfolio.runs:
        changes = portfolio.history.changes
        unknown = np.isnan(changes)
        levels = np.where(unknown, 0, changes).cumsum(axis=0)
        moves = levels[length:] - levels[:-length]
        np.expm1(moves, out=moves, where=portfolio.history.observed.kinds != "yield")
        for column in np.flatnonzero(unknown[1:].any(axis=0)):
            moves[_any_in_run(unknown[1:, column], length), column] = np.nan
        portfolio.runs[length] = moves
    return portfolio.runs[length][: portfolio.day + 1 - length]


def _any_in_run(steps: Flags, length: int) -> Flags:
    counts = np.append(0, steps.cumsum())
    return np.asarray(counts[length:] > counts[:-length])


def _is_not_daily(portfolio: Portfolio) -> Flags:
    """Flag the steps before the window that cross a hole, or lie among weekly or monthly closes."""
    steps = np.diff(portfolio.dates).astype(np.int64)
    wide = np.pad(steps > LONG_WEEKEND, 1)
    is_long = (steps > LONGEST_HOLIDAY) | (wide[1:-1] & (wide[:-2] | wide[2:]))
    return np.asarray(is_long & (portfolio.dates[:-1] < np.datetime64(portfolio.book.start)))


def _replayed(portfolio: Portfolio, first: int, last: int, kind: str) -> Outcome:
    history = portfolio.history
    moves = history.moves(first, last)
    pnl = portfolio.pnl(moves)
    if np.isnan(pnl).any():
        return Outcome(kind=kind, missing=_what_is_missing(portfolio, np.isnan(moves.prices), np.isnan(moves.rates)))
    estimated = portfolio.share(history.is_estimated(first, last))
    return Outcome(kind=kind, pnl=pnl, moves=moves, days=(first, last), share_estimated=estimated)


def _what_is_missing(portfolio: Portfolio, no_price: Flags, no_rate: Flags) -> str:
    instruments = portfolio.history.observed.instruments
    if codes := sorted({instruments[at].currency for at in np.flatnonzero(no_rate & portfolio.at_risk)}):
        return f"there is no exchange rate for {', '.join(codes)}"
    names = [instruments[at].name for at in np.flatnonzero(no_price & portfolio.at_risk)]
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return f"there is no price, proxy or fitted relation for {', '.join(names[:MOST_NAMED])}{more}"


def doubtful_close(portfolio: Portfolio, outcome: Outcome) -> tuple[str, date] | None:
    """Name a move before the window that looks like a fault in the prices and that the result rests on, if any."""
    book, observed = portfolio.book, portfolio.history.observed
    if outcome.days is None or outcome.pnl is None or book.dates[outcome.days[0]] >= book.start:
        return None
    first, last = outcome.days
    for column in np.argsort(-np.abs(outcome.pnl), kind="stable")[:MOST_NAMED]:
        instrument, changes = observed.instruments[column], observed.changes[:, column]
        if instrument.kind == "yield":
            continue
        found, settled = doubtful_moves(observed.dates, changes), book.doubts.get(instrument.symbol)
        for at in np.flatnonzero((found.rows >= first) & (found.rows <= last)):
            cleaned = found.where(np.arange(len(found.rows)) == at).removed_from(changes)
            with_it, without = (np.exp(np.nansum(each[first + 1 : last + 1])) for each in (changes, cleaned))
            effect, day = abs((with_it - without) * portfolio.positions.values[column]), found.dates[at].item()
            if effect > DOUBTFUL_PART * abs(outcome.total) and day not in (settled.real if settled else ()):
                return instrument.name, day
    return None
