import hashlib
from collections import Counter

import numpy as np
import pytest
from scipy import ndimage
from scipy.stats import chisquare

from mazekit import State, generate
from mazekit.generators.kinds import KINDS, size_in
from mazekit.generators.layouts import blocks_of
from mazekit.generators.suites import SUITES, load_suite, suite_board


def digest(boards):
    return hashlib.sha256("".join(board.text() for board in boards).encode()).hexdigest()[:12]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_works_at_every_size(kind):
    for size in (*range(3, 14), 40, 400):
        for index in range(1 if size > 40 else 8):
            board = generate(kind, size, seed=1, index=index)
            assert board.size == size
            assert board.start != board.target


def test_a_seeds_boards_are_pinned():
    made = {kind: digest(generate(kind, n, None, 5, n) for n in (3, 8, 21)) for kind in KINDS}
    assert made == {
        "random": "04d68a9e34a8",
        "empty": "782f7314373e",
        "full": "5c6f7cd50169",
        "maze": "30b15e158ff0",
        "rooms": "5aa941759b75",
        "checkerboard": "db38518d3049",
        "walled-target": "377650b2716b",
        "walled-start": "5c5e2b7e7680",
    }
    assert [size_in(range(5, 41), 5, index) for index in range(4)] == [14, 40, 12, 33]


def test_the_suites_are_pinned():
    assert {name: digest(e.board for e in load_suite(name)) for name in SUITES} == {
        "quick": "60a369c7fcee",
        "standard": "106bc2e46e35",
        "contest": "1e9e46ffdecc",
        "tiny": "e14875107209",
        "hard": "e07868f82930",
    }


def test_random_boards_follow_their_definition():
    boards = [generate("random", 4, 0.3, 0, index) for index in range(3000)]
    assert np.mean([board.density for board in boards]) == pytest.approx(0.3, abs=0.01)
    pairs = Counter((board.start, board.target) for board in boards)
    assert len(pairs) == 16 * 15
    assert chisquare(list(pairs.values())).pvalue > 0.001


@pytest.mark.parametrize("size", [5, 12, 21])
def test_structured_kinds_have_their_structure(size):
    assert (generate("empty", size).density, generate("full", size).density) == (0, 1)
    floor = ~blocks_of(generate("maze", size))
    links = (floor[1:] & floor[:-1]).sum() + (floor[:, 1:] & floor[:, :-1]).sum()
    assert (ndimage.label(floor)[1], links) == (1, floor.sum() - 1)
    floor = ~blocks_of(generate("rooms", size))
    assert ndimage.label(floor)[1] == 1
    assert not floor.all()
    squares = blocks_of(generate("checkerboard", size))
    assert (squares[1:] != squares[:-1]).all()
    for role in ("target", "start"):
        board = generate(f"walled-{role}", size)
        row, column = getattr(board, role)
        around = [(row + r, column + c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]
        assert all(State(board).is_block(*x) for x in around if 1 <= min(x) <= max(x) <= size)


def test_quick_is_a_cut_of_standard_and_ids_find_their_boards():
    standard, quick = load_suite("standard", 3), load_suite("quick", 3)
    assert len({entry.group for entry in standard}) == 20
    assert set(quick) < set(standard)
    assert quick != load_suite("quick", 4)
    for entry in (standard[-1], quick[0], load_suite("tiny")[7], load_suite("hard")[1]):
        assert suite_board(entry.name, 3) == entry.board
    assert suite_board("tiny-999", 3) is None
