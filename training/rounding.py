"""Rounding the layers to small integers, so that the whole player fits in one source file.

This is GPTQ: rows are rounded one by one, and each row's error is made up for by the rows that are
left, as far as their inputs are correlated.
"""

import numpy as np

from mazekit.kernels.vectors import Floats
from mazekit.strategies.champion.network import Layers
from mazekit.strategies.champion.weights import IntegerLayer
from training.learner import forward

DAMPING = 0.001


def rounded(layers: Layers, inputs: Floats, levels: float) -> list[IntegerLayer]:
    """`levels` steps make the root mean square of a layer's weights. `inputs` are typical rows.

    Small integers let the whole player fit in one source file. This is GPTQ: rows are rounded one
    by one, and the rows that are left make up for each error, as far as their inputs correlate.
    """
    signals = forward(layers, inputs)
    return [_rounded(layer, seen, levels) for layer, seen in zip(layers, signals, strict=False)]


def _rounded(layer: Floats, inputs: Floats, levels: float) -> IntegerLayer:
    step = np.float32(max(np.sqrt(np.mean(layer**2)), 1e-6) / levels)
    rows = np.hstack([inputs, np.ones((len(inputs), 1), np.float32)])
    moments = (rows.T @ rows).astype(np.float64)
    moments += DAMPING * np.diag(moments).mean() * np.eye(len(moments))
    spread = np.linalg.cholesky(np.linalg.inv(moments)).T
    left, whole = layer / np.float64(step), np.zeros(layer.shape, np.int16)
    for row in range(len(layer)):
        whole[row] = np.rint(left[row])
        left[row:] -= np.outer(spread[row, row:], (left[row] - whole[row]) / spread[row, row])
    return IntegerLayer(whole, step)
