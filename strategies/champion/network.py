"""Small ReLU networks, in strict float32 arithmetic so that every CPU gets the same bits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.kernels.jit import no_alloc, no_alloc_noinline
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

BATCH = 24
"""The most rows that a network takes at once."""

Layers = Sequence[Floats]
"""Each has a row for each input, then one of biases. A layer with twice as many inputs as the one
before has outputs gets max(x, 0) of each, then max(-x, 0): a concatenated ReLU."""

Starts = tuple[int, int, int, int]
"""Where four rows begin in `signals`."""


class Network(NamedTuple):
    weights: Floats  # layer after layer, each in panels of WIDE columns with all their rows
    inputs: NDArray[np.int64]  # by layer, and then the padded number of outputs
    outputs: NDArray[np.int64]  # by layer, padded
    depth: int
    results: int  # where the outputs start in `signals`
    signals: Floats  # BATCH rows of inputs for each layer in turn, then BATCH rows of outputs
    signal_bits: NDArray[np.int32]  # the same memory; integers are quicker to test for zero
    live: NDArray[np.int32]  # the inputs that are not zero in some of four rows
    order: NDArray[np.int32]  # of the rows; it changes no result


def packed(layers: Layers) -> Network:
    padded = [np.pad(layer, ((0, 0), (0, -layer.shape[1] % WIDE))) for layer in layers]
    outputs = np.array([layer.shape[1] for layer in padded], np.int64)
    inputs = np.array([*(len(layer) - 1 for layer in layers), outputs[-1]], np.int64)
    panels = [layer.reshape(len(layer), -1, WIDE).swapaxes(0, 1).ravel() for layer in padded]
    weights = aligned(np.concatenate(panels))
    signals, results = np.zeros(BATCH * inputs.sum(), np.float32), BATCH * int(inputs[:-1].sum())
    live, order = np.zeros(inputs.max(), np.int32), np.arange(BATCH, dtype=np.int32)
    return Network(
        weights, inputs, outputs, len(layers), results, signals, signals.view("i4"), live, order
    )


def for_one_game(network: Network) -> Network:
    """Games share the weights, but may run in threads."""
    signals = np.zeros(len(network.signals), np.float32)
    live, order = network.live.copy(), network.order.copy()
    return network._replace(signals=signals, signal_bits=signals.view("i4"), live=live, order=order)


@no_alloc_noinline
def run(network: Network, rows: int) -> None:
    """Work out all layers for the first rows of inputs. The last layer is linear.

    Four rows go together, since fetching a weight takes longer than using it once. An input that
    is zero in all four is skipped, so `order` should put similar rows side by side.
    """
    weights = source = 0
    for layer in range(network.depth):
        inputs, outputs = network.inputs[layer], network.outputs[layer]
        sink, stride = source + BATCH * inputs, network.inputs[layer + 1]
        floor = 0.0 if layer + 1 < network.depth else -np.inf
        for first in range(0, rows, 4):
            count = min(4, rows - first)
            a, b = network.order[first], network.order[first + min(1, count - 1)]
            c, d = network.order[first + max(0, count - 2)], network.order[first + count - 1]
            starts = (
                source + a * inputs,
                source + b * inputs,
                source + c * inputs,
                source + d * inputs,
            )
            live = _list_live(network, starts, inputs)
            for column in range(0, outputs, WIDE):
                panel = weights + column * (inputs + 1)
                if count > 2:  # two copies, so that neither loop has a branch
                    sums = _sums(network, panel, inputs, starts, live, True)
                else:
                    sums = _sums(network, panel, inputs, starts, live, False)
                for place in range(4 if count > 2 else 2):
                    at = sink + (a, b, c, d)[place] * stride + column
                    store(network.signals, at, greater(sums[place], floor))
                    if stride > outputs:
                        store(network.signals, at + outputs, greater(0.0 - sums[place], floor))
        weights += (inputs + 1) * outputs
        source = sink


@no_alloc
def _list_live(network: Network, starts: Starts, inputs: int) -> int:
    bits, (a, b, c, d), live = network.signal_bits, starts, 0
    for item in range(inputs):  # a loop of its own, so that it vectorises
        in_any = bits[a + item] | bits[b + item] | bits[c + item] | bits[d + item]
        network.live[item] = in_any != 0
    for item in range(inputs):
        is_live = network.live[item]
        network.live[live] = item
        live += is_live
    return live


@no_alloc
def _sums(
    network: Network, panel: int, inputs: int, starts: Starts, live: int, all_four: bool
) -> tuple[Vector, Vector, Vector, Vector]:
    """One vector a row; together they fill half of AVX2's registers. Terms are added in order."""
    signals, (a, b, c, d) = network.signals, starts
    sum0 = sum1 = sum2 = sum3 = load_wide(network.weights, panel + inputs * WIDE)
    for index in range(live):
        item = network.live[index]
        weights = load_wide(network.weights, panel + item * WIDE)
        sum0 += weights * spread_wide(signals[a + item])
        sum1 += weights * spread_wide(signals[b + item])
        if all_four:
            sum2 += weights * spread_wide(signals[c + item])
            sum3 += weights * spread_wide(signals[d + item])
    return sum0, sum1, sum2, sum3
