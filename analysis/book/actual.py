"""The profit and loss that a book really made, with its fees and its trading, against the forecasts as held."""

from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests import traffic_light as light
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.outside_inputs import DatedPnl
from riskbrief.analysis.results import Table
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.tables import table

FEWEST_COMPARED = 20
# Actual and hypothetical results differ, but not in sign or by a power of ten.
LEAST_CORRELATION, WIDEST_RATIO = 0.3, 5
UNDEFINED = {"actual_last_date": "no day as held has an actual profit and loss"}


def against_actual(held: Scored, pnl: DatedPnl, recent_from: np.datetime64) -> tuple[Table, dict[str, Any]]:
    """Count exceptions on both results, on the days as held that have an actual one. Other days have no fair VaR."""
    by_date = dict(zip(pnl.dates, pnl.values, strict=True))
    values = np.array([by_date.get(day) for day in held.dates.tolist()], dtype=float)
    hypothetical = held.rows(np.isfinite(values))
    actual = Scored(hypothetical.dates, values[np.isfinite(values)], hypothetical.numbers)
    recent = actual.dates >= recent_from
    columns = {
        "date": actual.dates,
        MAIN_VAR.name: actual[MAIN_VAR],
        "pnl": hypothetical.realized,
        "actual_pnl": actual.realized,
        "exception": hypothetical.hits(),
        "actual_exception": actual.hits(),
    }
    counts = {
        "actual_days": recent.sum(),
        "actual_days_missing": (held.dates >= recent_from).sum() - recent.sum(),
        "actual_exceptions": actual.hits()[recent].sum(),
        "hypothetical_exceptions": hypothetical.hits()[recent].sum(),
        "actual_zone": light.recent_zone(actual.hits()[recent]),
        "actual_last_date": actual.dates[-1] if len(actual) else None,
        # The actual result often comes a day late, so that of the day before the last is still news.
        "actual_last_is_exception": actual.hits()[-1:].any() and actual.dates[-1] >= held.dates[-2:][0],
        "actual_is_unlike": _is_unlike(actual.realized, hypothetical.realized),
    }
    return table(columns, key="date"), counts


def _is_unlike(actual: Floats, hypothetical: Floats) -> bool:
    """Whether the file seems to have other units, the other sign, other dates or another book."""
    if len(actual) < FEWEST_COMPARED or not hypothetical.any():
        return False
    own, other = np.linalg.norm(actual), np.linalg.norm(hypothetical)
    is_related = actual @ hypothetical > LEAST_CORRELATION * own * other
    return not (is_related and other / WIDEST_RATIO < own < other * WIDEST_RATIO)


def needs_attention(values: dict[str, Any]) -> bool:
    """`values` are those of the chapter on exceptions."""
    return values.get("actual_zone") in ("amber", "red") or any(
        values.get(name) for name in ("actual_last_is_exception", "actual_is_unlike")
    )
