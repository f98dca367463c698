"""What the chapter asks both networks, and what they answer. Every answer is a curve at `curves.LEVELS`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Arrays, Floats, Ints
from riskbrief.analysis.fits import Period
from riskbrief.analysis.network import recipe
from riskbrief.analysis.network.panel import Split
from riskbrief.analysis.network.rows import LAGS
from riskbrief.analysis.pooled.history import History
from riskbrief.analysis.pooled.predict import Questions, at_last_close, over_periods

HORIZONS = (1, 5, 10)
PUBLISHED_RETURNS = (-0.008, -0.007, -0.001, 0.002, 0.008)  # the latest first
MOST_PROBES = 500


@dataclass(frozen=True)
class Answers:
    probes: Floats  # (HORIZONS, days, levels), on the days that the claims are measured on
    latest: Floats  # (HORIZONS, levels)
    published: Floats  # one day ahead, after the published five returns


def cluster_answers(by_horizon: Sequence[Arrays], probes: Floats, latest: Floats) -> Answers:
    """`probes` and `latest` hold five returns in each row."""
    return Answers(
        np.array([recipe.quantiles(fit, probes) for fit in by_horizon]),
        np.array([recipe.quantiles(fit, latest)[0] for fit in by_horizon]),
        recipe.quantiles(by_horizon[0], np.array([PUBLISHED_RETURNS]))[0],
    )


def pooled_answers(probes: Questions, latest: Questions, returns: Floats) -> Answers:
    """The published five returns take the place of the last five of `returns`, since it reads earlier days too."""
    published = at_last_close(np.concatenate([returns[:-LAGS], PUBLISHED_RETURNS[::-1]])[None])
    return Answers(
        np.array([probes.curves(days).values for days in HORIZONS]),
        np.array([latest.curves(days).values[0] for days in HORIZONS]),
        published.curves().values[0],
    )


def questions_on(returns: Floats, days: Ints) -> Questions:
    """Some days of one series, in rising order, from closes alone. Missing returns are passed over."""
    known = ~np.isnan(returns)
    places = known.cumsum()[days] - 1
    first, last = int(places[0]), int(places[-1])
    return over_periods(History(returns[known]), [Period(first, first, last + 1)])[places - first]


def unseen_questions(split: Split) -> Questions:
    """The rows of `split.unseen`, in its order."""
    assets = zip(split.returns, split.unseen_days, strict=True)
    return Questions.joined([questions_on(returns, days) for returns, days in assets if len(days)])
