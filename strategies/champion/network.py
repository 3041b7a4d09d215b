"""The learned part: a small ReLU network that says how far off the plans' estimate is."""

from typing import NamedTuple

import numpy as np

from mazekit.kernels.vectors import WIDE, Floats, greater, load_wide, store
from mazekit.strategies.champion.kernels import inner

ROWS_AT_ONCE = 4
SQUARINGS = 6
MAX_OUTPUT = 8.0


class Network(NamedTuple):
    """Each layer has a row for each input, then one of biases. Widths are multiples of `WIDE`."""

    first: Floats
    second: Floats
    third: Floats
    last: Floats


class Activations(NamedTuple):
    """Room for a batch of positions on its way through a network."""

    features: Floats
    first: Floats
    second: Floats
    third: Floats


def new_activations(network: Network, rows: int) -> Activations:
    rows += -rows % ROWS_AT_ONCE
    return Activations(*(np.zeros((rows, len(layer) - 1), np.float32) for layer in network))


@inner
def run(network: Network, activations: Activations, rows: int) -> None:
    """Work out the hidden layers for the first rows of features."""
    _layer(activations.features, network.first, activations.first, rows)
    _layer(activations.first, network.second, activations.second, rows)
    _layer(activations.second, network.third, activations.third, rows)


@inner
def factor(network: Network, activations: Activations, row: int) -> float:
    """After `run`: about exp(output), by squaring, as library functions differ between systems."""
    hidden = activations.third[row]
    output = network.last[len(hidden), 0]
    for unit in range(len(hidden)):
        output += hidden[unit] * network.last[unit, 0]
    power = 1 + min(max(output, -MAX_OUTPUT), MAX_OUTPUT) / 2**SQUARINGS
    for _ in range(SQUARINGS):
        power *= power
    return float(power)


@inner
def _layer(inputs: Floats, weights: Floats, outputs: Floats, rows: int) -> None:
    """Four rows share each load of weights. Every sum is taken in the order of its inputs."""
    depth, width = inputs.shape[1], outputs.shape[1]
    for column in range(0, width, WIDE):
        for row in range(0, rows, ROWS_AT_ONCE):
            in0, in1, in2, in3 = inputs[row], inputs[row + 1], inputs[row + 2], inputs[row + 3]
            sum0 = sum1 = sum2 = sum3 = load_wide(weights, depth * width + column)
            for item in range(depth):
                weight = load_wide(weights, item * width + column)
                sum0 += weight * in0[item]
                sum1 += weight * in1[item]
                sum2 += weight * in2[item]
                sum3 += weight * in3[item]
            for offset, total in enumerate((sum0, sum1, sum2, sum3)):
                store(outputs, (row + offset) * width + column, greater(total, 0.0))
