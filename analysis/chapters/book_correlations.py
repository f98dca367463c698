"""How the book's riskiest positions move together, and how that has changed."""

import numpy as np

from riskbrief.analysis.book.context import BookContext, largest
from riskbrief.analysis.book.correlations import QUARTER, clustered_order, correlation_matrix, mean_correlations
from riskbrief.analysis.book.valuation import revalue
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.tables import chapter, table
from riskbrief.analysis.thinning import outline

MOST_POSITIONS, MOST_PAIRS = 12, 5
YEAR = 250
# Over one quarter a correlation has a sampling error of about this size.
NOTABLE_CHANGE = 0.15
UNMOVED = "a price did not move in that period"
UNDEFINED = dict.fromkeys(["correlation", "year_before", "change", "mean_correlation", "mean_year_before"], UNMOVED)


def compute(context: BookContext) -> Chapter:
    chosen = largest(np.linalg.norm(context.weighted_pnl, axis=0), MOST_POSITIONS)
    if len(chosen) < 2:
        return Chapter(missing="correlations need two positions that move")
    # Each is taken as if it were long, so that a hedge shows as a high correlation.
    units = context.positions.with_values(np.ones(len(context.names)))
    returns = revalue(units, context.history.daily_moves(context.window))[:, chosen]
    order = clustered_order(correlation_matrix(returns[-QUARTER:]))
    returns, names = returns[:, order], np.array(context.names)[chosen[order]]
    year_before = returns[-QUARTER - YEAR : -QUARTER]
    now, before = correlation_matrix(returns[-QUARTER:]), correlation_matrix(year_before)
    first, second = np.triu_indices(len(names), 1)
    pairs = {
        "first": names[first],
        "second": names[second],
        "correlation": now[first, second],
        "year_before": before[first, second],
        "change": (now - before)[first, second],
    }
    moved = largest(np.abs(np.nan_to_num(pairs["change"])), MOST_PAIRS)
    means, dates = mean_correlations(returns), context.stream.dates[QUARTER - 1 :]
    mean_before = np.nanmean(pairs["year_before"]) if np.isfinite(pairs["year_before"]).any() else np.nan
    change, drawn = means[-1] - mean_before, outline(dates, np.nan_to_num(means), points=800)
    direction = "up" if change >= NOTABLE_CHANGE else "down" if change <= -NOTABLE_CHANGE else "little changed"
    estimated = context.history.is_estimated(max(context.last - QUARTER - YEAR, 0), context.last)[chosen[order]]
    key = ("first", "second")
    return chapter(
        findings={"correlation": direction},
        values={
            "mean_correlation": means[-1],
            "mean_year_before": mean_before,
            "days": QUARTER,
            "days_before": len(year_before),
        },
        undefined=UNDEFINED,
        tables={
            "correlations": table(pairs, key=key, undefined=UNDEFINED),
            "moved_pairs": table({name: values[moved] for name, values in pairs.items()}, key=key, export=False),
            "order": table(
                {"instrument": names, "short": context.positions.values[chosen[order]] < 0, "estimated": estimated},
                key="instrument",
                export=False,
            ),
            "mean_correlations": table(
                {"date": dates[drawn], "mean_correlation": means[drawn]}, key="date", undefined=UNDEFINED, export=False
            ),
        },
    )
