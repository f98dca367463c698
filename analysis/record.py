"""The forecasts that the report answers for: those that were issued, and recomputed ones on the other days."""

import numpy as np

from riskbrief.analysis.inputs import Inputs, Issued
from riskbrief.analysis.market import Market, as_dates
from riskbrief.analysis.measures import ONE_DAY
from riskbrief.analysis.scored import Scored, paired
from riskbrief.analysis.tables import rounded


def issued_for_side(inputs: Inputs) -> list[Issued]:
    """A forecast of falls says nothing of rises, so only those for the side that is held now count."""
    return [each for each in inputs.issued if each.is_short == inputs.settings.report.is_short]


def issued_forecasts(inputs: Inputs, market: Market) -> Scored:
    """What earlier editions printed. Its numbers also hold `loss_threshold`, and `data_corrected` as 0 or 1."""
    entries = sorted((x for x in issued_for_side(inputs) if x.date >= inputs.prices.dates[0]), key=lambda x: x.date)
    names = (*(measure.name for measure in ONE_DAY), "p_loss", "loss_threshold", "data_corrected")
    numbers = {name: np.array([getattr(each, name, np.nan) for each in entries], dtype=float) for name in names}
    return paired(market, as_dates([each.date for each in entries]), numbers)


def record_of(issued: Scored, recomputed: Scored, market: Market) -> Scored:
    """The one-day measures that count on each day that has a forecast.

    An issued figure that rested on a close corrected since gives way to a lower recomputed one, so that a wrong price
    cannot hide an exception.
    """
    printed, again = issued.on(market.dates), recomputed.on(market.dates)
    as_printed = printed["data_corrected"] == 0
    numbers = {}
    for name in (measure.name for measure in ONE_DAY):
        stands = as_printed & np.isfinite(printed[name])
        numbers[name] = np.where(stands, printed[name], np.fmin(printed[name], again[name]))
    record = Scored(market.dates, rounded(market.returns), numbers)
    return record.rows(np.isfinite(np.sum([*numbers.values()], axis=0)))
