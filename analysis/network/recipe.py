"""The published recipe: cluster the inputs, rank the outcomes in each cluster, and regress on the rank."""

import numpy as np
from scipy.special import ndtri

from analysis.arrays import Arrays, Floats, Ints
from analysis.network import perceptron
from analysis.network.curves import LEVELS
from analysis.network.kmeans import kmeans
from analysis.network.rows import LAGS, LEAST_VOLATILITY, Rows
from analysis.workshop import Job

CLUSTERS = 10
EPOCHS = 30
SIZES = (LAGS + 1, 32, 32, 32, 32, 1)


def job(rows: Rows, outcomes: Floats, horizon: int, seed: int, member: int) -> Job:
    return rows.lags, outcomes, seed, member


def levels_within(labels: Ints, outcomes: Floats) -> Floats:
    sizes = np.bincount(labels)
    ranks = np.empty(len(labels))
    ranks[np.lexsort((outcomes, labels))] = np.arange(len(labels))
    return np.asarray((ranks - (np.cumsum(sizes) - sizes)[labels] + 0.5) / sizes[labels])


def train(lags: Floats, outcomes: Floats, seed: int, member: int) -> Arrays:
    rng = np.random.default_rng([seed, member])
    unit = max(float(outcomes.std()), LEAST_VOLATILITY)
    centres, labels = kmeans(lags, CLUSTERS, rng)
    inputs = np.column_stack([centres[labels] / unit, ndtri(levels_within(labels, outcomes))])
    targets = (outcomes / unit).astype(np.float32)[:, None]
    schedule = perceptron.Schedule(epochs=EPOCHS, batch=128 if len(lags) < 5000 else 512, rate=0.003, dropout=0.1)
    weights = perceptron.train(
        perceptron.initial_weights(SIZES, rng),
        SIZES,
        inputs,
        lambda outputs, rows: 2 * (outputs - targets[rows]) / len(rows),
        schedule,
        rng,
    )
    return {"weights": weights, "unit": np.array([unit]), "centres": centres, "sizes": np.bincount(labels)}


def quantiles(fit: Arrays, rows: Rows, horizon: int = 1) -> Floats:
    questions = np.empty((len(rows), len(LEVELS), LAGS + 1), np.float32)
    questions[..., :LAGS] = rows.lags[:, None] / fit["unit"]
    questions[..., LAGS] = ndtri(LEVELS)
    return np.asarray(perceptron.predict(fit["weights"], SIZES, questions)[..., 0] * fit["unit"])
