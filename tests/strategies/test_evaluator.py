"""The evaluator: its accounts, its fairness, and its agreement with solved tables."""

from itertools import product

import numpy as np
import pytest

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.game.state import State
from mazekit.game.turn import advance, turns_of
from mazekit.game.words import ACTIONS, DICE, DIRECTIONS
from mazekit.generators.kinds import generate
from mazekit.optimum.solver import solved_table
from mazekit.optimum.table import cached_optimum
from mazekit.progress import Silent
from mazekit.strategies.champion.player import Champion
from mazekit.strategies.evaluation.evaluator import Evaluator
from mazekit.strategies.simple import Uniform

SMALL = Board(("...", ".#.", "..."), target=(1, 2), start=(3, 3))


def recorded(board, strategy, repeat=0, limit=10_000):
    seeds, choices = game_seeds(0, board, repeat), bytearray()
    play(board, strategy, seeds, limit, choices.append)
    return board, seeds.dice_key, choices


def turns(board, queries):
    state = State(board)
    return [advance(state, ACTIONS[a], DICE[die], DIRECTIONS[d]) for a, die, d in queries]


@pytest.fixture
def exact(tmp_path, monkeypatch):
    monkeypatch.setenv("MAZE_CACHE_DIR", str(tmp_path))
    solved_table(SMALL.size, SMALL.target, Silent())
    return Evaluator(exact=True)


@pytest.mark.parametrize("limit", [0, 7, 2048, 5000])
def test_the_account_adds_up_in_won_and_lost_games(limit):
    board = generate("random", 6 if limit > 2048 else 30, 0.02)
    game = Evaluator().recorded(*recorded(board, Uniform(), limit=limit))
    assert game.queries == limit or game.remaining == 0
    total = game.start + game.cost.sum() - game.luck.sum() + game.revision.sum()
    assert game.queries + game.remaining == pytest.approx(total)
    assert (game.cost >= 0).all()


def test_a_transcript_and_a_recording_give_the_same():
    board, luck, choices = recorded(generate("random", 8), Champion())
    game = Evaluator().recorded(board, luck, choices)
    same = Evaluator().game(board, turns_of(board, luck, choices))
    np.testing.assert_equal(vars(game), vars(same))
    with pytest.raises(InputError, match="does not fit the board"):
        Evaluator().game(generate("random", 8, index=1), turns_of(board, luck, choices))
    start = Evaluator().recorded(board, luck, choices[:3])
    np.testing.assert_equal(start.luck, game.luck[:3])
    np.testing.assert_equal(Evaluator().position(board).outcomes, game.outcomes[0])


@pytest.mark.parametrize("coin, dice", [(0, (0, 1)), (0, (1, 0)), (1, (0, 0)), (1, (1, 1))])
def test_luck_has_mean_zero_over_all_that_can_fall(coin, dice):
    board, before = generate("random", 9, 0.2), [(2, 1, 5), (3, 0, 1)]

    def mean_luck(action, die):
        games = ([*before, (action, die, direction)] for direction in range(4 + 4 * die))
        return np.mean([Evaluator().game(board, turns(board, game)).luck[-1] for game in games])

    assert mean_luck(2 * coin, dice[0]) + mean_luck(2 * coin + 1, dice[1]) == pytest.approx(0)


def test_the_adjusted_score_varies_far_less():
    board = generate("random", 5)
    games = [Evaluator().recorded(*recorded(board, Champion(), repeat)) for repeat in range(40)]
    assert np.var([game.queries for game in games]) > 8 * np.var([g.adjusted() for g in games])
    assert games[0].adjusted(1000, 0.5) == pytest.approx(1000 + games[0].luck.sum() / 2)


def test_a_position_agrees_with_the_rules():
    state = State(Board((".....", "#....", *["....."] * 3), target=(1, 5), start=(1, 1)))
    seen = Evaluator().position(state)
    for (action, direction), value in np.ndenumerate(seen.outcomes):
        later = state.after(ACTIONS[action], DIRECTIONS[direction])
        assert (value == 0) == later.won
        assert (value == seen.expected) == ((later.pawn, later.rows) == (state.pawn, state.rows))
    assert min(seen.coin_costs.values()) == 0 < max(seen.coin_costs.values())
    assert seen.die_costs["SLIDE"]["DICE1"] == 0 < seen.die_costs["SLIDE"]["DICE2"]
    assert Evaluator().position(state.after(ACTIONS[0], DIRECTIONS[3])).expected == 0


def test_values_of_unrelated_positions_are_those_of_position():
    boards = [generate("random", size, 0.3, index=index) for size in (7, 12) for index in range(3)]
    target, start = boards[0].target, boards[0].start
    boards.insert(1, Board((".......",) * 7, target, start))  # the same maps, started afresh
    assert Evaluator().values(boards).tolist() == [Evaluator().position(b).expected for b in boards]
    assert Evaluator().values([]).shape == (0,)


@pytest.mark.parametrize(("size", "density"), [(5, 0.8), (10, 0.3), (21, 0.05)])
def test_a_value_does_not_depend_on_the_rest_of_the_list(size, density):
    start = State(generate("random", size, density))
    children = [start.after(*query) for query in product(ACTIONS, DIRECTIONS)]
    states = [start, *children, *(child.after(ACTIONS[2], DIRECTIONS[0]) for child in children)]
    states += [State(Board(("." * size,) * size, start.target, start.pawn))]
    singly = [Evaluator().position(state).expected for state in states]
    assert Evaluator().values(iter(states)).tolist() == singly
    assert Evaluator().values(states[::-1]).tolist() == singly[::-1]


def test_values_are_zero_when_won_and_exact_from_a_table(exact):
    won = State(SMALL).after(ACTIONS[2], DIRECTIONS[0])
    won.pawn_index = won.target_index
    assert Evaluator().values([won]).tolist() == [0]
    assert exact.values([won, SMALL]).tolist() == [0, exact.position(SMALL).expected]


@pytest.mark.parametrize("states", [SMALL, State(SMALL), [SMALL, None], "board.txt"])
def test_values_refuses_what_is_no_list_of_positions(states):
    with pytest.raises(InputError, match="position"):
        Evaluator().values(states)


def test_is_exact_if_asked_and_a_table_is_at_hand(exact):
    assert exact.position(SMALL).expected == pytest.approx(cached_optimum(SMALL), abs=0.01)
    assert exact.position(SMALL).exact and exact.is_exact(SMALL)
    assert not Evaluator().position(SMALL).exact
    assert not exact.position(generate("random", 4)).exact
    game = exact.recorded(*recorded(SMALL, Uniform()))
    assert game.exact and game.cost.sum() > 0
    assert np.abs(game.revision).max() < 0.01
    assert game.adjusted() == pytest.approx(game.start + game.cost.sum() + game.revision.sum())


def test_refuses_impossible_queries():
    board = Board(("...",) * 3, target=(1, 3), start=(1, 1))
    with pytest.raises(InputError, match="won after 1 query"):
        Evaluator().game(board, turns(board, [(0, 0, 3), (0, 0, 0)]))
    with pytest.raises(InputError, match="0 to 3"):
        Evaluator().recorded(board, 0, bytes([4]))
