"""What a test says, and how it is read."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from riskbrief.analysis.arrays import Floats

SIGNIFICANCE = 0.05
# Statistics this close are one value reached by two routes, and count as ties.
TIE = 1e-8


@dataclass(frozen=True)
class Verdict:
    statistic: float
    p_value: float
    degrees: int | None = None  # of the chi-square distribution that the statistic has in large samples

    @property
    def chi_square_p(self) -> float:
        """The textbook p-value. It misleads in small samples, and is given only to compare with other software."""
        return np.nan if self.degrees is None else float(chdtrc(self.degrees, self.statistic))


def simulated_p_value(observed: float, simulated: Floats) -> float:
    """The share of draws at least as large, with the observed one among them: so it is never zero, nor too small."""
    return (1 + int((simulated >= observed - TIE).sum())) / (1 + len(simulated))


def rejected(p_value: float | None) -> bool:
    return p_value is not None and p_value <= SIGNIFICANCE
