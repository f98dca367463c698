"""Many assets pooled, and split by date into training years and unseen ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats, Ints
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Panel
from riskbrief.analysis.market import as_dates
from riskbrief.analysis.network.rows import LAGS, Examples, examples_of, pooled
from riskbrief.analysis.volatility.filters import LEAST_VOLATILITY, RISKMETRICS_DECAY, decayed_mean

FEWEST_TRAINING_ROWS, FEWEST_UNSEEN_ROWS = 1000, 100
# Past these, rows are drawn at random, so that a wide panel costs little more than a narrow one.
MOST_TRAINING_ROWS, MOST_UNSEEN_ROWS = 70_000, 20_000
MOST_OVERLAPPING_ROWS = 20_000  # at longer horizons, where neighbouring rows share most of their outcome


@dataclass(frozen=True)
class Split:
    dates: Dates  # of the returns: an example's outcome begins on `dates[day + 1]`
    returns: Floats  # one row per asset
    training: list[Examples]  # one per horizon
    unseen: Examples  # one day ahead
    unseen_days: list[Ints]  # the same rows, by asset
    training_ewma: Floats  # the rival's volatility, for the rows of `training[0]`
    unseen_ewma: Floats
    assets: int  # those with a training or an unseen row
    assets_left_out: int
    sampled: bool  # whether one-day rows were left out, for their number


def returns_of(panel: Panel) -> Floats:
    """One row per asset. A return needs closes on two neighbouring dates of the panel, and is NaN otherwise."""
    closes = np.array(list(panel.closes.values()), dtype=np.float64)
    return np.asarray(np.log(closes[:, 1:] / closes[:, :-1]))


def split_panel(panel: Panel, horizons: Sequence[int]) -> Split:
    """The last two calendar years are unseen; or the last alone, if two would leave too few rows to train on.

    The training set therefore changes only when a new year begins.
    """
    dates, returns = as_dates(panel.dates[1:]), returns_of(panel)
    for years in (2, 1):
        unseen_from = np.datetime64(f"{panel.dates[-1].year + 1 - years}-01-01")
        cut = int(np.searchsorted(dates, unseen_from))
        if cut and (split := _split_at(cut, dates, returns, horizons)):
            return split
    raise InputError(
        f"the panel is too short: it needs {FEWEST_TRAINING_ROWS:,} rows before {unseen_from} to train on and "
        f"{FEWEST_UNSEEN_ROWS} since to score (a row is one asset's day, with the five before and ten after unbroken)"
    )


def _share_kept(returns: Floats, horizon: int, most: int) -> float:
    """The share that leaves about `most` rows, each of which needs an unbroken run of returns."""
    known, run = np.isfinite(returns).cumsum(axis=1, dtype=np.int32), LAGS + horizon
    return min(1.0, most / max(1, int((known[:, run:] - known[:, :-run] == run).sum())))


def _drawn(examples: Examples, share: float, rng: np.random.Generator) -> Examples:
    return examples[rng.random(len(examples)) < share]


def _training(past: Floats, horizons: Sequence[int], shares: Sequence[float]) -> list[list[Examples]]:
    """By horizon, then by asset. It sees only the training years, so no outcome reaches past them."""
    rng = np.random.default_rng(0)
    by_asset = [
        [_drawn(examples, share, rng) for examples, share in zip(examples_of(asset, horizons), shares, strict=True)]
        for asset in past
    ]
    return [list(each) for each in zip(*by_asset, strict=True)]


def _unseen(returns: Floats, cut: int, share: float) -> list[Examples]:
    rng = np.random.default_rng(0)
    whole = (examples_of(asset)[0] for asset in returns)
    return [_drawn(examples[examples.days + 1 >= cut], share, rng) for examples in whole]


def _ewma(returns: Floats, by_asset: list[Examples]) -> Floats:
    variances = [
        decayed_mean(asset**2, RISKMETRICS_DECAY)[each.days] for asset, each in zip(returns, by_asset, strict=True)
    ]
    return np.maximum(np.sqrt(np.concatenate(variances)), LEAST_VOLATILITY)


def _split_at(cut: int, dates: Dates, returns: Floats, horizons: Sequence[int]) -> Split | None:
    past = returns[:, :cut]
    shares = [_share_kept(past, days, MOST_TRAINING_ROWS if days == 1 else MOST_OVERLAPPING_ROWS) for days in horizons]
    unseen_share = _share_kept(returns[:, cut:], 1, MOST_UNSEEN_ROWS)
    training, unseen = _training(past, horizons, shares), _unseen(returns, cut, unseen_share)
    if sum(map(len, training[-1])) < FEWEST_TRAINING_ROWS or sum(map(len, unseen)) < FEWEST_UNSEEN_ROWS:
        return None
    assets = sum(len(early) + len(late) > 0 for early, late in zip(training[0], unseen, strict=True))
    return Split(
        dates=dates,
        returns=returns,
        unseen_days=[each.days for each in unseen],
        training=[pooled(each) for each in training],
        unseen=pooled(unseen),
        training_ewma=_ewma(past, training[0]),
        unseen_ewma=_ewma(returns, unseen),
        assets=assets,
        assets_left_out=len(returns) - assets,
        sampled=min(shares[0], unseen_share) < 1,
    )
