"""Small ReLU networks, in strict float32 arithmetic so that every CPU gets the same bits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.kernels.vectors import (
    WIDE,
    Floats,
    Vector,
    aligned,
    greater,
    load_wide,
    spread_wide,
    store,
)
from mazekit.strategies.champion.kernels import inner, pasted

BATCH = 24
"""The most rows that a network takes at once."""

Layers = Sequence[Floats]
"""Each has a row for each input, then one of biases. A layer with twice as many inputs as the one
before has outputs gets max(x, 0) of each, then max(-x, 0): a concatenated ReLU."""


class Network(NamedTuple):
    weights: Floats  # layer after layer, the columns padded to a multiple of WIDE
    inputs: NDArray[np.int64]  # by layer, and then the padded number of outputs
    outputs: NDArray[np.int64]  # by layer, padded
    depth: int
    results: int  # where the outputs start in `signals`
    signals: Floats  # BATCH rows of inputs for each layer in turn, then BATCH rows of outputs
    signal_bits: NDArray[np.int32]  # the same memory; integers are quicker to test for zero
    live: NDArray[np.int32]  # the inputs of a row that are not zero


def packed(layers: Layers) -> Network:
    padded = [np.pad(layer, ((0, 0), (0, -layer.shape[1] % WIDE))) for layer in layers]
    outputs = np.array([layer.shape[1] for layer in padded], np.int64)
    inputs = np.array([*(len(layer) - 1 for layer in layers), outputs[-1]], np.int64)
    weights = aligned(np.concatenate([layer.ravel() for layer in padded]))
    signals, results = np.zeros(BATCH * inputs.sum(), np.float32), BATCH * int(inputs[:-1].sum())
    live = np.zeros(inputs.max(), np.int32)
    return Network(
        weights, inputs, outputs, len(layers), results, signals, signals.view("i4"), live
    )


def for_one_game(network: Network) -> Network:
    """Games share the weights, but may run in threads."""
    signals = np.zeros(len(network.signals), np.float32)
    return Network(*network[:-3], signals, signals.view("i4"), network.live.copy())


@inner
def run(network: Network, rows: int) -> None:
    """Work out all layers for the first rows of inputs. The last layer is linear."""
    weights = source = 0
    for layer in range(network.depth):
        inputs, outputs = network.inputs[layer], network.outputs[layer]
        sink, stride = source + BATCH * inputs, network.inputs[layer + 1]
        floor = 0.0 if layer + 1 < network.depth else -np.inf
        for row in range(rows):
            start, live = source + row * inputs, 0
            for item in range(inputs):  # about half are zero
                network.live[live] = item
                live += network.signal_bits[start + item] != 0
            for column in range(0, outputs, 4 * WIDE):
                vectors = min(4, (outputs - column) // WIDE)
                sums = _sums(network, layer, weights + column, vectors, start, live)
                for vector in range(vectors):
                    at = sink + row * stride + column + vector * WIDE
                    store(network.signals, at, greater(sums[vector], floor))
                    if stride > outputs:
                        store(network.signals, at + outputs, greater(0.0 - sums[vector], floor))
        weights += (inputs + 1) * outputs
        source = sink


@pasted
def _sums(
    network: Network, layer: int, first: int, vectors: int, start: int, live: int
) -> tuple[Vector, Vector, Vector, Vector]:
    """Up to four vectors, which fill half of AVX2's registers. Terms are added in input order."""
    weights, outputs = network.weights, network.outputs[layer]
    biases, last = first + network.inputs[layer] * outputs, (vectors - 1) * WIDE
    sum0, sum1 = load_wide(weights, biases), load_wide(weights, biases + min(WIDE, last))
    sum2, sum3 = load_wide(weights, biases + min(2 * WIDE, last)), load_wide(weights, biases + last)
    for index in range(live):
        item = network.live[index]
        signal, at = spread_wide(network.signals[start + item]), first + item * outputs
        sum0 += load_wide(weights, at) * signal
        if vectors > 1:
            sum1 += load_wide(weights, at + WIDE) * signal
        if vectors > 2:
            sum2 += load_wide(weights, at + 2 * WIDE) * signal
        if vectors > 3:
            sum3 += load_wide(weights, at + 3 * WIDE) * signal
    return sum0, sum1, sum2, sum3
