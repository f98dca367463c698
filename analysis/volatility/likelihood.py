"""The likelihood of GJR-GARCH(1,1) with Student t errors, with its exact gradient and Hessian.

A point is (mu, omega, alpha, gamma, beta, 1/nu). With e the return less mu, a day's variance is
h = omega + (alpha + gamma [e < 0]) e^2 + beta h, all from the day before, and its loss (minus the log density) is
constant(nu) + log(h) / 2 + (nu + 1) / 2 log(1 + e^2 / ((nu - 2) h)).
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import digamma, zeta

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.volatility.filters import decayed_sum

MU, OMEGA, ALPHA, GAMMA, BETA, TAIL = range(6)


def variances(errors: Floats, omega: float, alpha: float, gamma: float, beta: float, initial: float) -> Floats:
    """The variance of each error's day, and of the day after the last. `initial` stands for the day before."""
    news = np.empty(len(errors) + 1)
    news[0] = (alpha + gamma / 2 + beta) * initial
    news[1:] = (alpha + gamma * (errors < 0)) * errors * errors
    return decayed_sum(news + omega, beta)


def loss(returns: Floats, initial: float, point: Floats) -> tuple[float, Callable[[], tuple[Floats, Floats]]]:
    """Minus the log-likelihood, and a function that gives its derivatives."""
    mu, omega, alpha, gamma, beta, tail = point.tolist()
    nu, errors = 1 / tail, returns - mu
    variance = variances(errors[:-1], omega, alpha, gamma, beta, initial)
    spread = (nu - 2) * variance + errors * errors
    logs = float(np.log(spread / variance).sum()) - len(errors) * math.log(nu - 2)
    constant = math.lgamma(nu / 2) - math.lgamma((nu + 1) / 2) + math.log(math.pi * (nu - 2)) / 2
    value = len(errors) * constant + float(np.log(variance).sum()) / 2 + (nu + 1) / 2 * logs
    return value, partial(_derivatives, point, initial, errors, variance, spread, logs)


def _variance_slopes(point: Floats, initial: float, errors: Floats, variance: Floats) -> Floats:
    """The derivative of each day's variance by the first five parameters, one row each."""
    before, falls = errors[:-1], np.minimum(errors[:-1], 0)
    direct = np.empty((5, len(errors)))
    direct[:, 0] = 0, 1, initial, initial / 2, initial
    direct[MU, 1:] = -2 * point[ALPHA] * before - 2 * point[GAMMA] * falls
    direct[OMEGA, 1:] = 1
    direct[ALPHA, 1:] = before * before
    direct[GAMMA, 1:] = falls * falls
    direct[BETA, 1:] = variance[:-1]
    return decayed_sum(direct, point[BETA])


def _variance_curvature(point: Floats, errors: Floats, slopes: Floats, by_variance: Floats) -> Floats:
    """The sum over days of by_variance times the variance's Hessian: one backward filter in place of 15 forward."""
    weights = decayed_sum(by_variance[:0:-1], point[BETA])[::-1].copy()
    before = errors[:-1]
    half = np.zeros((5, 5))
    half[BETA] = slopes[:, :-1] @ weights
    half[MU, MU] = point[ALPHA] * weights.sum() + point[GAMMA] * (weights @ (before < 0))
    half[MU, ALPHA] = -2 * (weights @ before)
    half[MU, GAMMA] = -2 * (weights @ np.minimum(before, 0))
    return half + half.T


def _derivatives(
    point: Floats, initial: float, errors: Floats, variance: Floats, spread: Floats, logs: float
) -> tuple[Floats, Floats]:
    # In terms of spread s = (nu - 2) h + e^2, a day's loss is (nu + 1) / 2 log s - nu / 2 log h + a term in nu.
    nu, days = 1 / float(point[TAIL]), len(errors)
    k, m = nu - 2, (nu + 1) / 2
    over_s, over_h = 1 / spread, 1 / variance
    e_s, h_s = errors * over_s, variance * over_s
    sum_e, sum_h = float(e_s.sum()), float(h_s.sum())
    by_variance = m * k * over_s - nu / 2 * over_h
    slopes = _variance_slopes(point, initial, errors, variance)

    gradient, hessian = np.empty(6), np.empty((6, 6))
    gradient[:TAIL] = slopes @ by_variance
    gradient[MU] -= 2 * m * sum_e
    by_nu = logs / 2 + m * sum_h + days / 2 * (digamma(nu / 2) - digamma(m) - nu / k)

    hessian[:TAIL, :TAIL] = (slopes * (nu / 2 * over_h * over_h - m * k * k * over_s * over_s)) @ slopes.T
    hessian[:TAIL, :TAIL] += _variance_curvature(point, errors, slopes, by_variance)
    with_mu = 2 * m * k * (slopes @ (e_s * over_s))
    hessian[MU, :TAIL] += with_mu
    hessian[:TAIL, MU] += with_mu
    hessian[MU, MU] += 2 * m * (over_s.sum() - 2 * (e_s @ e_s))
    with_nu = slopes @ ((k / 2 + m - m * k * h_s) * over_s - over_h / 2)
    with_nu[MU] += 2 * m * (e_s @ h_s) - sum_e
    twice_nu = sum_h - m * (h_s @ h_s) + days * ((zeta(2, nu / 2) - zeta(2, m)) / 4 + 1 / k**2 - 1 / (2 * k))

    # From nu to 1/nu, in which the loss is far nearer a parabola.
    gradient[TAIL] = -(nu**2) * by_nu
    hessian[TAIL, :TAIL] = hessian[:TAIL, TAIL] = -(nu**2) * with_nu
    hessian[TAIL, TAIL] = nu**4 * twice_nu + 2 * nu**3 * by_nu
    return gradient, hessian
