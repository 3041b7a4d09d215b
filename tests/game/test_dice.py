from collections import Counter

import pytest
from scipy.stats import chisquare

from mazekit import Board, Outcome, play, read_board
from mazekit.game import simulate
from mazekit.game.dice import draw, signed
from mazekit.game.seeds import draws, game_seeds
from mazekit.game.turn import turns_of
from mazekit.kernels.jit import interpreted


def test_the_stream_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert draws(1234567, range(3)).tolist() == published
    for form in (draw, interpreted(draw)):
        assert [form(1234567, at) for at in range(3)] == [signed(word) for word in published]
        assert form(-5, 10**9) == signed(int(draws(2**64 - 5, 10**9)[0]))


def test_a_seeds_dice_are_pinned(sample):
    board = read_board(sample)
    seeds = game_seeds(7, board, 2)
    faces = [
        f"{t.action} {t.direction}" for t in turns_of(board, seeds.dice_key, [1, 3, 0, 2, 1, 3])
    ]
    assert (board.digest, *seeds) == ("ead53256400b61dc", 11808063059019222258, 7638820920911447486)
    assert faces == ["RAM NE", "PLACE NW", "RAM W", "PLACE E", "RAM E", "PLACE N"]
    assert [play(board, "random", seed=7, repeat=r).queries for r in range(4)] == [
        301,
        338,
        380,
        201,
    ]


def test_faces_are_fair_and_independent(sample):
    board = read_board(sample)
    turns = turns_of(board, game_seeds(0, board).dice_key, [1] * 16000)
    counts = Counter((turn.action, turn.direction) for turn in turns)
    assert len(counts) == 16
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_near_seeds_give_unrelated_streams(sample):
    board = read_board(sample)
    keys = [key for seed in range(20) for r in range(20) for key in game_seeds(seed, board, r)]
    words = [word for key in keys for word in draws(key, range(50)).tolist()]
    assert len(set(words)) == len(words)


def test_every_strategy_faces_the_same_draws(sample):
    board = read_board(sample)
    dice_key = game_seeds(3, board).dice_key
    moving, building = (list(turns_of(board, dice_key, [choice] * 50)) for choice in (1, 3))
    assert [t.direction for t in moving] == [t.direction for t in building]
    assert [t.action == "RAM" for t in moving] == [t.action == "REMOVE" for t in building]


class Honest:
    def choose_coin(self, state):
        return state.rng.choice(["COIN1", "COIN2"])

    def choose_die(self, state, action):
        return "DICE2"


class Cheat(Honest):
    def choose_die(self, state, action):
        state.grid[:] = 0
        state.pawn_index = state.target_index
        state.queries = 0
        return "DICE2"


def test_a_strategy_cannot_change_the_judges_board(sample):
    board = read_board(sample)
    assert play(board, Cheat) == play(board, Honest)


@pytest.mark.parametrize("strategy", ["random", Honest])
def test_a_start_on_the_target_is_won_at_once(strategy):
    result = play(Board(("...",) * 3, (2, 2), (2, 2)), strategy)
    assert (result.queries, result.outcome) == (0, Outcome.SOLVED)


def test_a_win_on_the_last_allowed_query_counts(sample):
    board = read_board(sample)
    needed = play(board, Honest).queries
    assert play(board, Honest, max_queries=needed).outcome is Outcome.SOLVED
    assert play(board, Honest, max_queries=needed - 1).outcome is Outcome.QUERY_LIMIT


class Watcher(Honest):
    """Its choices depend on all that it sees."""

    def choose_die(self, state, action):
        return ["DICE1", "DICE2"][(state.pawn_index + state.grid.tobytes().count(1)) % 2]


def test_a_game_is_the_same_interpreted_compiled_and_changing_over(monkeypatch):
    board = Board(("." * 60,) * 60, (30, 30), (1, 1))
    games = []
    for answers in ([False] * 9, [True], [False, False, True]):
        monkeypatch.setattr(simulate, "_is_loaded", False)
        monkeypatch.setattr(simulate, "worth_compiling", lambda _=0, left=answers: left.pop(0))
        choices = []
        result = simulate.play(board, Watcher(), game_seeds(1, board), 12000, choices.append)
        games += [result, choices]
        assert simulate._is_loaded == (not answers)
    assert games[:2] * 3 == games
