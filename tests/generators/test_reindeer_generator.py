import hashlib

import numpy as np
import pytest
from scipy import ndimage

from mazekit.errors import InputError
from mazekit.generators.reindeer import MAX_SIZE, MIN_SIZE, reindeer_maze
from mazekit.puzzles.reindeer import parse_maze


@pytest.mark.parametrize("size", [*range(MIN_SIZE, 14), 140, 141])
@pytest.mark.parametrize("key", [0, 1, 2**64 - 1])
def test_a_maze_is_square_walled_connected_and_has_a_loop(size, key):
    floor = parse_maze(reindeer_maze(size, key)).floor[1:-1, 1:-1]
    assert floor.shape == (size, size)
    assert floor.sum() == floor[1:-1, 1:-1].sum()
    assert ndimage.label(floor)[1] == 1
    islands_and_border = ndimage.label(~floor, np.ones((3, 3)))[1]
    assert islands_and_border > 1


def test_mazes_never_change():
    assert reindeer_maze(8, 1).split() == [
        "########",
        "#....#E#",
        "####.#.#",
        "####.#.#",
        "#....#.#",
        "#.##.#.#",
        "#S.....#",
        "########",
    ]
    digest = hashlib.sha256(reindeer_maze(141, 2**63 + 5).encode()).hexdigest()
    assert digest[:16] == "dc87223103046176"


def test_keys_give_different_mazes():
    assert len({reindeer_maze(21, key) for key in range(20)}) == 20


@pytest.mark.parametrize("size", [MIN_SIZE - 1, MAX_SIZE + 1])
def test_sizes_out_of_range_are_refused(size):
    with pytest.raises(InputError, match="out of range"):
        reindeer_maze(size, 0)
