"""Each vector operation against NumPy, bit for bit."""

from typing import NamedTuple

import numpy as np

from mazekit.kernels import vectors
from mazekit.kernels.jit import no_alloc
from mazekit.kernels.vectors import LANES, WIDE, below, greater, lesser, load, load_wide, store


class Pair(NamedTuple):
    numbers: np.ndarray
    scale: float


class Nest(NamedTuple):
    pair: Pair
    out: np.ndarray


@no_alloc
def operate(nest):
    (numbers, scale), out = vectors.unchecked(nest)
    a, b = load(numbers, 1), load(numbers, 1 + LANES)
    total = a
    total += b
    results = total, a - b, a * b, a / b, lesser(a, b), greater(a, b), below(a, b), scale - a
    for row in range(8):
        store(out, row * LANES, results[row])
    store(nest.out, 8 * LANES, load_wide(nest.pair.numbers, 1) * vectors.spread_wide(scale))
    return numbers[0]


def test_operations_are_those_of_numpy_in_float32():
    call = vectors.with_fixed_types(operate)
    for seed in range(2):
        numbers = np.random.default_rng(seed).normal(size=1 + WIDE).astype(np.float32)
        numbers[1] = numbers[1 + LANES]
        out, scale = np.zeros(8 * LANES + WIDE, np.float32), np.float32(0.1)
        assert call(Nest(Pair(numbers, 0.1), out)) == numbers[0]
        a, b = numbers[1:].reshape(2, LANES)
        expected = a + b, a - b, a * b, a / b, lesser(a, b), greater(a, b), below(a, b), scale - a
        assert np.array_equal(out, np.concatenate([*expected, numbers[1:] * scale]))


def test_aligned_arrays_start_on_a_cache_line():
    for rows in range(1, 20):
        source = np.arange(rows * 3.0).reshape(rows, 3)
        copy = vectors.aligned(source)
        assert copy.ctypes.data % 64 == 0
        assert np.array_equal(copy, source)
