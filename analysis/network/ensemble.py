"""Train either design from several seeds, and ask the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import numpy as np

from riskbrief.analysis.arrays import Arrays, Floats
from riskbrief.analysis.fitter import Fitter, Job
from riskbrief.analysis.network import monotone, recipe
from riskbrief.analysis.network.rows import Examples, Rows


class Design(Protocol):
    """A module that defines a network."""

    LABEL: str
    SEEDS: int  # how many networks a forecast averages

    def inputs_of(self, rows: Rows) -> Floats: ...

    def training_data(self, examples: Examples) -> Job: ...

    @property
    def train(self) -> Callable[..., Arrays]:
        """Takes the training data, the seed and the member's number."""

    def quantiles(self, fit: Arrays, rows: Rows, horizon: int) -> Floats:
        """Returns at `curves.LEVELS`, one row per row."""


DESIGNS: dict[str, Design] = {"cluster_net": recipe, "quantile_net": monotone}


@dataclass(frozen=True)
class Ensemble:
    design: Design
    horizon: int
    fits: list[Arrays]

    def by_seed(self, rows: Rows) -> list[Floats]:
        return [self.design.quantiles(fit, rows, self.horizon) for fit in self.fits]

    def quantiles(self, rows: Rows) -> Floats:
        """The mean over the seeds, as it comes: not yet rearranged."""
        return np.asarray(sum(self.by_seed(rows)) / len(self.fits))


def trained(
    design: Design, training: Sequence[Examples], *, seed: int, fitter: Fitter, purpose: str = "", seeds: int = 0
) -> list[Ensemble]:
    """One ensemble for each set of examples, of the design's own number of seeds unless more are asked for."""
    seeds = max(seeds, design.SEEDS)
    jobs = [(*data, seed, member) for data in map(design.training_data, training) for member in range(seeds)]
    fits = iter(fitter.fit(design.train, jobs, label=f"{design.LABEL} {purpose}".strip()))
    return [Ensemble(design, examples.horizon, list(islice(fits, seeds))) for examples in training]
