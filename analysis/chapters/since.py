"""Page one's block on what changed since the last report. It has no findings, and the diff leaves it out."""

import math

from riskbrief.analysis.changes.causes import Move, moves
from riskbrief.analysis.changes.compare import LEFT_OUT, as_compared
from riskbrief.analysis.changes.data import by_date, data_change
from riskbrief.analysis.changes.flips import Flip, flips
from riskbrief.analysis.changes.value import converted
from riskbrief.analysis.context import Context
from riskbrief.analysis.inputs import ForecastInputs
from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.market import market_for
from riskbrief.analysis.measures import LAST_DIGIT, MAIN_VAR
from riskbrief.analysis.position import share_of_value
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table
from riskbrief.analysis.tomorrow import one_day_numbers

# The conclusions whose change is news to a director, and that page one's first sentence does not already give.
NEWS = (
    "summary.traffic_light",
    "summary.limit",
    "exceptions.monitor",
    "exceptions.coverage",
    "exceptions.shortfall",
    "exceptions.independence",
    "calibration.calibration",
    "data_checks.doubt",
    "data_checks.history",
)
NO_VERDICT = {None, "not tested"}  # a finding that either edition could not test has not changed
UNDEFINED = {
    "last_revised": "no close was revised",
    "price_change": "the close of the last report is not in this window",
    **dict.fromkeys(["implied", "implied_before"], "an edition has no implied volatility"),
}


def compute(context: Context) -> Chapter:
    previous, prices = context.inputs.previous, context.inputs.prices
    if previous is None:
        return Chapter(missing="there is no earlier edition to compare with")
    others = [name for name in LAYOUTS[context.kind].chapters if name not in LEFT_OUT]
    current = as_compared(context.inputs, {name: context.chapter(name) for name in others})
    move = moves(previous, current, context.fitter, forecaster=one_day_numbers)[MAIN_VAR.name]
    shares = converted(move, share_of_value, previous.settings.report.position, current.settings.report.position)
    revised = data_change(previous.prices, current.prices).revised
    flipped = flips(previous.findings, current.findings, same_code=previous.code == current.code)
    return chapter(
        values={
            "previous_date": previous.prices.dates[-1],
            "previous_var_99": move.old,
            "var_99": move.new,
            "change": move.change,
            "previous_of_nav": shares.old,
            "of_nav": shares.new,
            "price_change": prices.closes[-1] / by_date(prices).get(previous.prices.dates[-1], math.nan) - 1,
            "implied_before": implied_read(previous),
            "implied": implied_read(current),
            "window_starts_earlier": current.prices.dates[0] < previous.prices.dates[0],
            "changed_conclusions": len(flipped),
            "revised_closes": len(revised),
            "last_revised": revised[-1].date if revised else None,
        },
        undefined=UNDEFINED,
        tables={"causes": causes(shares), "flips": flips_table([flip for flip in flipped if is_news(flip)])},
    )


def implied_read(edition: ForecastInputs) -> float | None:
    """The implied volatility that the edition's forecast could read, which is not always its latest."""
    implied = market_for(edition).implied
    return None if implied is None else implied[-1]


def is_news(flip: Flip) -> bool:
    return flip.finding in NEWS and NO_VERDICT.isdisjoint((flip.old, flip.new))


def causes(move: Move) -> Table:
    """In shares of value, the largest first."""
    names = sorted(move.causes, key=lambda name: -abs(move.causes[name]))
    parts = [move.causes[name] for name in names]
    columns = {"cause": names, "part": parts, "visible": [abs(part) >= LAST_DIGIT / 2 for part in parts]}
    return table(columns, key="cause", export=False)


def flips_table(news: list[Flip]) -> Table:
    columns = {name: [getattr(flip, name) for flip in news] for name in ("finding", "old", "new")}
    return table(columns, key="finding", export=False)
