"""The hits of a correct model, drawn by the gaps between them, so that the work grows with the hits and not the days."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Flags, Ints

SIMULATIONS = 1999


@dataclass(frozen=True)
class Histories:
    """Each column lists the days of one history's hits in order, and is filled up with `days`, which is no day."""

    days: int
    hit_days: Ints

    @classmethod
    def of(cls, hits: Flags) -> "Histories":
        return cls(len(hits), np.flatnonzero(hits)[:, None])

    @classmethod
    def simulate(cls, days: int, level: float, seed: int, count: int = SIMULATIONS) -> "Histories":
        """A day more or less extends the same histories, so p-values do not jump from one edition to the next."""
        rng = np.random.default_rng(seed)
        rows, latest = [], np.full(count, -1)
        while (latest := latest + rng.geometric(level, count)).min() < days:
            rows.append(np.minimum(latest, days))
        return cls(days, np.array(rows, dtype=np.int64).reshape(-1, count))
