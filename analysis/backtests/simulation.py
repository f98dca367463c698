"""The hits of a correct model, drawn by the gaps between them, so the work grows with the hits, not the days."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from riskbrief.analysis.arrays import Flags, Floats

HitDays = NDArray[np.int32]

SIMULATIONS = 1999


@dataclass(frozen=True)
class Histories:
    """Each column lists the days of one history's hits in order, and is filled up with `days`, which is no day."""

    days: int
    hit_days: HitDays

    @classmethod
    def of(cls, hits: Flags) -> "Histories":
        return cls(len(hits), np.flatnonzero(hits).astype(np.int32)[:, None])

    @classmethod
    def simulate(cls, days: int, level: float, seed: int, count: int = SIMULATIONS) -> "Histories":
        """A day more or less extends the same histories, so p-values do not jump from one edition to the next."""
        rng = np.random.default_rng(seed)
        rows, latest = [], np.full(count, -1)
        while (latest := latest + rng.geometric(level, count)).min() < days:
            rows.append(np.minimum(latest, days).astype(np.int32))
        return cls(days, np.array(rows, dtype=np.int32).reshape(-1, count))

    def sum_over_hits(self, daily: Floats) -> Floats:
        """For each history, the sum of the rows of `daily` on the days of its hits."""
        padded = np.concatenate([daily, np.zeros((1, *daily.shape[1:]))])
        total = np.zeros((self.hit_days.shape[1], *daily.shape[1:]))
        for days in self.hit_days:
            total += padded.take(days, axis=0)
        return total
