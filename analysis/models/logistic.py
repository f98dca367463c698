"""The study's logistic regression, walked forward. It gives the chance of a large loss only, so it is not in MODELS."""

from collections.abc import Sequence

import numpy as np

from riskbrief.analysis.arrays import Arrays, Floats
from riskbrief.analysis.fits import Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.study.logistic import (
    COLLINEAR,
    NO_CONVERGENCE,
    SEPARATION,
    NoFitError,
    fit_logistic,
    probabilities,
)
from riskbrief.analysis.study.rows import WARM_UP, Scale, daily_inputs

LABEL = "Logistic regression"
REFIT: Refit = "month"

NO_EVENTS = "the fit window held no large loss"
REASONS = (NO_EVENTS, SEPARATION, COLLINEAR, NO_CONVERGENCE)


def fit_window(returns: Floats, threshold: float) -> Arrays:
    """A job for the fitter: the regression on one window's rows, or which of REASONS it failed for."""
    labels = returns[WARM_UP + 1 :] < threshold
    if not labels.any():
        return {"reason": np.array([REASONS.index(NO_EVENTS)])}
    try:
        fit = fit_logistic(daily_inputs(returns)[WARM_UP:-1], labels)
    except NoFitError as error:
        return {"reason": np.array([REASONS.index(str(error))])}
    return {"coefficients": fit.coefficients, "mean": fit.scale.mean, "deviation": fit.scale.deviation}


def p_loss(
    market: Market, periods: Sequence[Period], threshold: float, base_rate: Floats, fitter: Fitter
) -> tuple[Floats | None, dict[Period, str]]:
    """Each day's chance of a large loss, and the failed fits. The chances are None if every fit failed.

    `base_rate` has a value for every day of the market, and stands in for a failed fit.
    """
    fits = fitter.fit(fit_window, [(market.returns[period.fit_window], threshold) for period in periods], label=LABEL)
    inputs = daily_inputs(market.returns)
    fitted = any("coefficients" in fit for fit in fits)
    in_its_place = "the trailing base rate was used" if fitted else "the regression was left out"
    chances, failures = [], {}
    for period, fit in zip(periods, fits, strict=True):
        if "reason" in fit:
            failures[period] = f"{REASONS[fit['reason'].item()]}; {in_its_place}"
            chances.append(base_rate[period.days])
        else:
            standardised = Scale(fit["mean"], fit["deviation"]).standardise(inputs[period.days])
            chances.append(probabilities(fit["coefficients"], standardised))
    return np.concatenate(chances) if fitted else None, failures
