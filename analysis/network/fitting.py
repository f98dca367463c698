"""Train the cluster network, from one seed or several."""

from collections.abc import Sequence

from riskbrief.analysis.arrays import Arrays
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.network import recipe
from riskbrief.analysis.network.rows import Examples


def trained(
    training: Sequence[Examples], *, seed: int, fitter: Fitter, purpose: str = "", seeds: int = 1
) -> list[Arrays]:
    """For each set of examples in turn, one fit per seed."""
    jobs = [(each.lags, each.outcomes, seed, member) for each in training for member in range(seeds)]
    return fitter.fit(recipe.train, jobs, label=f"{recipe.LABEL} {purpose}".strip())
