"""Ask the network: about many days of one series, or about the last day of many series."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats, Ints
from riskbrief.analysis.fits import Period
from riskbrief.analysis.pooled.features import Picks, features_of
from riskbrief.analysis.pooled.history import History
from riskbrief.analysis.pooled.implied import implied_of
from riskbrief.analysis.pooled.network import Network, Weights, curves_of, shipped_weights
from riskbrief.analysis.volatility.curves import Curves

LAST_TRAINING_DAY = date(2015, 12, 31)
FIRST_DAY = 249  # the index of the 250th return, before which the network was never trained
# On eras left out of training, 1.08% of days fell beyond the 99% VaR. This much more width brought that to 1%.
MARGIN = 1.02
_WINDOWS_AT_ONCE = 24  # keeps the running means in the processor's cache


@dataclass(frozen=True)
class Questions:
    """All that the network is told about some days: one row for each."""

    weights: Weights
    scale: Floats
    features: Floats  # in the order of `weights.scaling.names`
    implied_known: Flags
    implied_weight: Floats
    implied_signals: Floats

    @property
    def _columns(self) -> tuple[Any, ...]:
        return self.scale, self.features, self.implied_known, self.implied_weight, self.implied_signals

    def __getitem__(self, which: slice | Ints) -> "Questions":
        return Questions(self.weights, *(column[which] for column in self._columns))

    @staticmethod
    def joined(parts: Sequence["Questions"]) -> "Questions":
        columns = zip(*(part._columns for part in parts), strict=True)
        return Questions(parts[0].weights, *map(np.concatenate, columns))

    def curves(self, days: int = 1, seed: Network | None = None) -> Curves:
        """The distribution of the log return over the next `days` trading days: by all seeds, or by one of them."""
        ensemble = self.weights.ensemble(days)
        outputs = (seed or ensemble.mean).outputs(self.weights.scaling.inputs(self.features, days))
        stretch = np.exp((self.implied_signals * ensemble.implied).sum(axis=1))
        values = curves_of(outputs) * (MARGIN * np.sqrt(days) * self.scale * stretch)[:, None]
        return Curves(values, values)


def _questions(history: History, picks: Picks, weights: Weights) -> Questions:
    features = features_of(history, picks)
    implied, matrix = implied_of(history, features, picks), weights.scaling.matrix(features.columns)
    return Questions(weights, features.scale, matrix, implied.known, implied.weight, implied.signals)


def over_periods(history: History, periods: Sequence[Period], weights: Weights | None = None) -> Questions:
    """Every day of the periods, in order, for one series. A day uses nothing from before its period's fit window."""
    days = np.concatenate([np.arange(period.start, period.stop) for period in periods])
    starts = np.repeat([period.fit_window.start for period in periods], [each.stop - each.start for each in periods])
    distinct, windows = np.unique(starts, return_inverse=True)
    parts = []
    for first in range(0, len(distinct), _WINDOWS_AT_ONCE):
        chosen = (first <= windows) & (windows < first + _WINDOWS_AT_ONCE)
        ages = (days - starts)[chosen]
        spans = distinct[first : first + _WINDOWS_AT_ONCE, None] + np.arange(ages.max() + 1)
        cut = history.take(np.minimum(spans, days[-1]))
        parts.append(_questions(cut, (windows[chosen] - first, ages), weights or shipped_weights()))
    return Questions.joined(parts)


def at_last_close(returns: Floats) -> Questions:
    """The last day of each row of log returns, of the shape (series, days), from closes alone.

    Rows that begin with the fit window of the last period give exactly the numbers of `over_periods`.
    """
    blocks = np.split(returns, range(_WINDOWS_AT_ONCE, len(returns), _WINDOWS_AT_ONCE))
    picks = [(np.arange(len(block)), np.full(len(block), returns.shape[1] - 1)) for block in blocks]
    weights = shipped_weights()
    return Questions.joined([_questions(History(x), last, weights) for x, last in zip(blocks, picks, strict=True)])
