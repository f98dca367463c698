"""The way from one edition's inputs to a later one's, one change at a time.

Histories are joined as returns, not as closes. A rescaled history, or years between two windows, then makes no jump.
"""

from dataclasses import dataclass, replace

import numpy as np

from riskbrief.analysis.arrays import Dates, Flags, Floats
from riskbrief.analysis.inputs import Previous
from riskbrief.analysis.market import Market, as_dates, market_of
from riskbrief.analysis.models import headline
from riskbrief.analysis.settings import StudySettings
from riskbrief.analysis.walk_forward import FEWEST_RETURNS, periods_of


@dataclass(frozen=True)
class Stage:
    """All that the headline numbers depend on. They are those of the market's last close."""

    market: Market
    fit_at: int
    study: StudySettings


def _as_built(market: Market, study: StudySettings) -> Stage:
    """With the fit that a build would use."""
    if len(market.dates) < FEWEST_RETURNS:  # withdrawn closes can leave fewer than a build accepts
        return Stage(market, len(market.dates) - 2, study)
    return Stage(market, periods_of(market.dates, headline.REFIT)[-1].fit_at, study)


def stage_of(edition: Previous) -> Stage:
    return _as_built(market_of(edition.prices, edition.implied), edition.settings.study)


def _implied(market: Market) -> Floats:
    return np.full(len(market.dates), np.nan) if market.implied is None else market.implied


def _joined(*pieces: tuple[Market, Flags]) -> Market:
    return Market(
        np.concatenate([market.dates[kept] for market, kept in pieces]),
        np.concatenate([market.returns[kept] for market, kept in pieces]),
        np.concatenate([_implied(market)[kept] for market, kept in pieces]),
    )


def _implied_as_known(old: Market, dates: Dates, actual: Floats) -> Floats:
    """The old edition's values, with its last one, or its lack of one, held over the days after it.

    A close that was filled in brings its own value along.
    """
    rows = np.searchsorted(old.dates, dates).clip(max=len(old.dates) - 1)
    filled_in = old.dates[rows] > dates
    return np.where(filled_in & (old.implied is not None), actual, _implied(old)[rows])


def stages(old: Previous, new: Previous) -> dict[str, Stage]:
    """The stage after each cause, in order. `new` does not end before `old`."""
    start, end = stage_of(old), stage_of(new)
    old_first, new_first = as_dates([old.prices.dates[0], new.prices.dates[0]])
    both = _joined((start.market, start.market.dates <= new_first), (end.market, end.market.dates > old_first))
    held = replace(both, implied=_implied_as_known(start.market, both.dates, _implied(both)))
    revised = _as_built(_joined((held, held.dates <= start.market.dates[-1])), start.study)
    refitted = _as_built(both, start.study)
    if old.implied is None and new.implied is not None:  # the old fit may have seen none, and could not use it
        middle = {"refit": replace(refitted, market=held), "implied_volatility": refitted}
    else:
        middle = {"implied_volatility": replace(revised, market=both), "refit": refitted}
    return {
        "revised_closes": revised,
        "new_closes": replace(revised, market=held),
        **middle,
        "window": replace(end, study=start.study),
        "settings": end,
    }


def stages_across_series(old: Previous, new: Previous) -> dict[str, Stage]:
    """One asset's closes neither revise nor continue another's, so they are swapped in one step."""
    end = stage_of(new)
    return {"series": replace(end, study=old.settings.study), "settings": end}
