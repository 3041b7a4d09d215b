"""The solved values, against other ways to the same numbers."""

import csv
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazekit.game import rules
from mazekit.game.board import BLOCK, Board, grid_of, index_of
from mazekit.game.board_file import parse_board
from mazekit.generators.kinds import generate
from mazekit.optimum.iteration import Iteration, independent_chunks
from mazekit.optimum.layout import HALF_BITS, LANE_BITS, LANES, RAY_BITS, Layout
from mazekit.optimum.solver import solve_missing, solved_table
from mazekit.optimum.table import MAX_ERROR, advise, cached_optimum, cells_of, target_classes
from mazekit.progress import Silent


def boards_with(pawn):
    """All 3 by 3 boards, in the order of a table's columns."""
    for marks in product(".#", repeat=8):
        marks = list(marks[::-1])
        marks.insert(cells_of(3).index(pawn), ".")
        yield "".join(marks)


@cache
def plain_successors():
    """Every position of 3 by 3, and the number of its successor by action and direction."""
    indices = [index_of(cell, 5) for cell in cells_of(3)]
    positions = [(pawn, marks) for pawn in cells_of(3) for marks in boards_with(pawn)]
    grids = np.tile(grid_of(Board(("...",) * 3, (1, 1), (1, 1))), (len(positions), 1))
    grids[:, indices] = [[BLOCK if mark == "#" else 0 for mark in marks] for _, marks in positions]
    starts = [(index_of(pawn, 5), grid) for (pawn, _), grid in zip(positions, grids, strict=True)]
    number = {(pawn, grid.tobytes()): index for index, (pawn, grid) in enumerate(starts)}
    steps, successors = [rules.step_of(direction, 5) for direction in range(8)], []
    for (pawn, grid), action, step in product(starts, range(4), steps):
        later = grid.copy()
        successors.append(number[rules.apply(later, pawn, action, step)[0], later.tobytes()])
    return positions, np.reshape(successors, (-1, 4, 8))


def plain_optima(target):
    """Textbook value iteration in float64: no symmetry, no lanes, no closed forms."""
    positions, successors = plain_successors()
    is_open = np.array([pawn != target for pawn, _ in positions])
    values, by_direction = np.zeros(len(positions)), successors.T.copy()
    for _ in range(600):
        later = values[by_direction]
        by_action = np.minimum(later[:4].mean(axis=0), later.mean(axis=0))
        values = np.where(is_open, 1 + by_action.reshape(2, 2, -1).mean(axis=1).min(axis=0), 0)
    return {at: value for at, value in zip(positions, values, strict=True) if at[0] != target}


@pytest.mark.parametrize("target", [(3, 3), (2, 1), (2, 2)])
def test_every_3_by_3_board_agrees_with_plain_value_iteration(target):
    solved_table(3, target, Silent())
    for (pawn, marks), value in plain_optima(target).items():
        if marks[cells_of(3).index(target)] == ".":
            board = Board((marks[:3], marks[3:6], marks[6:]), target, pawn)
            assert cached_optimum(board) == pytest.approx(value, abs=MAX_ERROR)


def test_the_error_bound_holds_at_every_sweep():
    target = (1, 1)
    optima, iteration, bounds = plain_optima(target), Iteration(3, target), []
    pawns = cells_of(3)[1:]
    exact = np.array(list(optima.values())).reshape(len(pawns), -1)
    with ThreadPoolExecutor(1) as threads:
        for _ in range(40):
            iteration.improve(threads)
            bounds.append(iteration.error_bound(threads))
            planes = [iteration.layout.plane_in_reading_order(iteration.values, p) for p in pawns]
            assert np.abs(np.reshape(planes, exact.shape) - exact).max() <= bounds[-1]
    assert bounds[0] > 1 and bounds[-1] < MAX_ERROR


def test_shared_optima_up_to_4_by_4(cases):
    with (cases / "game" / "optimum.tsv").open() as file:
        rows = csv.DictReader(file, delimiter="\t")
        expected = {parse_board(row["board"]): float(row["optimum"]) for row in rows}
    boards = [board for board in expected if board.size <= 4]
    assert {board.size for board in boards} == {3, 4}
    solve_missing(boards, Silent())
    for board in boards:
        assert cached_optimum(board) == pytest.approx(expected[board], abs=0.01)


@given(st.sampled_from([3, 4]), st.sampled_from([0, 0.2, 0.5, 1]), st.integers(0, 10**6))
def test_the_advised_choices_are_worth_the_optimum(size, density, seed):
    board = generate("random", size, density, seed)
    solve_missing([board], Silent())
    advice = advise(board)
    worth = np.mean([advice.prospects[face][advice.dice[face]] for face in advice.coin.actions])
    assert advice.optimum == cached_optimum(board) == pytest.approx(worth, abs=MAX_ERROR)


@pytest.mark.parametrize("target", [(1, 2), (3, 3)])
def test_5_by_5_transitions_follow_the_rules(target):
    """These tables take too long for a test, but the indices that their sweeps read do not."""
    layout, rng = Layout(5, target), np.random.default_rng(0)
    moves, cells = layout.transitions(), cells_of(5)
    addresses = np.lib.stride_tricks.as_strided(np.zeros(1, np.uint8), (layout.length,), (1,))

    def index(pawn, grid):
        plane = layout.plane_in_reading_order(addresses, pawn)
        blocks = [int(grid[index_of(cell, 7)]) for cell in reversed(cells) if cell != pawn]
        return plane.ctypes.data - addresses.ctypes.data + int(np.dot(blocks, plane.strides))

    for pawn, _ in product(sorted(set(cells) - {target}), range(4)):
        grid = grid_of(Board(("." * 5,) * 5, target, target))
        grid[[index_of(cell, 7) for cell in cells if cell != pawn and rng.random() < 0.3]] = BLOCK
        here = index(pawn, grid)
        number = np.searchsorted(moves.planes["start"], here, side="right") - 1
        start, below, above, _, first_line, _, end = moves.planes[number].tolist()
        lane, offset = here % LANES, here - here % LANES - start
        bits = offset & below | (offset & above) << 1
        high, low = divmod(bits >> LANE_BITS, 1 << HALF_BITS)
        patterns = int(moves.patterns[number, 0, low] | moves.patterns[number, 1, high])
        lines = [line for line in range(first_line, end) if moves.line_lanes[line * LANES + lane]]
        for line, action in product(lines, range(4)):
            shift = int(moves.pattern_shifts[line])
            outcome = moves.outcomes[line, patterns >> shift & 15, action]
            start, below, above, changes = outcome.tolist()
            read = start + (bits & below) + (bits >> 1 & above) + lane
            later, step = grid.copy(), rules.step_of(shift // RAY_BITS, 7)
            stop = divmod(rules.apply(later, index_of(pawn, 7), action, step)[0], 7)
            assert read == (lane if stop == target else index(stop, later))
            assert changes == (read != here)


def test_chunks_swept_together_differ_in_three_cells():
    groups = independent_chunks(7)
    assert sorted(chunk for group in groups for chunk in group) == list(range(128))
    assert min((a ^ b).bit_count() for g in groups for a in g for b in g if a != b) == 3


def test_six_targets_cover_5_by_5():
    assert target_classes(5) == [(1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)]
