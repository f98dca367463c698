"""Tomorrow's three unknowns: inherent risk, model risk and uncertainty."""

from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.network import recipe
from riskbrief.analysis.pooled.predict import Questions
from riskbrief.analysis.volatility.curves import Curves, position

COMPARED_SEEDS = 5


def risks(by_seed: list[Floats], issued: Curves) -> dict[str, float]:
    """The spread of the issued forecast, and that of its VaR among networks that differ only in their seed."""
    var_99 = -Curves.rearranged(np.concatenate(by_seed)).values[:, position(0.01)]
    return {
        "quantile_1": issued.values[-1, position(0.01)],
        "quantile_99": issued.values[-1, position(0.99)],
        "lowest_var_99": var_99.min(),
        "highest_var_99": var_99.max(),
    }


def input_ranges(training_lags: Floats, lags: Floats, today: Questions) -> dict[str, Any]:
    """Every input of either network, beside the least and the most that it was in training."""
    scaling, now = today.weights.scaling, np.append(lags, today.features)
    lowest = np.append(training_lags.min(axis=0), scaling.lowest)
    highest = np.append(training_lags.max(axis=0), scaling.highest)
    return {
        "model": ["cluster_net"] * len(recipe.INPUTS) + ["quantile_net"] * len(scaling.names),
        "input": [*recipe.INPUTS, *scaling.names],
        "today": now,
        "lowest": lowest,
        "highest": highest,
        "inside": (lowest <= now) & (now <= highest),
    }
