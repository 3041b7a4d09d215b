"""The champion's kernels against the rules and NumPy, seen through what a search leaves behind."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazekit.game import rules
from mazekit.game.board import BLOCK, EDGE, Board
from mazekit.game.state import State
from mazekit.game.words import ACTIONS, DIRECTIONS
from mazekit.generators.kinds import generate
from mazekit.strategies.champion.features import FEATURES
from mazekit.strategies.champion.node import TACTICS, UNCHANGED, WON
from mazekit.strategies.champion.player import COMPACT, DEFAULTS, Champion
from mazekit.strategies.champion.search import best_tactic
from mazekit.strategies.champion.value_maps import CELL_PRICES, NOWHERE, RINGS
from mazekit.strategies.champion.weights import load_models, model_for, shipped_path

boards = st.builds(
    generate, st.just("random"), st.integers(3, 16), st.floats(0, 1), st.integers(0, 99)
)
queries = st.lists(st.tuples(st.sampled_from(ACTIONS), st.sampled_from(DIRECTIONS)), max_size=12)


def searched(board, played=(), effort=8, model=COMPACT, **parameters):
    state = State(board)
    search = Champion(effort=effort, model=model, **parameters).new_search(state)
    tactic = best_tactic(search, state.grid, state.pawn_index, 0)
    for query in played:
        if not (later := state.after(*query)).won:
            state = later
            tactic = best_tactic(search, state.grid, state.pawn_index, 0)
    return state, search, tactic


@given(boards, queries)
def test_the_maps_follow_the_board(board, played):
    state, (maps, *_), _ = searched(board, played)
    assert np.array_equal(maps.grid, state.grid)
    blocks = np.bincount(maps.ring[state.grid == BLOCK], minlength=RINGS)
    assert np.array_equal(maps.ring_blocks, blocks)
    ends = maps.ends.reshape(-1, 2, 8)
    for cell in np.flatnonzero(state.grid != EDGE):
        for (action, direction), end in np.ndenumerate(ends[cell]):
            assert end == rules.travel(state.grid, cell, action, maps.steps[direction])[0]


@given(boards, queries)
def test_mended_prices_are_those_of_a_fresh_start(board, played):
    state, (maps, *_), _ = searched(board, played)
    fresh = Champion(effort=0, model=COMPACT).new_search(state)
    fresh = fresh._replace(maps=fresh.maps._replace(density=maps.density))
    best_tactic(fresh, state.grid, state.pawn_index, 0)
    mended, anew = (m.prices.reshape(-1, CELL_PRICES)[m.outward] for m in (maps, fresh.maps))
    assert np.array_equal(mended, anew)


@given(boards, queries)
def test_successors_are_those_of_the_rules(board, played):
    state, search, _ = searched(board, played)
    root = search.nodes[0]
    for (action, direction), outcome in np.ndenumerate(root["outcome"]):
        later = state.after(ACTIONS[action], DIRECTIONS[direction])
        changed = set(np.flatnonzero(later.grid != state.grid))
        assert (outcome == WON) == later.won
        assert (outcome == UNCHANGED) == (later.pawn == state.pawn and not changed)
        if outcome < WON:
            assert root["pawn"][outcome] == later.pawn_index
            assert {root["emptied"][outcome], root["filled"][outcome]} - {NOWHERE} == changed


@given(boards, queries)
def test_the_tactic_is_the_best_for_the_costs(board, played):
    _, search, tactic = searched(board, played)
    root = search.nodes[0]

    def cost(tactic):
        coin, dice = tactic // 4, (tactic & 1, tactic >> 1 & 1)
        faces = [root["outcome"][2 * coin + face, : 4 + 4 * dice[face]] for face in (0, 1)]
        changing = np.mean([np.mean(face != UNCHANGED) for face in faces])
        after = np.mean([np.mean(root["corrected"][face]) for face in faces])
        return (1 + after) / changing if changing else np.inf

    assert cost(tactic) == pytest.approx(min(map(cost, range(TACTICS))))


@given(boards, st.sampled_from(list(DEFAULTS)))
def test_the_network_agrees_with_numpy(board, model):
    _, search, _ = searched(board, effort=0, model=model)
    root = search.nodes[0]
    count = root["successors"]
    signal = search.network.signals[: count * FEATURES].reshape(count, -1).astype(np.float64)
    for layer in model_for(board.size, load_models(shipped_path(model))).value_layers:
        output = signal[:, : len(layer) - 1] @ layer[:-1] + layer[-1]
        signal = np.maximum(np.hstack([output, -output]), 0)
    expected = root["estimate"][:count] * (1 + output[:, 0] / 64) ** 64
    assert root["cost"][:count] == pytest.approx(expected, rel=1e-4)


def test_looking_ahead_leaves_the_maps_as_they_were():
    levels = []
    for index in range(20):
        board = generate("random", 12, index=index)
        deep, shallow = (searched(board, effort=effort)[1] for effort in (100, 0))
        assert np.array_equal(deep.maps.value, shallow.maps.value)
        levels.append(deep.nodes[0]["level"].max())
        assert not shallow.nodes[0]["level"].any()
    assert 1 < max(levels) <= DEFAULTS[COMPACT].options.levels


@pytest.mark.parametrize("budget", [0, 300])
def test_the_budget_bounds_the_work_of_any_effort(budget):
    played = [(action, direction) for direction in DIRECTIONS for action in ACTIONS] * 12
    _, search, _ = searched(generate("empty", 30), played, effort=1e9, budget=budget)
    assert budget / 2 <= search.progress[0]["work"] <= budget * 1.01


def test_a_transposed_board_costs_the_same():
    board = generate("random", 15, 0.3)
    turned = Board(
        tuple(map("".join, zip(*board.rows, strict=True))), board.target[::-1], board.start[::-1]
    )
    costs = [np.sort(searched(b)[1].nodes[0]["cost"]) for b in (board, turned)]
    assert costs[0] == pytest.approx(costs[1], rel=0.05)
