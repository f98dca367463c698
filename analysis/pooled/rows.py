"""Training rows: every day of every market, held long and held short, with and without its ranges."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.measures import HORIZONS
from riskbrief.analysis.pooled.features import features_of
from riskbrief.analysis.pooled.history import History
from riskbrief.analysis.pooled.implied import implied_of
from riskbrief.analysis.pooled.predict import FIRST_DAY

# Each kind's share of the draws, so that the many stocks do not drown the few bonds.
SHARES = {
    "US stocks": 0.15,
    "UK stocks": 0.12,
    "indices": 0.2,
    "share funds": 0.15,
    "bonds and commodities": 0.1,
    "currencies": 0.13,
    "books": 0.15,
}
# A report reads about 1,000 returns, so the rows are cut from windows of that length too.
_WINDOW, _STRIDE = 1050, 400


@dataclass(frozen=True)
class TrainingMarket:
    name: str
    kind: str  # a key of SHARES
    dates: Dates
    history: History


@dataclass(frozen=True)
class Rows:
    names: tuple[str, ...]
    features: Floats  # (rows, names)
    implied_signals: Floats
    outcomes: Floats  # (rows, HORIZONS), over the scale and the square root of the horizon
    chance: Floats  # of being drawn


def _variants(history: History) -> Iterator[History]:
    for side in (history, history.mirrored()):
        yield side
        if side.ranges is not None:
            yield replace(side, ranges=None)


def _rows(history: History) -> Rows:
    days = len(history.returns)
    starts = np.arange(0, max(days - _WINDOW + _STRIDE, 1), _STRIDE)[:, None]
    ages = np.arange(_WINDOW)
    youngest = np.where(starts == 0, FIRST_DAY, _WINDOW - _STRIDE)
    windows, picked = np.nonzero((ages >= youngest) & (starts + ages < days - max(HORIZONS)))
    cut = history.take(np.minimum(starts + ages, days - 1))
    features = features_of(cut, (windows, picked))
    today, totals = starts[windows, 0] + picked, history.returns.cumsum()
    outcomes = np.column_stack([(totals[today + ahead] - totals[today]) / np.sqrt(ahead) for ahead in HORIZONS])
    # Forecasts are scored in money, where stormy days count for more. Ranges are scarce, so they count twice.
    storminess = np.clip(features.scale / features.long_run_size[windows, picked], 0.3, 3) ** 0.25
    return Rows(
        tuple(features.columns),
        np.column_stack(list(features.columns.values())),
        implied_of(cut, features, (windows, picked)).signals,
        outcomes / features.scale[:, None],
        storminess * (1 if history.ranges is None else 2),
    )


def rows_of(markets: Sequence[TrainingMarket]) -> Rows:
    parts = [(market.kind, _rows(history)) for market in markets for history in _variants(market.history)]
    counts: Counter[str] = Counter()
    for kind, rows in parts:
        counts[kind] += len(rows.chance)
    chance = np.concatenate([rows.chance * SHARES[kind] / counts[kind] for kind, rows in parts])
    return Rows(
        parts[0][1].names,
        np.concatenate([rows.features for _, rows in parts]),
        np.concatenate([rows.implied_signals for _, rows in parts]),
        np.concatenate([rows.outcomes for _, rows in parts]),
        chance / chance.sum(),
    )
