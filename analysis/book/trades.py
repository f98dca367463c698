"""A book after some proposed trades."""

from collections.abc import Sequence

from riskbrief.analysis.book.history import History, instrument_of
from riskbrief.analysis.book.valuation import Positions
from riskbrief.analysis.holdings import Position, Snapshot


def after_trades(history: History, today: Snapshot, trades: Sequence[Position]) -> Positions:
    """Add trades, done at the last close, to the holdings. The history must cover the instruments of both."""
    last = len(history.observed.dates) - 1
    close = history.observed.dates[last].item()
    held = history.positions(today, last)
    values, sensitivities = held.values.copy(), held.sensitivities.copy()
    for trade in trades:
        column = history.observed.columns[instrument_of(trade)]
        traded = history.positions(Snapshot(close, (trade,)), last)
        values[column] += traded.values[column]
        sensitivities[column] = traded.sensitivities[column]
    return Positions(values, sensitivities, held.funded, held.exposed)
