"""`dijkstra` and `markov`, and the frozen board that they share."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazekit.errors import InputError
from mazekit.game import rules
from mazekit.game.board_file import parse_board
from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.game.state import State
from mazekit.game.words import Action, Direction
from mazekit.generators.kinds import KINDS, generate
from mazekit.generators.suites import DENSITIES, SIZES
from mazekit.strategies.planning.dijkstra import Dijkstra
from mazekit.strategies.planning.frozen_board import PAWN, TARGET, new_frozen_board, survey
from mazekit.strategies.planning.markov import Markov
from mazekit.strategies.planning.planning_strategy import choose
from mazekit.strategies.simple import Uniform

both = pytest.mark.parametrize("planner", [Dijkstra, Markov])
boards = st.builds(
    generate, st.just("random"), st.integers(3, 12), st.sampled_from(DENSITIES), st.integers(0, 99)
)
horizons = st.sampled_from([1, 7, 120])


def surveyed(board, horizon):
    state = State(board)
    frozen = new_frozen_board(state.grid, state.width, state.target_index, horizon)
    return frozen, survey(frozen, state.grid, state.pawn_index, Dijkstra.guess), state


def queries_of(strategy, board):
    result = play(board, strategy, game_seeds(0, board))
    assert result.outcome == "solved"
    return result.queries


@given(boards, horizons, st.lists(st.tuples(*map(st.sampled_from, (Action, Direction)))))
def test_the_survey_follows_the_rules_as_the_blocks_change(board, horizon, queries):
    frozen, end, state = surveyed(board, horizon)
    for query in queries:
        if not state.after(*query).won:
            state = state.after(*query)
    grid, pawn = state.grid.copy(), state.pawn_index
    end = survey(frozen, grid, pawn, Dijkstra.guess)
    assert (grid == state.grid).all()
    assert (frozen.cells[TARGET], frozen.cells[PAWN]) == (state.target_index, pawn)
    assert len(set(frozen.cells[:end].tolist())) == end <= PAWN + horizon
    successors, exits = frozen.successors.reshape(-1, 8, 2), frozen.exits.reshape(2, 8, 2)
    for direction, action in product(range(8), (rules.SLIDE, rules.RAM)):
        step = rules.step_of(direction, state.width)
        for stop in range(PAWN, end):
            reached = rules.apply(grid.copy(), int(frozen.cells[stop]), action, step)[0]
            assert frozen.cells[successors[stop, direction, action]] == reached
        for blocked, change in enumerate((rules.REMOVE, rules.PLACE)):
            changed = grid.copy()
            rules.apply(changed, pawn, change, step)
            reached = rules.apply(changed, pawn, action, step)[0]
            assert frozen.cells[exits[blocked, direction, action]] == reached


@given(boards, horizons)
def test_dijkstra_agrees_with_bellman_ford(board, horizon):
    frozen, end, _ = surveyed(board, horizon)
    successors, expected = frozen.successors.reshape(-1, 16)[PAWN:end], frozen.values.copy()
    by_action = successors.reshape(-1, 8, 2)
    chances = (by_action == by_action[..., ::-1]) / 2 + 1 / 2
    chances *= np.repeat([1 / 4, 1 / 8], 4)[:, None]
    for _ in range(end):
        routes = 2 / chances.reshape(-1, 16) + expected[successors]
        expected[PAWN:end] = np.minimum(expected[PAWN:end], routes.min(axis=1))
    Dijkstra(horizon, detour=2).plan(frozen, end)
    assert frozen.values[:end] == pytest.approx(expected[:end], abs=1 / 64)


@given(boards, horizons)
def test_markov_reaches_the_fixed_point_of_optimal_stopping(board, horizon):
    frozen, end, _ = surveyed(board, horizon)
    guesses = frozen.values[PAWN:end].copy()
    Markov(horizon, rounds=100).plan(frozen, end)
    later = frozen.values[frozen.successors.reshape(-1, 16)[PAWN:end]].reshape(-1, 8, 2)
    moving = 1 + np.minimum(later[:, :4].mean(axis=1), later.mean(axis=1)).mean(axis=1)
    assert frozen.values[PAWN:end] == pytest.approx(np.minimum(guesses, moving), abs=1e-5)


@both
@pytest.mark.parametrize(
    ("text", "coin", "die"),
    [
        ("3 ... ... ... 1 1 1 3", rules.COIN1, rules.DICE1),
        ("3 #.# ### ##. 1 2 3 3", rules.COIN2, None),
        ("3 .## #.# ### 1 1 2 2", rules.COIN1, rules.DICE2),
    ],
)
def test_plain_choices(planner, text, coin, die):
    frozen, end, state = surveyed(parse_board(text), 120)
    planner().plan(frozen, end)
    chosen, dice = choose(frozen, state.grid, state.pawn_index, 0.0)
    assert chosen == coin
    assert die is None or dice[:2] == (die, die)


@both
@pytest.mark.parametrize("kind", KINDS)
def test_it_finishes_on_every_kind_of_board(planner, kind):
    for size in (3, 4, 9, 25):
        assert queries_of(planner(), generate(kind, size)) < 10_000


@both
def test_it_finishes_with_hardly_any_plan(planner):
    assert queries_of(planner(horizon=1), generate("empty", 8)) < 100_000


def test_they_need_under_a_third_of_randoms_queries():
    groups = [
        [generate("random", size, density, 0, index) for index in range(3)]
        for size in SIZES
        for density in DENSITIES
    ]

    def geometric_mean(strategy):
        means = [np.mean([queries_of(strategy(), board) for board in group]) for group in groups]
        return np.exp(np.log(means).mean())

    assert max(geometric_mean(Dijkstra), geometric_mean(Markov)) < geometric_mean(Uniform) / 3


@pytest.mark.parametrize(
    ("planner", "parameters"),
    [
        (Dijkstra, {"horizon": 0}),
        (Dijkstra, {"detour": float("nan")}),
        (Markov, {"horizon": 10**6}),
        (Markov, {"rounds": 0}),
    ],
)
def test_parameters_out_of_range_are_refused(planner, parameters):
    with pytest.raises(InputError, match="out of range"):
        planner(**parameters)
