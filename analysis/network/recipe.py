"""`cluster_net`, the published recipe: cluster the inputs, rank the outcomes in each cluster, and regress on the rank.

The recipe fixes the clusters, the depth, dropout, Adam and the epochs. The widths, the squared loss, the units and
the rates are not published; docs/methods/networks.md says how they were chosen.
"""

import numpy as np
from scipy.special import ndtri

from riskbrief.analysis.arrays import Arrays, Floats, Ints
from riskbrief.analysis.network import perceptron
from riskbrief.analysis.network.kmeans import kmeans
from riskbrief.analysis.network.rows import LAGS
from riskbrief.analysis.volatility.curves import LEVELS
from riskbrief.analysis.volatility.filters import LEAST_VOLATILITY

LABEL = "Cluster network"
CLUSTERS = 10
EPOCHS = 30
INPUTS = tuple(f"return_{lag + 1}" for lag in range(LAGS))
SIZES = (LAGS + 1, 32, 32, 32, 32, 1)
INPUT_UNIT = 3  # standard deviations: small inputs limit the harm of asking far from every cluster


def clustered(outcomes: Floats, centres: Floats, labels: Ints) -> tuple[Floats, Floats, Floats]:
    """Steps 2 and 3: each row's cluster mean, its level within the cluster, and its outcome, sorted by outcome."""
    order = np.lexsort((outcomes, labels))
    sizes = np.bincount(labels)
    levels = np.concatenate([(np.arange(size) + 0.5) / size for size in sizes])
    return centres[labels[order]], levels, outcomes[order]


def squared_loss_slope(outputs: Floats, targets: Floats) -> Floats:
    return 2 * (outputs - targets) / len(targets)


def train(lags: Floats, outcomes: Floats, seed: int, member: int) -> Arrays:
    rng = np.random.default_rng([seed, member])
    input_unit, output_unit = np.maximum([INPUT_UNIT * lags.std(), outcomes.std()], LEAST_VOLATILITY)
    centres, labels = kmeans(lags, CLUSTERS, rng)
    means, levels, ordered = clustered(outcomes, centres, labels)
    targets = (ordered / output_unit)[:, None]
    batch = 256 if len(lags) < 5000 else 500  # from 512 rows OpenBLAS uses threads, which round differently
    weights = perceptron.train(
        perceptron.initial_weights(SIZES, rng),
        SIZES,
        np.column_stack([means / input_unit, ndtri(levels)]),
        lambda outputs, rows: squared_loss_slope(outputs, targets[rows]),
        perceptron.Schedule(epochs=EPOCHS, batch=batch, rate=0.005, dropout=0.05),
        rng,
    )
    return {
        "weights": weights,
        "units": np.array([input_unit, output_unit]),
        "centres": centres,
        "sizes": np.bincount(labels),
        "cluster_quantiles": np.array([np.quantile(outcomes[labels == each], LEVELS) for each in range(len(centres))]),
    }


def quantiles(fit: Arrays, lags: Floats) -> Floats:
    """Step 5: ask with five real returns and each level. The answers may cross."""
    input_unit, output_unit = fit["units"]
    questions = np.empty((len(lags), len(LEVELS), LAGS + 1))
    questions[..., :LAGS] = lags[:, None] / input_unit
    questions[..., LAGS] = ndtri(LEVELS)
    return np.asarray(perceptron.predict(fit["weights"], SIZES, questions)[..., 0] * output_unit)
