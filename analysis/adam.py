"""The optimiser that trains both networks."""

import numpy as np

from riskbrief.analysis.arrays import Floats


class Adam:
    """Kingma and Ba (2015), with their constants."""

    def __init__(self, weights: Floats) -> None:
        self.mean, self.square, self.steps = np.zeros_like(weights), np.zeros_like(weights), 0

    def direction(self, gradient: Floats) -> Floats:
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient * gradient - self.square)
        size = np.sqrt(self.square / (1 - 0.999**self.steps)) + 1e-8
        return np.asarray(self.mean / (1 - 0.9**self.steps) / size)
