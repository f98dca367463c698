"""Train the pooled network by pinball loss. The same rows always give the same weights."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from riskbrief.analysis.adam import Adam
from riskbrief.analysis.arrays import Floats, Ints
from riskbrief.analysis.measures import HORIZONS
from riskbrief.analysis.pooled.features import RANGE_PREFIX
from riskbrief.analysis.pooled.network import (
    MEDIAN_GAIN,
    OUTPUTS,
    STEP_GAIN,
    Ensemble,
    Network,
    Scaling,
    Weights,
    curves_of,
    horizon_input,
    steps_of,
)
from riskbrief.analysis.pooled.rows import Rows
from riskbrief.analysis.volatility.curves import LEVELS, MEDIAN

# The levels that VaR and ES are read from count most.
LEVEL_WEIGHTS = np.array([2, 3, 2, 1.3, 0.3, 0.15, 0.07, 0.07, 0.05, 0.05, 0.1, 0.2, 0.2, 0.3, 0.3])
_BATCH, _RATE, _WARM_UP_STEPS = 512, 0.004, 50
_IMPLIED_ROWS, _IMPLIED_PENALTY = 300_000, 1e-4


@dataclass(frozen=True, kw_only=True)
class Design:
    horizons: tuple[int, ...]
    seeds: int
    units: int
    steps: int
    decay: float  # of the hidden and output layers' weights
    linear_decay: float


NEXT_DAY = Design(horizons=(1,), seeds=10, units=32, steps=4000, decay=0.5, linear_decay=0.1)
LONGER = Design(horizons=(5, 10, 20), seeds=5, units=16, steps=3000, decay=3, linear_decay=4)


def scaling_of(rows: Rows) -> Scaling:
    """The inputs from ranges keep zero as their centre, which stands for closes alone."""
    of_ranges = _of_ranges(rows.names)
    sample = rows.features[::7]
    with_ranges = sample[sample[:, rows.names.index("range_cover")] > 0]
    range_spread = np.sqrt((with_ranges**2).mean(axis=0)) if len(with_ranges) else 1
    spread = np.where(of_ranges, range_spread, sample.std(axis=0))
    centre = np.where(of_ranges, 0, sample.mean(axis=0))
    return Scaling(rows.names, centre, spread, rows.features.min(axis=0), rows.features.max(axis=0))


def _of_ranges(names: tuple[str, ...]) -> Floats:
    return np.array([name.startswith(RANGE_PREFIX) for name in names])


def _draw(rows: Rows, count: int, rng: np.random.Generator) -> Ints:
    return rng.permutation(np.repeat(np.arange(len(rows.chance)), rng.multinomial(count, rows.chance)))


def _batch(rows: Rows, scaling: Scaling, drawn: Ints, horizons: tuple[int, ...]) -> tuple[Floats, Floats]:
    """Inputs and outcomes. The rows take the horizons in turn."""
    turn = np.arange(len(drawn)) % len(horizons)
    inputs = scaling.inputs(rows.features[drawn], 1)
    inputs[:, -2] = np.array([horizon_input(days) for days in horizons])[turn]
    return inputs, rows.outcomes[drawn, np.array([HORIZONS.index(days) for days in horizons])[turn]]


def _pinball_slope(curves: Floats, outcomes: Floats) -> Floats:
    return np.asarray(((outcomes[:, None] < curves) - LEVELS) * LEVEL_WEIGHTS / len(outcomes))


def gradient(network: Network, inputs: Floats, outcomes: Floats) -> Network:
    """The slope of the mean weighted pinball loss in every weight."""
    activity = np.maximum(inputs @ network.hidden, 0)
    outputs = activity @ network.output + network.bias
    outputs[:, 0] += inputs @ network.linear
    in_curves = _pinball_slope(curves_of(outputs), outcomes)
    total, up_to = in_curves.sum(axis=1), in_curves.cumsum(axis=1)[:, :-1]
    # A step below the median lowers every quantile under it, and one above raises every quantile over it.
    in_steps = steps_of(outputs) * (total[:, None] * (np.arange(len(LEVELS) - 1) >= MEDIAN) - up_to)
    in_outputs = np.column_stack([in_steps.sum(axis=1), MEDIAN_GAIN * total, STEP_GAIN * in_steps])
    in_activity = (in_outputs @ network.output.T) * (activity > 0)
    return Network(inputs.T @ in_activity, activity.T @ in_outputs, in_outputs.sum(axis=0), in_outputs[:, 0] @ inputs)


def _network(rows: Rows, scaling: Scaling, design: Design, seed: int) -> Network:
    rng = np.random.default_rng(seed)
    # Few markets have ranges, too few for the hidden units: those inputs take the linear path only.
    seen = np.append(np.logical_not(_of_ranges(rows.names)), [True, True])[:, None]
    start = rng.standard_normal((len(seen), design.units)) * 0.5 / np.sqrt(len(seen)) * seen
    network = Network(start, np.zeros((design.units, OUTPUTS)), np.zeros(OUTPUTS), np.zeros(len(seen)))
    decays = {"hidden": design.decay, "output": design.decay, "bias": 0, "linear": design.linear_decay}
    adams = {name: Adam(getattr(network, name)) for name in decays}
    for step, drawn in enumerate(_draw(rows, design.steps * _BATCH, rng).reshape(-1, _BATCH)):
        slopes = gradient(network, *_batch(rows, scaling, drawn, design.horizons))
        slopes.hidden[:] *= seen
        rate = _RATE * min(1 - step / design.steps, (step + 1) / _WARM_UP_STEPS)
        for name, decay in decays.items():
            weights = getattr(network, name)
            weights -= rate * (adams[name].direction(getattr(slopes, name)) + decay * weights)
    return network


def _implied_effects(rows: Rows, scaling: Scaling, design: Design, network: Network) -> Floats:
    """The stretch by implied volatility that best improves the finished network, with a ridge penalty."""
    drawn = _draw(rows, _IMPLIED_ROWS, np.random.default_rng(0))
    inputs, outcomes = _batch(rows, scaling, drawn, design.horizons)
    curves = np.concatenate([curves_of(network.outputs(block)) for block in np.array_split(inputs, 100)])
    signals = rows.implied_signals[drawn]

    def loss(effects: Floats) -> tuple[float, Floats]:
        stretched = curves * np.exp(signals @ effects)[:, None]
        slope = _pinball_slope(stretched, outcomes)
        value = (slope * (stretched - outcomes[:, None])).sum() / _IMPLIED_PENALTY + effects @ effects
        return float(value), (slope * stretched).sum(axis=1) @ signals / _IMPLIED_PENALTY + 2 * effects

    return minimize(loss, np.zeros(signals.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 20}).x


def _ensemble(rows: Rows, scaling: Scaling, design: Design) -> Ensemble:
    seeds = tuple(_network(rows, scaling, design, seed) for seed in range(design.seeds))
    return Ensemble(seeds, _implied_effects(rows, scaling, design, Ensemble(seeds, np.empty(0)).mean))


def train(rows: Rows, next_day: Design = NEXT_DAY, longer: Design = LONGER) -> Weights:
    scaling = scaling_of(rows)
    return Weights(scaling, _ensemble(rows, scaling, next_day), _ensemble(rows, scaling, longer))
