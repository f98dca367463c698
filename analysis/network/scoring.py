"""Score the networks on days that they had not seen, exactly as they answered: crossing quantiles are not sorted."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from riskbrief.analysis.arrays import Floats, Ints
from riskbrief.analysis.backtests.comparison import diebold_mariano
from riskbrief.analysis.backtests.scores import gain, pinball
from riskbrief.analysis.backtests.verdict import Verdict
from riskbrief.analysis.forecast import Forecasts
from riskbrief.analysis.network.panel import Split
from riskbrief.analysis.scored import hits
from riskbrief.analysis.volatility.curves import LEVELS, Curves, crosses, position

NETWORKS = ("cluster_net", "quantile_net")
SCORED_LEVELS = {0.01: ("skill_1", "hit_rate_1"), 0.05: ("skill_5", "hit_rate_5")}  # with their columns


@dataclass(frozen=True)
class Sample:
    """Outcomes and their forecasts at `curves.LEVELS`. Skill is the gain in pinball loss over `fixed`."""

    outcomes: Floats
    days: Ints
    fixed: Floats  # the training returns' own quantiles
    forecasts: dict[str, Floats]

    def _losses(self, curves: Floats, level: float) -> Floats:
        return pinball(self.outcomes, -curves[..., position(level)], level)

    def scores(self, model: str) -> dict[str, Any]:
        curves, row = self.forecasts[model], {}
        for level, (skill, hit_rate) in SCORED_LEVELS.items():
            row[skill] = float(gain(self._losses(curves, level), self._losses(self.fixed, level)))
            row[hit_rate] = hits(self.outcomes, -curves[:, position(level)]).mean()
        return {"model": model, "rows": len(self.outcomes), **row, "crossing_share": crosses(curves).mean()}

    def compare(self, model: str, rival: str) -> Verdict:
        """Diebold-Mariano on each day's total loss, because one day's assets are far from independent."""
        day = np.unique(self.days, return_inverse=True)[1]
        ours, theirs = (
            np.bincount(day, sum(self._losses(self.forecasts[name], level) for level in SCORED_LEVELS))
            for name in (model, rival)
        )
        return diebold_mariano(np.asarray(ours), np.asarray(theirs))


def walk_forward_sample(returns: Floats, forecasts: Forecasts) -> Sample:
    periods = forecasts.models["cluster_net"].periods
    fixed = [np.tile(np.quantile(returns[each.fit_window], LEVELS), (each.stop - each.start, 1)) for each in periods]
    raw = {
        name: np.concatenate([cast(Curves, fit.distribution).raw for fit in forecasts.models[name].fits])
        for name in NETWORKS
    }
    scored = forecasts.paired(raw | {"fixed": np.concatenate(fixed)})
    return Sample(scored.realized, np.arange(len(scored)), scored.numbers["fixed"], {n: scored.numbers[n] for n in raw})


def panel_sample(split: Split, networks: dict[str, Floats]) -> Sample:
    """The networks' curves for the unseen rows, beside EWMA with an empirical tail."""
    training, unseen = split.training[0], split.unseen
    ewma = split.unseen_ewma[:, None] * np.quantile(training.outcomes / split.training_ewma, LEVELS)
    fixed = np.quantile(training.outcomes, LEVELS)
    return Sample(unseen.outcomes, unseen.days, fixed, networks | {"ewma_empirical": ewma})
