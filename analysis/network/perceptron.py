"""A small fully connected network: rectified units, dropout and Adam. Its weights are one flat array.

Single precision would be faster, but training would grow another processor's rounding into per cents of a VaR.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from riskbrief.analysis.adam import Adam
from riskbrief.analysis.arrays import Floats, Ints

Sizes = tuple[int, ...]
Layers = list[tuple[Floats, Floats]]
LossGradient = Callable[[Floats, Ints], Floats]  # the loss's slope in each output, given the outputs and their rows


@dataclass(frozen=True, kw_only=True)
class Schedule:
    epochs: int
    batch: int
    rate: float
    dropout: float


def layers_of(weights: Floats, sizes: Sizes) -> Layers:
    """Each layer's matrix and bias, as views of the flat array."""
    layers, start = [], 0
    for fan_in, fan_out in pairwise(sizes):
        block = weights[start : start + (fan_in + 1) * fan_out].reshape(fan_in + 1, fan_out)
        layers.append((block[:-1], block[-1]))
        start += block.size
    return layers


def initial_weights(sizes: Sizes, rng: np.random.Generator) -> Floats:
    """He's normal start."""
    weights = np.zeros(sum((fan_in + 1) * fan_out for fan_in, fan_out in pairwise(sizes)))
    for matrix, _ in layers_of(weights, sizes):
        matrix[:] = rng.standard_normal(matrix.shape) * np.sqrt(2 / len(matrix))
    return weights


def forward(layers: Layers, inputs: Floats, masks: Floats | None = None) -> list[Floats]:
    """The inputs, each hidden layer's activity, and the outputs. `masks` holds one dropout mask per hidden layer."""
    signals = [inputs]
    for depth, (matrix, bias) in enumerate(layers):
        signal = signals[-1] @ matrix
        signal += bias
        if depth < len(layers) - 1:
            np.maximum(signal, 0, out=signal)
            if masks is not None:
                signal *= masks[depth]
        signals.append(signal)
    return signals


def backward(layers: Layers, signals: list[Floats], masks: Floats, slope: Floats, gradients: Layers) -> None:
    """Write into `gradients` the loss's slope in every weight, from its slope in the outputs."""
    ones = np.ones(len(slope))
    for depth in reversed(range(len(layers))):
        np.matmul(signals[depth].T, slope, out=gradients[depth][0])
        np.matmul(ones, slope, out=gradients[depth][1])
        if depth:
            slope = slope @ layers[depth][0].T
            slope *= masks[depth - 1]
            slope *= signals[depth] > 0


def predict(weights: Floats, sizes: Sizes, inputs: Floats) -> Floats:
    """Outputs for inputs of the shape (days, questions, features).

    Each day is a matrix product of its own: in one large product, a row's rounding depends on the number of rows.
    """
    layers = layers_of(weights, sizes)
    blocks = np.split(inputs, range(128, len(inputs), 128))  # keeps the activity in the cache
    return np.concatenate([forward(layers, block)[-1] for block in blocks])


def dropout_masks(shape: tuple[int, ...], share: float, rng: np.random.Generator) -> Floats:
    """Zero with the chance `share`; the other units are scaled up, so that the mean is one."""
    count = math.prod(shape)
    draws = rng.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count].reshape(shape)
    return np.asarray((draws >= round(share * 2**16)) * (1 / (1 - share)))


def _batches(rows: int, schedule: Schedule, rng: np.random.Generator) -> Iterator[Ints]:
    for _ in range(schedule.epochs):
        order = rng.permutation(rows)
        for start in range(0, rows, schedule.batch):
            yield order[start : start + schedule.batch]


def train(
    start: Floats, sizes: Sizes, inputs: Floats, loss: LossGradient, schedule: Schedule, rng: np.random.Generator
) -> Floats:
    """The weights after the schedule. The hidden layers are all of one width."""
    weights, gradient, adam = start.copy(), np.zeros_like(start), Adam(start)
    layers, gradients = layers_of(weights, sizes), layers_of(gradient, sizes)
    for rows in _batches(len(inputs), schedule, rng):
        masks = dropout_masks((len(sizes) - 2, len(rows), sizes[1]), schedule.dropout, rng)
        signals = forward(layers, inputs[rows], masks)
        backward(layers, signals, masks, loss(signals[-1], rows), gradients)
        weights -= schedule.rate * adam.direction(gradient)
    return weights
