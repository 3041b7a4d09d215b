"""`maze solve optimum --suite tiny --format tsv` recomputes the suite's file."""

from itertools import count, islice

import pytest

from mazekit.generators.kinds import generate
from mazekit.generators.suites import DENSITIES, load_suite
from mazekit.optimum.table import cached_optimum, target_class, target_classes

SEED = 55
BOARDS_A_GROUP = 8


def chosen_boards():
    """For each density and class of target, the first boards of the seed's series."""
    for density in DENSITIES:
        for wanted in target_classes(5):
            series = (generate("random", 5, density, SEED, index) for index in count())
            fitting = (board for board in series if target_class(5, board.target) == wanted)
            yield from islice(unique(fitting), BOARDS_A_GROUP)


def unique(boards):
    seen = set()
    for board in boards:
        if board not in seen:
            seen.add(board)
            yield board


def test_the_boards_were_not_picked_by_hand():
    suite = load_suite("tiny")
    assert [entry.board for entry in suite] == list(chosen_boards())
    assert len({entry.board for entry in suite}) == 240
    assert all(entry.optimum > 1 for entry in suite)


def test_the_optima_are_the_solvers():
    solved = [(entry.optimum, cached_optimum(entry.board)) for entry in load_suite("tiny")]
    solved = [(shipped, found) for shipped, found in solved if found is not None]
    if not solved:
        pytest.skip("no 5 by 5 table is in the cache; `maze solve optimum --suite tiny` makes them")
    for shipped, found in solved:
        assert f"{shipped:.3f}" == f"{found:.3f}"
