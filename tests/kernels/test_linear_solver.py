import numpy as np
import pytest

from mazekit.kernels.linear_solver import factorise, substitute


@pytest.mark.parametrize("states", [1, 2, 4, 5, 11, 40])
@pytest.mark.parametrize("fill", [0.15, 1.0])
def test_agrees_with_lapack_and_keeps_to_its_corner(states, fill):
    rng = np.random.default_rng(states)
    chances = rng.random((states, states)) * (rng.random((states, states)) < fill)
    system = np.eye(states) - chances / (chances.sum(axis=1, keepdims=True) + 0.01)
    costs = rng.random(states)
    expected = np.linalg.solve(system, costs)
    matrix = np.pad(system, (0, 3), constant_values=7.0)
    factorise(matrix, states)
    substitute(matrix, states, costs)
    assert costs == pytest.approx(expected, rel=1e-10)
    assert (matrix[states:] == 7).all() and (matrix[:, states:] == 7).all()
