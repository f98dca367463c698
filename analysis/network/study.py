"""The networks that the chapter questions: pooled over the panel if there is one, else the series' own latest."""

from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.network.ensemble import DESIGNS, Ensemble, trained
from riskbrief.analysis.network.panel import Split
from riskbrief.analysis.network.rows import LAGS, Examples, Rows, rows_of

HORIZONS = (1, 5, 10)
PUBLISHED_RETURNS = (-0.008, -0.007, -0.001, 0.002, 0.008)  # the latest first
MOST_PROBES = 500


@dataclass(frozen=True)
class Study:
    networks: dict[str, list[Ensemble]]  # by model, then by horizon
    probes: Examples  # the days that the claims are measured on

    @property
    def one_day(self) -> dict[str, Ensemble]:
        return {name: by_horizon[0] for name, by_horizon in self.networks.items()}


def _networks(training: list[Examples], purpose: str, seed: int, fitter: Fitter) -> dict[str, list[Ensemble]]:
    return {
        name: trained(design, training, seed=seed, fitter=fitter, purpose=purpose) for name, design in DESIGNS.items()
    }


def own_study(training: list[Examples], seed: int, fitter: Fitter) -> Study:
    return Study(_networks(training, "horizons", seed, fitter), training[0][-MOST_PROBES:])


def pooled_study(split: Split, seed: int, fitter: Fitter) -> Study:
    probes = split.unseen[np.random.default_rng(0).permutation(len(split.unseen))[:MOST_PROBES]]
    return Study(_networks(split.training, "on the panel", seed, fitter), probes)


def published_row(returns: Floats) -> Rows:
    """The published five returns in place of the latest five. The quantile network needs the days before them too."""
    return rows_of(np.concatenate([returns[:-LAGS], PUBLISHED_RETURNS[::-1]]))[-1:]
