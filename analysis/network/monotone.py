"""The improved form: pinball loss, volatility-scaled returns, and an output that cannot fall as the level rises."""

import numpy as np
from scipy.special import expit

from analysis.arrays import Arrays, Floats
from analysis.network import perceptron
from analysis.network.curves import LEVELS, MEDIAN, Curves, interpolate, position
from analysis.network.rows import Rows
from analysis.workshop import Job

JOINTS = [position(0.1), MEDIAN, position(0.9)]


def features(rows):
    blend = rows.volatilities[:, :1]
    return np.clip(np.column_stack([rows.lags / blend, np.log(rows.volatilities[:, 1:] / blend)]), -4, 4)


def job(rows: Rows, outcomes: Floats, horizon: int, seed: int, member: int) -> Job:
    return features(rows), outcomes / rows.volatilities[:, 0] / np.sqrt(horizon), seed, member


def ramps(base, levels):
    low, middle, high = base[JOINTS]
    curve = interpolate(base, levels)
    pieces = [np.minimum(curve, low) - low, np.clip(curve, low, middle) - middle]
    return np.stack([*pieces, np.clip(curve, middle, high) - middle, np.maximum(curve, high) - high], axis=-2)


def train(inputs: Floats, outcomes: Floats, seed: int, member: int) -> Arrays:
    rng = np.random.default_rng([seed, member])
    base = Curves.rearranged(np.quantile(outcomes, LEVELS)[None]).values[0]
    sizes = (inputs.shape[1], 16, 16, 5)
    levels = expit(rng.uniform(-5, 5, 32))
    shape = ramps(base, levels)

    def loss(outputs, rows):
        stretch = np.exp(outputs[:, 1:])
        answer = base[MEDIAN] + outputs[:, :1] + stretch @ shape
        slope = ((outcomes[rows, None] < answer) - levels) / len(rows)
        return np.column_stack([slope.sum(axis=1), slope @ shape.T * stretch]).astype(np.float32)

    schedule = perceptron.Schedule(epochs=10, batch=128, rate=0.002, dropout=0.1, anneal=True)
    start = perceptron.initial_weights(sizes, rng, last_gain=0)
    return {"weights": perceptron.train(start, sizes, inputs, loss, schedule, rng), "base": base}


def quantiles(fit: Arrays, rows: Rows, horizon: int = 1) -> Floats:
    inputs = features(rows)
    outputs = perceptron.predict(fit["weights"], (inputs.shape[1], 16, 16, 5), inputs[:, None])
    scaled = fit["base"][MEDIAN] + outputs[..., 0] + (np.exp(outputs[..., 1:]) @ ramps(fit["base"], LEVELS))[:, 0]
    return scaled * rows.volatilities[:, :1] * np.sqrt(horizon)
