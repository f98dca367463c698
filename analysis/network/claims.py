"""Measure the three published claims, by asking a network about many real days."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from riskbrief.analysis.arrays import Floats, Ints
from riskbrief.analysis.volatility.curves import crosses, position

Holds = Literal["holds", "mostly holds", "does not hold"]
HOLDS_FROM, MOSTLY_FROM = 0.95, 0.75


@dataclass(frozen=True)
class Claims:
    shares: dict[str, float]  # of the cases that bear each claim out
    calm: Floats  # the mean curve after calm inputs
    shaky: Floats

    @property
    def verdicts(self) -> dict[str, Holds]:
        return {claim: verdict(share) for claim, share in self.shares.items()}

    @property
    def held(self) -> int:
        return sum(share >= HOLDS_FROM for share in self.shares.values())


def verdict(share: float) -> Holds:
    return "holds" if share >= HOLDS_FROM else "mostly holds" if share >= MOSTLY_FROM else "does not hold"


def calm_and_shaky(lags: Floats) -> tuple[Ints, Ints]:
    """The fifth of the rows whose five returns are smallest, and the fifth whose are largest."""
    order, fifth = np.argsort((lags**2).sum(axis=1), kind="stable"), len(lags) // 5
    return order[:fifth], order[-fifth:]


def width(curves: Floats) -> Floats:
    """From the 5% quantile to the 95%."""
    return np.asarray(curves[..., position(0.95)] - curves[..., position(0.05)])


def measure(curves: Floats, lags: Floats) -> Claims:
    """From a network's answers, of the shape (horizons, days, levels), and the five returns of each day."""
    calm, shaky = (curves[0, chosen] for chosen in calm_and_shaky(lags))
    shares = {
        "levels": 1 - crosses(curves[0]).mean(),
        "shaky": (width(shaky)[:, None] > width(calm)).mean(),
        "horizon": (np.diff(curves[..., position(0.01)], axis=0) < 0).all(axis=0).mean(),
    }
    return Claims(shares, calm.mean(axis=0), shaky.mean(axis=0))
