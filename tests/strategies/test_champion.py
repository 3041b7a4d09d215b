"""The champion as a player."""

import os
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.game.state import State
from mazekit.game.words import Action, Coin, Direction
from mazekit.generators.kinds import KINDS, generate
from mazekit.generators.suites import load_suite
from mazekit.players.entrants.loading import parse_parameters
from mazekit.strategies.champion import player
from mazekit.strategies.champion.player import Champion
from mazekit.strategies.champion.search import OVERDUE, PENALTY, best_tactic
from mazekit.strategies.evaluation.evaluator import Evaluator


def queries_of(strategy, board, repeat=0, record=None):
    result = play(board, strategy, game_seeds(0, board, repeat), 100_000, record)
    assert result.outcome == "solved"
    return result.queries


@cache
def choices_of(board, **parameters):
    choices = []
    queries_of(Champion(**parameters), board, record=choices.append)
    return choices


@pytest.mark.parametrize("kind", KINDS)
def test_wins_every_kind_before_the_escape_begins(kind):
    for size in (3, 4, 5, 9, 17, 40):
        assert queries_of(Champion(), generate(kind, size)) < player.PATIENCE * size


def test_wins_on_a_board_far_larger_than_any_it_trained_on():
    assert queries_of(Champion(), generate("random", 100, 0.3)) < 3000


def test_is_close_to_the_optimum_on_tiny_boards():
    suite = load_suite("tiny")
    means = [np.mean([queries_of(Champion(), e.board, r) for r in range(5)]) for e in suite]
    assert 0.9 < sum(means) / sum(entry.optimum for entry in suite) < 1.12


def test_needs_far_fewer_queries_than_its_plans_alone():
    boards = [generate("random", 10, 0.1, index=index) for index in range(100)]
    whole = sum(queries_of(Champion(effort=0), board) for board in boards)
    bare = sum(queries_of(Champion(effort=0, network=False), board) for board in boards)
    assert whole < 0.85 * bare


SETTINGS = """effort=0 effort=4 plans=false network=false memory=false model=compact budget=0
    doubt=0.2 trust=0.2 doubt_halving=9 adaptation=0.5 first_sweeps=0 sweeps=0 busy_sweeps=0"""


@pytest.mark.parametrize("setting", SETTINGS.split())
def test_each_parameter_changes_the_play(setting):
    boards = [generate("random", 16, 0.1, index=index) for index in range(6)]
    changed = parse_parameters(setting)
    assert any(choices_of(board, **changed) != choices_of(board) for board in boards)


@pytest.mark.parametrize("name", ["effort", "budget", "levels", "doubt", "trust", "sweeps"])
@pytest.mark.parametrize("value", [-1.0, float("nan"), float("inf")])
def test_refuses_a_setting_out_of_range(name, value):
    with pytest.raises(InputError, match=name):
        Champion(**{name: value})


def test_it_knows_the_dice_of_the_coin_that_it_did_not_choose():
    asked = 0
    for index in range(12):
        state = State(generate("random", 8, index=index))
        champion, costs = Champion(effort=0), Evaluator().position(state).die_costs
        chosen = champion.choose_coin(state)
        for action in set(Action) - set(chosen.actions):
            die = champion.choose_die(state, action)
            asked += costs[action][die] < max(costs[action].values())
            assert costs[action][die] == pytest.approx(0)
    assert asked > 12


def test_leaves_the_state_alone():
    state = State(generate("random", 12))
    before = state.rows, state.pawn
    Champion().choose_coin(state)
    assert (state.rows, state.pawn) == before


@pytest.mark.slow
def test_games_repeat_on_a_cpu_without_wide_vectors():
    script = (
        "from mazekit.game.simulate import play\n"
        "from mazekit.game.seeds import game_seeds\n"
        "from mazekit.generators.kinds import generate\n"
        "from mazekit.strategies.champion.player import Champion\n"
        "for board in (generate('random', size, 0.1) for size in (5, 10, 30)):\n"
        "  for model in ('large', 'compact'):\n"
        "    play(board, Champion(model=model), game_seeds(0, board), record=print)\n"
    )
    env = {**os.environ, "NUMBA_CPU_NAME": "generic"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    boards = [generate("random", size, 0.1) for size in (5, 10, 30)]
    here = [c for b in boards for model in ("large", "compact") for c in choices_of(b, model=model)]
    assert list(map(int, printed.split())) == here


def test_the_escape_wins_when_the_thinking_never_would(monkeypatch):
    monkeypatch.setattr(player, "search_position", lambda *_: 0)  # always COIN1 and DICE1
    board = Board(("...",) * 3, target=(2, 2), start=(1, 1))
    assert queries_of(Champion(), board) > player.PATIENCE * board.size


def test_the_escape_draws_every_tactic():
    state, strategy = State(generate("random", 5), seed=2**64 - 1), Champion()
    seen = set()
    for state.queries in range(player.PATIENCE * 5, player.PATIENCE * 5 + 1000):
        coin = strategy.choose_coin(state)
        seen.add((coin, *(strategy.choose_die(state, action) for action in Coin(coin).actions)))
    assert len(seen) == 8


def stop_at(state, axis, goal, forward, back):
    """The route of the escape's proof: clear the line, then stack blocks up to the goal."""
    for direction, end in (forward, state.size), (back, 1):
        while state.pawn[axis] != end and not state.won:
            state = state.after(Action.REMOVE, direction).after(Action.SLIDE, direction)
    for _ in range(state.size - goal if goal > 1 else 0):
        state = state.after(Action.SLIDE, back).after(Action.PLACE, forward)
        state = state.after(Action.RAM, forward)
    return state.after(Action.SLIDE, forward) if goal == state.size else state


@given(st.integers(3, 9), st.floats(0, 1), st.integers(0, 999))
def test_lucky_queries_can_win_from_any_position(size, density, seed):
    state = State(generate("random", size, density, seed))
    state.grid[state.target_index] = seed % 2  # a block may lie on the target
    state = stop_at(state, 0, state.target[0], Direction.S, Direction.N)
    state = stop_at(state, 1, state.target[1], Direction.E, Direction.W)
    assert state.won
    assert state.queries <= 14 * size


def test_the_penalty_for_visits_begins_once_a_game_is_overdue():
    state = State(generate("random", 7))

    def correction_after(queries):
        search = Champion().new_search(state)
        best_tactic(search, state.grid, state.pawn_index, queries)
        return search.correction.sum()

    assert correction_after(OVERDUE * 7) == 0
    assert correction_after(3 * OVERDUE * 7) == pytest.approx(2 * PENALTY)
