"""Gradient descent on the networks, by SOAP: Adam in the eigenbases of each layer's gradients.

The eight value maps give strongly correlated inputs, on which plain Adam is slow.
"""

from collections.abc import Sequence

import numpy as np

from mazekit.kernels.vectors import Floats
from mazekit.strategies.champion.network import Layers
from mazekit.strategies.champion.node import SQUARINGS
from training.selfplay import PLAYED, Samples, Style

MOMENTUM = 0.9
MEMORY = 0.99
STEPS_A_BASIS = 200


def random_layers(shapes: Sequence[tuple[int, int]], rng: np.random.Generator) -> list[Floats]:
    """For these numbers of inputs and outputs. The last layer is 0, so it corrects nothing yet."""
    layers = [np.zeros((inputs + 1, outputs), np.float32) for inputs, outputs in shapes]
    for layer in layers[:-1]:
        layer[:-1] = rng.normal(0, len(layer) ** -0.5, layer[:-1].shape)
    return layers


def forward(layers: Layers, inputs: Floats) -> list[Floats]:
    """Each layer's inputs, and then the outputs."""
    signals = [inputs]
    for depth, layer in enumerate(layers, 1):
        sums = signals[-1] @ layer[:-1]
        sums += layer[-1]
        if depth < len(layers):
            if len(layers[depth]) - 1 > layer.shape[1]:
                sums = np.hstack([sums, -sums])
            np.maximum(sums, 0, out=sums)
        signals.append(sums)
    return signals


def backward(layers: Layers, signals: Sequence[Floats], slope: Floats) -> list[Floats]:
    """Each layer's gradient, from the loss's slopes by the outputs."""
    gradients = []
    for depth in reversed(range(len(layers))):
        gradients.append(np.vstack([signals[depth].T @ slope, slope.sum(axis=0)]))
        if depth:
            slope = slope @ layers[depth][:-1].T
            slope *= signals[depth] > 0
            width = layers[depth - 1].shape[1]
            if slope.shape[1] > width:
                slope = slope[:, :width] - slope[:, width:]
    return gradients[::-1]


def value_gradients(layers: Layers, batch: Samples, style: Style) -> tuple[list[Floats], float]:
    """Each layer's gradient, and the mean size of the relative errors.

    The loss is the gamma deviance: it weighs errors by ratio, yet is least at the mean cost.
    """
    signals = forward(layers, batch.features.reshape(-1, batch.features.shape[-1]))
    outputs = signals[-1].reshape(batch.cost.shape)
    cost = batch.estimate * (1 + outputs / 2**SQUARINGS) ** 2**SQUARINGS
    error = 1 - batch.cost / cost
    if siblings := error.shape[1] - 1:
        error[:, :PLAYED] -= style.shared_dropped * error[:, :PLAYED].mean(axis=1, keepdims=True)
    error = np.clip(error, -style.largest_error, style.largest_error)
    size = float((batch.weight * np.abs(error)).sum() / batch.weight.sum())
    error[:, PLAYED] *= 0.5 if siblings else 1  # its target is the noisier
    slope = (error * batch.weight).reshape(-1, 1) / error.size
    return backward(layers, signals, slope), size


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
