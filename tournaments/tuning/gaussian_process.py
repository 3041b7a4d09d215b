"""A Gaussian process of the log score over the parameters.

One candidate's games say little, but its neighbours' games speak for it too. Each stage has an
offset of its own, the luck of its boards and dice, so only differences within a stage count.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize

Reals = NDArray[np.float64]

_OFFSET_VARIANCE = 1.0
_JITTER = 1e-6
# Priors on logs, as mean and deviation: a length scale, the signal's variance, one game's variance.
_LENGTH, _SIGNAL, _NOISE = (np.log(0.6), 1.0), (np.log(0.1), 1.5), (np.log(0.7), 1.5)


class Observations(NamedTuple):
    """A row for each candidate in each stage."""

    positions: Reals
    scores: Reals
    games: Reals
    stages: NDArray[np.intp]


class GaussianProcess:
    def __init__(self, seen: Observations, is_ordered: NDArray[np.bool_]) -> None:
        """Fits its length scales and variances, by the most probable values given the scores."""
        self._seen, self._is_ordered = seen, is_ordered
        self._gaps = self._squared_gaps(seen.positions, seen.positions)
        self._offsets = _OFFSET_VARIANCE * (seen.stages[:, None] == seen.stages)
        self._prior = np.array([*[_LENGTH] * len(is_ordered), _SIGNAL, _NOISE]).T
        bounds = [(mean - 4 * spread, mean + 4 * spread) for mean, spread in self._prior.T]
        found = minimize(
            self._loss, self._prior[0], jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-4
        )
        self._loss(found.x)

    def mean(self, positions: Reals) -> Reals:
        return self._kernel(positions, self._seen.positions) @ self._weights

    def covariance(self, positions: Reals) -> Reals:
        across = self._kernel(positions, self._seen.positions)
        return self._kernel(positions, positions) - across @ self._inverse @ across.T

    def _squared_gaps(self, first: Reals, second: Reals) -> Reals:
        gaps = first[:, None] - second
        return np.where(self._is_ordered, gaps**2, 0.5 * (gaps != 0))

    def _kernel(self, first: Reals, second: Reals) -> Reals:
        return self._matern(self._squared_gaps(first, second))[0]

    def _matern(self, gaps: Reals) -> tuple[Reals, Reals]:
        """The Matérn 5/2 kernel, and the factor that its slopes by log length scale share."""
        distance = np.sqrt(5 * gaps @ self._lengths**-2)
        decay = self._signal * np.exp(-distance)
        return (1 + distance + distance**2 / 3) * decay, 5 / 3 * (1 + distance) * decay

    def _loss(self, logs: Reals) -> tuple[float, Reals]:
        """The negative log posterior and its gradient. Leaves the model set to these values."""
        self._lengths, (self._signal, noise) = np.exp(logs[:-2]), np.exp(logs[-2:])
        kernel, slope = self._matern(self._gaps)
        noises = noise / self._seen.games
        factor = cho_factor(kernel + self._offsets + np.diag(noises + _JITTER))
        self._inverse: Reals = cho_solve(factor, np.eye(len(kernel)))
        self._weights: Reals = self._inverse @ self._seen.scores
        pull = (self._inverse - np.outer(self._weights, self._weights)) / 2
        by_length = np.tensordot(pull * slope, self._gaps, 2) / self._lengths**2
        gradient = np.array([*by_length, (pull * kernel).sum(), pull.diagonal() @ noises])
        surprise = (logs - self._prior[0]) / self._prior[1]
        loss = self._seen.scores @ self._weights / 2 + np.log(factor[0].diagonal()).sum()
        return float(loss + surprise @ surprise / 2), gradient + surprise / self._prior[1]
