"""Where a book's risk is: by position, by group and by currency, and what diversification takes off it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.book.attribution import attribute, recent, shares, weighted
from riskbrief.analysis.book.context import BookContext, largest
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table

MOST_PRINTED, MOST_GROUPS = 15, 12
UNDEFINED = {
    "quantity": "the holdings give a value",
    "best_hedge": "no position lowers the risk",
    "diversification_share": "no position has any risk",
    "name": "this row is the sum of all that are not listed",
}


def compute(context: BookContext) -> Chapter:
    positions, var = context.positions, context.risk[MAIN_VAR.name]

    def var_of(kept: np.typing.NDArray[np.bool_]) -> float:
        return context.risk_of(positions.with_values(positions.values * kept))[MAIN_VAR.name]

    found = attribute(context.weighted_pnl, var, var_of)
    order = sorted(context.held, key=lambda column: -found.shares[column])
    held = [context.held[column] for column in order]
    additive = {
        "value": positions.values[order],
        "standalone_var_99": found.standalone[order],
        "component_var_99": found.shares[order] * var,
        "component_es_975": found.shares[order] * context.risk["es_975"],
        "share_of_risk": found.shares[order],
        "share_of_gross": np.abs(positions.values * positions.exposed)[order] / (positions.gross or 1),
    }
    names, currencies = [each.instrument for each in held], [each.currency or context.book.currency for each in held]
    columns: dict[str, Any] = {
        "instrument": names,
        **{name: additive[name] for name in ("value", "standalone_var_99", "component_var_99", "component_es_975")},
        "incremental_var_99": found.incremental[order],
        **additive,
        "kind": [each.kind for each in held],
        "currency": currencies,
        "group": [each.group for each in held],
        "quantity": [np.nan if each.quantity is None else each.quantity for each in held],
        "reforecast": found.reforecast[order],
    }
    by_group = summed(columns["group"], additive)
    by_currency = summed(currencies, additive | {"of_which_rate": share_of_rates(context)[order] * var})
    benefit = found.standalone.sum() - var
    return chapter(
        values={
            "positions": len(held),
            "from_rates": by_currency["of_which_rate"].sum(),
            "standalone_var_99": found.standalone.sum(),
            "diversification": benefit,
            "diversification_share": benefit / (found.standalone.sum() or np.nan),
            "best_hedge": names[-1] if found.shares.min() * var <= -0.5 else None,
            "reforecast": found.reforecast.sum(),
            "scaled": np.count_nonzero(found.standalone[~found.reforecast]),
        },
        undefined=UNDEFINED,
        tables={
            "positions": table(columns, key="instrument", undefined=UNDEFINED),
            "groups": table(by_group, key="name"),
            "currencies": table(by_currency, key="name"),
            "printed_positions": shortened({"name": names} | additive, MOST_PRINTED),
            "printed_groups": shortened(by_group, MOST_GROUPS),
            "printed_currencies": shortened(by_currency, MOST_GROUPS),
        },
    )


def share_of_rates(context: BookContext) -> Floats:
    """Return the share of the book's risk that comes from each position's exchange rate."""
    rates = context.history.daily_moves(recent(context.window)).rates
    parts = weighted(context.positions.currency_exposures * rates)
    return shares(parts, context.weighted_pnl.sum(axis=1)) * context.shares.any()


def summed(labels: Sequence[str], columns: dict[str, Floats]) -> dict[str, Any]:
    """Add the columns up by label, the largest share of risk first."""
    names, rows, counts = np.unique(labels, return_inverse=True, return_counts=True)
    sums = {name: np.bincount(rows, values) for name, values in columns.items()}
    order = np.argsort(-sums["share_of_risk"], kind="stable")
    return {name: values[order] for name, values in ({"name": names, "positions": counts} | sums).items()}


def shortened(columns: dict[str, Any], most: int) -> Table:
    """Keep the rows with the largest share of risk, hedges too, and add the others up in a last row without a name."""
    count = len(columns["name"])
    size = np.abs(columns["share_of_risk"]) + 1e-9 * columns["share_of_gross"]
    kept = np.isin(np.arange(count), largest(size, most)) | (count <= most + 1)
    short = {name: np.asarray(values)[kept].tolist() for name, values in columns.items()}
    if not kept.all():
        short = {
            name: [*short[name], None if name == "name" else values[~kept].sum()] for name, values in columns.items()
        }
    rows = [1] * int(kept.sum()) + ([] if kept.all() else [count - int(kept.sum())])
    return table(short | {"rows": rows}, key="name", undefined=UNDEFINED, export=False)
