"""`quantile_net`, the improved form: pinball loss on volatility-scaled returns, and quantiles that cannot cross.

The level enters at the last layer, through four ramps that each follow one stretch of a starting curve and are flat
elsewhere. The hidden layers turn the day's inputs into a shift and a positive weight for each ramp:

    quantile(level) = volatility * (median + shift + sum of exp(output) * ramp(level))

No ramp falls as the level rises, so neither does the sum. Untrained, the outputs are zero and give the starting curve.
After training, that curve is calibrated on the last 1,000 days of the training data.
"""

import numpy as np
from scipy.special import expit, stdtrit

from riskbrief.analysis.arrays import Arrays, Flags, Floats
from riskbrief.analysis.fits import FIT_DAYS
from riskbrief.analysis.fitter import Job
from riskbrief.analysis.network import perceptron
from riskbrief.analysis.network.curves import LEVELS, MEDIAN, Curves, interpolate, position
from riskbrief.analysis.network.rows import LAGS, PARTS, Examples, Rows

LABEL = "Quantile network"
SEEDS = 5
JOINTS = [position(0.1), MEDIAN, position(0.9)]
INPUTS = (*(f"scaled_return_{lag + 1}" for lag in range(LAGS)), *(f"{part}_volatility" for part in PARTS))
SIZES = (len(INPUTS), 16, 16, len(JOINTS) + 2)
SHIFT_UNIT = 0.5  # the shift learns more slowly than the widths, because direction is mostly noise
TRAINING_LEVELS = 24
PRIOR_DEGREES, PRIOR_ROWS = 6, 2000  # the Student t that steadies the starting curve, and the rows that it is worth


def inputs_of(rows: Rows) -> Floats:
    """The five returns and the four measures of volatility, each against the blended volatility."""
    volatility = rows.volatility[:, None]
    inputs = np.column_stack([0.5 * rows.lags / volatility, 2 * np.log(rows.parts / volatility)])
    return np.asarray(np.clip(inputs, -4, 4))


def targets_of(examples: Examples) -> Floats:
    return np.asarray(examples.outcomes / examples.rows.volatility / np.sqrt(examples.horizon))


def training_data(examples: Examples) -> Job:
    recent = examples.days > examples.days.max() - FIT_DAYS
    return inputs_of(examples.rows), targets_of(examples), recent


def _rising(curve: Floats) -> Floats:
    return np.asarray(Curves.rearranged(curve[None]).values[0])


def starting_curve(targets: Floats) -> Floats:
    """The targets' own quantiles, drawn towards a t of the same width when they are few."""
    observed, student = np.quantile(targets, LEVELS, method="weibull"), stdtrit(PRIOR_DEGREES, LEVELS)
    low, high = [position(0.05), position(0.1)], [position(0.95), position(0.9)]
    width = (observed[high] - observed[low]).sum() / (student[high] - student[low]).sum()
    prior = np.clip(targets, observed[0], observed[-1]).mean() + width * student
    return _rising(observed + (prior - observed) * PRIOR_ROWS / (PRIOR_ROWS + len(targets)))


def ramps(start: Floats, levels: Floats) -> Floats:
    """One row per ramp, one column per level. Each is zero at the median, and they add up to the curve less it."""
    edges = np.concatenate([[-np.inf], start[JOINTS], [np.inf]])[:, None]
    lower, upper = edges[:-1], edges[1:]
    return np.asarray(np.clip(interpolate(start, levels), lower, upper) - np.clip(start[MEDIAN], lower, upper))


def answers(outputs: Floats, median: float, ramp_heights: Floats) -> Floats:
    return median + SHIFT_UNIT * outputs[..., :1] + np.exp(outputs[..., 1:]) @ ramp_heights


def pinball_slope(outputs: Floats, targets: Floats, levels: Floats, median: float, ramp_heights: Floats) -> Floats:
    """The slope in each output of the pinball loss, summed over the levels and averaged over the rows."""
    slope = ((targets[:, None] < answers(outputs, median, ramp_heights)) - levels) / len(targets)
    return np.column_stack([SHIFT_UNIT * slope.sum(axis=1), slope @ ramp_heights.T * np.exp(outputs[:, 1:])])


def _random_levels(rng: np.random.Generator) -> Floats:
    """One from each equal step of the log odds between 0.7% and 99.3%, so that the tails get their share."""
    return np.asarray(expit(10 * (np.arange(TRAINING_LEVELS) + rng.random(TRAINING_LEVELS)) / TRAINING_LEVELS - 5))


def _scaled_quantiles(weights: Floats, start: Floats, inputs: Floats) -> Floats:
    outputs = perceptron.predict(weights, SIZES, inputs[:, None])
    return np.asarray(answers(outputs, start[MEDIAN], ramps(start, LEVELS))[:, 0])


def calibrated(start: Floats, errors: Floats) -> Floats:
    """Move each level of the curve towards the value that the right share of the targets would have fallen below."""
    moves = np.array([np.quantile(column, level) for column, level in zip(errors.T, LEVELS, strict=True)])
    return _rising(start + moves * len(errors) / (PRIOR_ROWS + len(errors)))


def train(inputs: Floats, targets: Floats, recent: Flags, seed: int, member: int) -> Arrays:
    rng = np.random.default_rng([seed, member])
    start, levels = starting_curve(targets), _random_levels(rng)
    heights = ramps(start, levels)
    batch = 128 if len(inputs) < 5000 else 512
    weights = perceptron.train(
        perceptron.initial_weights(SIZES, rng, last_gain=0),
        SIZES,
        inputs,
        lambda outputs, rows: pinball_slope(outputs, targets[rows], levels, float(start[MEDIAN]), heights),
        perceptron.Schedule(epochs=5, batch=batch, rate=0.002, dropout=0.1, decay=1.0, anneal=True),
        rng,
    )
    errors = targets[recent, None] - _scaled_quantiles(weights, start, inputs[recent])
    return {"weights": weights, "curve": calibrated(start, errors)}


def quantiles(fit: Arrays, rows: Rows, horizon: int) -> Floats:
    scaled = _scaled_quantiles(fit["weights"], fit["curve"], inputs_of(rows))
    return np.asarray(scaled * rows.volatility[:, None] * np.sqrt(horizon))
