"""Gradient descent on the network, by SOAP: Adam in the eigenbases of each layer's gradients.

The eight plans give strongly correlated inputs, on which plain Adam is slow.
"""

from itertools import pairwise

import numpy as np

from mazekit.kernels.vectors import Floats, aligned
from mazekit.strategies.champion.network import SQUARINGS, Network
from training.selfplay import Lessons

MOMENTUM = 0.9
MEMORY = 0.99
STEPS_A_BASIS = 200
LARGEST_ERROR = 0.5


def random_network(widths: list[int], rng: np.random.Generator) -> Network:
    """Its output is 0, so that at first it plays by the plans alone."""
    layers = [
        np.vstack([rng.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)])
        for inputs, outputs in pairwise(widths)
    ]
    return Network(*map(aligned, [*layers, np.zeros((widths[-1] + 1, 1))]))


def gradients(network: Network, batch: Lessons) -> tuple[list[Floats], float]:
    """Each layer's gradient, and the root mean square of the relative errors.

    The loss is the gamma deviance: it weighs errors by ratio, yet is least at the mean cost.
    """
    inputs = [batch.features]
    for layer in network[:-1]:
        inputs.append(np.maximum(inputs[-1] @ layer[:-1] + layer[-1], 0))
    output = inputs[-1] @ network.last[:-1, 0] + network.last[-1, 0]
    cost = batch.estimate * (1 + output / 2**SQUARINGS) ** 2**SQUARINGS
    error = np.clip(1 - batch.cost / cost, -LARGEST_ERROR, LARGEST_ERROR)
    slope = error[:, None] / len(error)
    found = []
    for layer, below in zip(network[::-1], inputs[::-1], strict=True):
        found.append(np.vstack([below.T @ slope, slope.sum(axis=0)]))
        if below is not batch.features:
            slope = (slope @ layer[:-1].T) * (below > 0)
    return found[::-1], float(np.sqrt(np.mean(error**2)))


class Soap:
    """The optimiser of one layer, whose weights it changes in place."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self.steps = 0
        self.momentum = np.zeros_like(weights)
        self.power = np.zeros_like(weights)
        self.spreads = [np.zeros((side, side), np.float32) for side in weights.shape]
        self.bases = [np.eye(side, dtype=np.float32) for side in weights.shape]

    def step(self, gradient: Floats, rate: float) -> None:
        if self.steps % 4 == 0 or self.steps < STEPS_A_BASIS:
            for spread, side in zip(self.spreads, (gradient, gradient.T), strict=True):
                spread += (1 - MEMORY) * (side @ side.T - spread)
        if self.steps % STEPS_A_BASIS == 0 or self.steps in (10, 30, 90):
            self._turn()
        self.steps += 1
        left, right = self.bases
        turned = left.T @ gradient @ right
        self.momentum += (1 - MOMENTUM) * (turned - self.momentum)
        self.power += (1 - MEMORY) * (turned * turned - self.power)
        size = rate * (1 - MEMORY**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps)
        self.weights -= left @ (size * self.momentum / (np.sqrt(self.power) + 1e-8)) @ right.T

    def _turn(self) -> None:
        """Move to fresh eigenbases, and take the running means along."""
        fresh = [np.linalg.eigh(spread)[1].astype(np.float32) for spread in self.spreads]
        left, right = (new.T @ old for new, old in zip(fresh, self.bases, strict=True))
        self.momentum = left @ self.momentum @ right.T
        self.power = left**2 @ self.power @ right.T**2
        self.bases = fresh
