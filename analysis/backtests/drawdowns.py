"""Falls from a high. Index i is a close, and depths are fractions of the high."""

from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Floats


@dataclass(frozen=True)
class Drawdown:
    peak: int
    trough: int
    recovery: int | None  # the first close back at the peak, if there has been one
    depth: float


def below_peak(closes: Floats) -> Floats:
    return np.asarray(1 - closes / np.maximum.accumulate(closes))


def deepest(closes: Floats, count: int) -> list[Drawdown]:
    """The deepest spells below an earlier high. They do not overlap."""
    depth = below_peak(closes)
    highs = np.flatnonzero(depth == 0)
    ends = np.append(highs[1:], len(closes))
    depths = np.maximum.reduceat(depth, highs)
    chosen = [spell for spell in np.argsort(-depths, kind="stable")[:count] if depths[spell] > 0]
    return [
        Drawdown(peak, peak + int(depth[peak:end].argmax()), end if end < len(closes) else None, fall)
        for peak, end, fall in zip(highs[chosen].tolist(), ends[chosen].tolist(), depths[chosen].tolist(), strict=True)
    ]
