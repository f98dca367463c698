"""Tomorrow's three unknowns: inherent risk, model risk and uncertainty."""

from typing import Any

import numpy as np

from riskbrief.analysis.network import monotone, recipe
from riskbrief.analysis.network.curves import Curves, position
from riskbrief.analysis.network.ensemble import Ensemble
from riskbrief.analysis.network.rows import Rows

COMPARED_SEEDS = 5


def risks(seeds: Ensemble, issued: Curves, today: Rows) -> dict[str, float]:
    """The spread of the issued forecast, and that of its VaR among networks that differ only in their seed."""
    var_99 = -Curves.rearranged(np.concatenate(seeds.by_seed(today))).values[:, position(0.01)]
    return {
        "quantile_1": issued.values[-1, position(0.01)],
        "quantile_99": issued.values[-1, position(0.99)],
        "lowest_var_99": var_99.min(),
        "highest_var_99": var_99.max(),
    }


def input_ranges(training: Rows, today: Rows) -> dict[str, Any]:
    """Every input of either network, beside the least and the most that it was in training."""
    seen, (now,) = (np.hstack([recipe.inputs_of(rows), monotone.inputs_of(rows)]) for rows in (training, today))
    lowest, highest = seen.min(axis=0), seen.max(axis=0)
    return {
        "input": [*recipe.INPUTS, *monotone.INPUTS],
        "today": now,
        "lowest": lowest,
        "highest": highest,
        "inside": (lowest <= now) & (now <= highest),
    }
