"""The study's rows: four inputs that end at a close, and whether the next return was a large loss."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from riskbrief.analysis.arrays import Dates, Flags, Floats

INPUTS = {
    "return": "Return",
    "absolute_return": "Absolute return",
    "mean_5": "5-day mean",
    "mean_21": "21-day mean",
}
WARM_UP = 20  # returns before the first day that has all four inputs
ROUNDING_NOISE = 1e-12


def daily_inputs(returns: Floats) -> Floats:
    """Row i holds the INPUTS that end on day i, the last day included. The first WARM_UP rows are NaN."""
    inputs = np.full((len(returns), len(INPUTS)), np.nan)
    if len(returns) > WARM_UP:
        # Each day is summed afresh, so that its inputs do not depend on where the window starts.
        sizes = sliding_window_view(np.abs(returns), WARM_UP + 1)
        columns = [returns[WARM_UP:], sizes[:, -1], sizes[:, -5:].mean(axis=1), sizes.mean(axis=1)]
        inputs[WARM_UP:] = np.column_stack(columns)
    return inputs


@dataclass(frozen=True)
class Rows:
    """The days that have both inputs and an outcome, and the inputs of the last day, which has no outcome yet."""

    dates: Dates
    target_dates: Dates
    inputs: Floats
    next_returns: Floats
    labels: Flags
    last_inputs: Floats  # one row


def rows_of(dates: Dates, returns: Floats, loss_threshold: float) -> Rows:
    """The rows of any run of days, from that run alone."""
    inputs = daily_inputs(returns)
    next_returns = returns[WARM_UP + 1 :]
    return Rows(
        dates=dates[WARM_UP:-1],
        target_dates=dates[WARM_UP + 1 :],
        inputs=inputs[WARM_UP:-1],
        next_returns=next_returns,
        labels=next_returns < loss_threshold,
        last_inputs=inputs[-1:],
    )


@dataclass(frozen=True)
class Scale:
    """The mean and sample deviation of the training rows."""

    mean: Floats
    deviation: Floats

    def standardise(self, inputs: Floats) -> Floats:
        return (inputs - self.mean) / self.deviation


def scale_of(inputs: Floats) -> Scale:
    """An input that never varies is only centred, so that its rounding errors are not taken for a signal."""
    deviation = inputs.std(axis=0, ddof=1)
    return Scale(inputs.mean(axis=0), np.where(deviation > ROUNDING_NOISE, deviation, 1.0))
