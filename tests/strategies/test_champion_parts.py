"""The champion's kernels against the rules and NumPy, seen through what a thought leaves behind."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazekit.game import rules
from mazekit.game.board import Board
from mazekit.game.grid import BLOCK, EDGE
from mazekit.game.state import State
from mazekit.game.words import ACTIONS, DIRECTIONS
from mazekit.generators.kinds import generate
from mazekit.strategies.champion.choices import CHOICES, coin_of, die_of
from mazekit.strategies.champion.mind import COUNT, Habits, new_mind, think
from mazekit.strategies.champion.plan import NOWHERE, RINGS
from mazekit.strategies.champion.successors import UNCHANGED, WON
from mazekit.strategies.champion.weights import expert_for, load_experts

boards = st.builds(
    generate, st.just("random"), st.integers(3, 16), st.floats(0, 1), st.integers(0, 99)
)
queries = st.lists(st.tuples(st.sampled_from(ACTIONS), st.sampled_from(DIRECTIONS)), max_size=12)
EXAMINE_ALL = Habits(least_promise=0.0)


def thought_about(board, played=(), habits=EXAMINE_ALL):
    state = State(board)
    _, prices, network = expert_for(board.size, load_experts())
    mind = new_mind(state, prices, network, habits)
    choice = think(mind, state.grid, state.pawn_index, 0.0)
    for query in played:
        if not (later := state.after(*query)).won:
            state = later
            choice = think(mind, state.grid, state.pawn_index, 0.0)
    return state, mind, choice


@given(boards, queries)
def test_the_plan_follows_the_board(board, played):
    state, (plan, *_), _ = thought_about(board, played)
    assert np.array_equal(plan.grid, state.grid)
    blocks = np.bincount(plan.ring[state.grid == BLOCK], minlength=RINGS)
    assert np.array_equal(plan.ring_blocks, blocks)
    for cell in np.flatnonzero(state.grid != EDGE):
        for direction, step in enumerate(plan.steps):
            for action, ends in (rules.SLIDE, plan.slide), (rules.RAM, plan.ram):
                assert ends[cell, direction] == rules.travel(state.grid, cell, action, step)[0]


@given(boards, queries)
def test_successors_are_those_of_the_rules(board, played):
    state, mind, _ = thought_about(board, played)
    successors = mind.successors
    for (action, direction), outcome in np.ndenumerate(successors.outcome):
        later = state.after(ACTIONS[action], DIRECTIONS[direction])
        changed = set(np.flatnonzero(later.grid != state.grid))
        assert (outcome == WON) == later.won
        assert (outcome == UNCHANGED) == (later.pawn == state.pawn and not changed)
        if outcome < WON:
            assert successors.pawn[outcome] == later.pawn_index
            assert {successors.emptied[outcome], successors.filled[outcome]} - {NOWHERE} == changed


@given(boards, queries)
def test_the_choice_is_the_best_for_the_costs(board, played):
    _, mind, choice = thought_about(board, played)

    def cost(choice):
        actions = 2 * coin_of(choice), 2 * coin_of(choice) + 1
        faces = [mind.successors.outcome[a, : 4 + 4 * die_of(choice, a)] for a in actions]
        changing = np.mean([np.mean(face != UNCHANGED) for face in faces])
        after = np.mean([np.mean(mind.corrected[face]) for face in faces])
        return (1 + after) / changing if changing else np.inf

    assert cost(choice) == pytest.approx(min(map(cost, range(CHOICES))))


@given(boards)
def test_the_network_agrees_with_numpy(board):
    _, mind, _ = thought_about(board)
    count, successors = mind.last[COUNT], mind.successors
    signal = successors.activations.features[:count].astype(np.float64)
    for layer in mind.network:
        output = signal @ layer[:-1] + layer[-1]
        signal = np.maximum(output, 0)
    expected = successors.estimate[:count] * (1 + output[:, 0] / 64) ** 64
    assert successors.cost[:count] == pytest.approx(expected, rel=1e-4)


def test_looking_ahead_leaves_the_plan_as_it_was():
    examined = 0
    for index in range(20):
        board = generate("random", 12, index=index)
        deep, shallow = (thought_about(board, (), habits)[1] for habits in (EXAMINE_ALL, Habits()))
        assert np.array_equal(deep.plan.value, shallow.plan.value)
        examined += deep.ahead.examined.sum()
        assert not shallow.ahead.examined.any()
    assert examined > 20


def test_a_transposed_board_costs_the_same():
    board = generate("random", 15, 0.3)
    turned = Board(
        tuple(map("".join, zip(*board.rows, strict=True))), board.target[::-1], board.start[::-1]
    )
    costs = [np.sort(thought_about(b)[1].successors.cost) for b in (board, turned)]
    assert costs[0] == pytest.approx(costs[1], rel=0.05)
