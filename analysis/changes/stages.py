"""The inputs that lie between two editions: the old ones, with only some of the changes applied.

Histories are joined as returns, not as closes. A rescaled history, or years between two windows, then makes no jump.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.inputs import ForecastInputs
from riskbrief.analysis.market import Market, as_dates, joined, market_for
from riskbrief.analysis.models import headline
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.walk_forward import FEWEST_RETURNS, periods_of

CAUSES = ("revised_closes", "new_closes", "implied_volatility", "refit", "window", "settings")
CAUSES_ACROSS_SERIES = ("series", "settings")  # one asset's closes neither revise nor continue another's


@dataclass(frozen=True)
class Stage:
    """All that the headline numbers depend on. They are those of the market's last close."""

    market: Market
    fit_at: int
    settings: Settings


def _fit_day(dates: Dates) -> int:
    """The close of the fit that a build would use. Withdrawn closes can leave fewer than a build accepts."""
    return periods_of(dates, headline.REFIT)[-1].fit_at if len(dates) >= FEWEST_RETURNS else len(dates) - 2


def _implied_on(dates: Dates, market: Market) -> Floats:
    """The market's latest implied value on or before each day; its first for an earlier day."""
    if market.implied is None:
        return np.full(len(dates), np.nan)
    return np.asarray(market.implied[(np.searchsorted(market.dates, dates, side="right") - 1).clip(min=0)])


def stages(old: ForecastInputs, new: ForecastInputs, *, same_asset: bool) -> Callable[[frozenset[str]], Stage]:
    """A function that gives the stage with some of the causes applied. `new` does not end before `old`."""
    shared_from = as_dates([max(old.prices.dates[0], new.prices.dates[0])])[0]
    markets = [[market_for(structs.replace(x, settings=side.settings)) for x in (old, new)] for side in (old, new)]

    def stage(applied: frozenset[str]) -> Stage:
        settings = (old, new)["settings" in applied].settings
        before, after = markets["settings" in applied]
        if not same_asset:
            market = after if "series" in applied else before
            return Stage(market, _fit_day(market.dates), settings)

        head, middle = (after if cause in applied else before for cause in ("window", "revised_closes"))
        last = before.dates[-1]
        rest = [
            (middle, (middle.dates > shared_from) & (middle.dates <= last)),
            (after, (after.dates > max(last, shared_from)) & ("new_closes" in applied)),
        ]
        market = joined((head, head.dates <= shared_from), *rest)
        if len(market.dates) < FEWEST_RETURNS // 2:  # the new start leaves too little without the new closes
            head, market = before, joined((before, before.dates <= shared_from), *rest)

        # Days outside the shared span keep their own implied values. Unless those change too, the last one is held.
        source = after if "implied_volatility" in applied else before
        implied = np.where(
            market.dates <= shared_from, _implied_on(market.dates, head), _implied_on(market.dates, source)
        )
        implied[-1] = _implied_on(after.dates[-1:], source)[0]
        known = market.dates[market.dates <= last]
        refitted = "refit" in applied or len(known) < FEWEST_RETURNS // 2
        return Stage(replace(market, implied=implied), _fit_day(market.dates if refitted else known), settings)

    return stage
