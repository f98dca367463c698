"""Whether a VaR seems to know its own day's profit or loss, as it does when its rows are dated a day early.

An honest VaR rises the day after a large move. It may also rise before one, as when a position grows, but then the
move is ordinary when measured against the new VaR. So a rise that comes with a move that is still large is suspect.
"""

from typing import NamedTuple

import numpy as np

from riskbrief.analysis.arrays import Floats

# The same-day correlation must be at least this many standard errors, of 1 / sqrt(days) each.
LEAST_STANDARD_ERRORS = 3.5
# Changes of position alone do not reach this, even if the position moves by a third on an ordinary day.
PLAIN_COPY = 0.75


class Foresight(NamedTuple):
    same_day: float  # the correlation of the VaR's change with the size of that day's move
    day_before: float  # and with that of the day before
    suspect: bool


def _scores(values: Floats) -> Floats:
    """Exponential scores of the ranks. They stress the largest values, which alone move a historical VaR."""
    _, group, counts = np.unique(np.round(values, 9), return_inverse=True, return_counts=True)
    return np.asarray(-np.log((len(values) - np.cumsum(counts) + counts / 2) / len(values))[group])


def _standardised(values: Floats) -> Floats:
    centred = values - values.mean()
    return np.asarray(centred / centred.std()) if centred.std() > 1e-9 else np.zeros_like(values)


def _sizes(moves: Floats) -> Floats:
    """A loss counts twice, because some models react to losses only."""
    return _standardised(_scores(np.abs(moves)) + _scores(-moves))


def foresight(realized: Floats, var: Floats) -> Foresight:
    """Judge one VaR. Both arrays have one value per day, in the same units; days whose VaR is no loss are skipped."""
    realized, var = realized[var > 0], var[var > 0]
    if len(var) < 10:
        return Foresight(0.0, 0.0, False)
    change, sizes = _standardised(_scores(var[1:] / var[:-1])), _sizes(realized / var)
    today, yesterday = _standardised(sizes[1:]), _standardised(sizes[:-1])
    same_day, day_before = float((change * today).mean()), float((change * yesterday).mean())
    # What the day before explains is taken out, since large moves come in runs. The rest must match its own day
    # better than it does at any other offset.
    rest = _standardised(change - day_before * yesterday)
    by_offset = np.fft.irfft(np.fft.rfft(rest) * np.conj(np.fft.rfft(today)), len(rest)) / len(rest)
    stands_out = by_offset[0] > max(by_offset[1:].max(), LEAST_STANDARD_ERRORS / np.sqrt(len(rest)))
    # A VaR that is a multiple of the day's move leaves every move the same size against it.
    copies = (change * _standardised(_scores(np.abs(realized[1:]) / var[:-1]))).mean() > PLAIN_COPY
    return Foresight(same_day, day_before, bool(stands_out or copies))
