"""Distributions of the next return: a standard shape, moved and stretched day by day."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.fits import Distribution
from riskbrief.analysis.measures import MAIN_ES


class Shape(Protocol):
    """The distribution of a standardised return."""

    def quantiles(self, levels: Floats) -> Floats: ...

    def tail_mean(self, level: float) -> float | Floats: ...

    def probability_below(self, values: Floats) -> Floats: ...


class Normal:
    def quantiles(self, levels: Floats) -> Floats:
        return np.asarray(ndtri(levels))

    def tail_mean(self, level: float) -> float:
        return -math.exp(-(float(ndtri(level)) ** 2) / 2) / math.sqrt(2 * math.pi) / level

    def probability_below(self, values: Floats) -> Floats:
        return np.asarray(ndtr(values))


@dataclass(frozen=True)
class StudentT:
    """Scaled to unit variance."""

    nu: float

    @property
    def _scale(self) -> float:
        return math.sqrt(1 - 2 / self.nu)

    def quantiles(self, levels: Floats) -> Floats:
        return np.asarray(self._scale * stdtrit(self.nu, levels))

    def tail_mean(self, level: float) -> float:
        nu, t = self.nu, float(stdtrit(self.nu, level))
        peak = math.exp(math.lgamma((nu + 1) / 2) - math.lgamma(nu / 2)) / math.sqrt(nu * math.pi)
        density = peak * math.pow(1 + t * t / nu, -(nu + 1) / 2)
        return -self._scale * density * (nu + t * t) / (nu - 1) / level

    def probability_below(self, values: Floats) -> Floats:
        return np.asarray(stdtr(self.nu, values / self._scale))


@dataclass(frozen=True)
class Empirical:
    """Equally weighted values, sorted along the last axis: one sample for all days, or one row per day."""

    ordered: Floats

    def quantiles(self, levels: Floats) -> Floats:
        """The least value with at least that share of the sample at or below it: the third worst of 250 at 1%."""
        ranks = np.ceil(levels * self.ordered.shape[-1] - 1e-9).astype(np.int64)
        return self.ordered[..., np.maximum(ranks, 1) - 1]

    def tail_mean(self, level: float) -> Floats:
        """The mean of exactly that share of the sample: of 250 at 2.5%, the six worst and a quarter of the next."""
        count = level * self.ordered.shape[-1]
        weights = np.minimum(count - np.arange(math.ceil(count)), 1)
        return np.asarray((self.ordered[..., : len(weights)] * weights).sum(axis=-1) / count)

    def probability_below(self, values: Floats) -> Floats:
        return np.asarray((self.ordered < values[:, None]).mean(axis=-1))

    def has_tail(self) -> Flags:
        """Whether anything lies beyond the VaR that ES starts from. If the worst values tie, nothing does."""
        edge = self.quantiles(np.array([MAIN_ES.level]))[..., 0]
        return np.asarray(edge - self.ordered[..., 0] > 1e-6 * np.abs(edge))


@dataclass(frozen=True)
class Scaled:
    """mean + scale[day] * shape."""

    shape: Shape
    scale: Floats
    mean: float = 0.0

    def quantiles(self, levels: Floats) -> Floats:
        return self.mean + self.scale[:, None] * self.shape.quantiles(levels)

    def tail_mean(self, level: float) -> Floats:
        return self.mean + self.scale * self.shape.tail_mean(level)

    def probability_below(self, threshold: float) -> Floats:
        return self.shape.probability_below((threshold - self.mean) / self.scale)


@dataclass(frozen=True)
class Either:
    """`first` on the chosen days, and `second` on the others."""

    chosen: Flags
    first: Distribution
    second: Distribution

    def quantiles(self, levels: Floats) -> Floats:
        return np.where(self.chosen[:, None], self.first.quantiles(levels), self.second.quantiles(levels))

    def tail_mean(self, level: float) -> Floats:
        return np.where(self.chosen, self.first.tail_mean(level), self.second.tail_mean(level))

    def probability_below(self, threshold: float) -> Floats:
        return np.where(self.chosen, self.first.probability_below(threshold), self.second.probability_below(threshold))
