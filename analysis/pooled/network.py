"""The network: one hidden layer beside a linear path, with the horizon among its inputs and the level in its output.

It answers with a median and a positive step between each two neighbouring levels, so quantiles cannot cross. The
linear path widens all steps alike, and the hidden units also change each on its own: the tail's shape varies by day.
"""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.special import stdtrit

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.pooled.features import Columns
from riskbrief.analysis.volatility.curves import LEVELS, MEDIAN

LONGEST_HORIZON = 20
OUTPUTS = len(LEVELS) + 1  # the width, the median, and each step
MEDIAN_GAIN, STEP_GAIN = 0.1, 0.5  # these outputs learn more slowly than the width
_START_STEPS = 1.05 * np.diff(stdtrit(5, LEVELS))
_LARGEST_INPUT = 5.0  # in standard deviations of the training rows


def horizon_input(days: int) -> float:
    return float(2 * np.log(days) / np.log(LONGEST_HORIZON) - 1.5) if days > 1 else 0.0


def steps_of(outputs: Floats) -> Floats:
    return np.asarray(_START_STEPS * np.exp(outputs[:, :1] + STEP_GAIN * outputs[:, 2:]))


def curves_of(outputs: Floats) -> Floats:
    """Quantiles at LEVELS, one row per day, in units of the scale times the square root of the horizon."""
    heights = np.column_stack([np.zeros(len(outputs)), steps_of(outputs).cumsum(axis=1)])
    return np.asarray(heights - heights[:, MEDIAN, None] + MEDIAN_GAIN * outputs[:, 1:2])


@dataclass(frozen=True)
class Network:
    """The inputs end with the horizon and a constant of one."""

    hidden: Floats  # (inputs, units)
    output: Floats  # (units, OUTPUTS)
    bias: Floats  # (OUTPUTS,)
    linear: Floats  # (inputs,)

    def outputs(self, inputs: Floats) -> Floats:
        """Each day is a matrix product of its own: in one large product, rounding depends on the number of rows."""
        blocks = np.split(inputs[:, None], range(128, len(inputs), 128))  # keeps the activity in the cache
        outputs = np.concatenate([np.maximum(block @ self.hidden, 0) @ self.output for block in blocks])[:, 0]
        outputs += self.bias
        outputs[:, 0] += (inputs * self.linear).sum(axis=1)
        return np.asarray(outputs)


@dataclass(frozen=True)
class Ensemble:
    seeds: tuple[Network, ...]
    implied: Floats  # the effect of each implied-volatility signal on the logarithm of the width

    @cached_property
    def mean(self) -> Network:
        """One wide network whose outputs are the mean of the seeds' outputs."""
        return Network(
            np.hstack([seed.hidden for seed in self.seeds]),
            np.vstack([seed.output for seed in self.seeds]) / len(self.seeds),
            np.mean([seed.bias for seed in self.seeds], axis=0),
            np.mean([seed.linear for seed in self.seeds], axis=0),
        )


@dataclass(frozen=True)
class Scaling:
    """Each input in the training rows."""

    names: tuple[str, ...]
    centre: Floats
    spread: Floats
    lowest: Floats
    highest: Floats

    def matrix(self, columns: Columns) -> Floats:
        return np.column_stack([columns[name] for name in self.names])

    def inputs(self, matrix: Floats, days: int) -> Floats:
        standard = np.clip((matrix - self.centre) / self.spread, -_LARGEST_INPUT, _LARGEST_INPUT)
        return np.column_stack([standard, np.full(len(matrix), horizon_input(days)), np.ones(len(matrix))])


@dataclass(frozen=True)
class Weights:
    """The next day has seeds of its own: overlapping outcomes are noisy, and made its forecasts worse."""

    scaling: Scaling
    next_day: Ensemble
    longer: Ensemble

    def ensemble(self, days: int) -> Ensemble:
        if not 1 <= days <= LONGEST_HORIZON:
            raise ValueError(f"the network forecasts 1 to {LONGEST_HORIZON} days ahead, not {days}")
        return self.next_day if days == 1 else self.longer

    @classmethod
    def of(cls, document: dict[str, Any]) -> "Weights":
        """From the JSON form of `dataclasses.asdict`."""

        def arrays(fields: dict[str, Any]) -> dict[str, Floats]:
            return {name: np.array(values) for name, values in fields.items() if name != "names"}

        def ensemble(fields: dict[str, Any]) -> Ensemble:
            return Ensemble(tuple(Network(**arrays(seed)) for seed in fields["seeds"]), np.array(fields["implied"]))

        scaling = Scaling(tuple(document["scaling"]["names"]), **arrays(document["scaling"]))
        return cls(scaling, ensemble(document["next_day"]), ensemble(document["longer"]))


@cache
def shipped_weights() -> Weights:
    """The weights are part of the package, like its code. This is the only file that the analysis reads."""
    return Weights.of(json.loads(files(__package__).joinpath("weights.json").read_bytes()))
