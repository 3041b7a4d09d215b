"""Classes that misbehave lose that game and no other."""

import random

import pytest

from mazekit import InputError, Outcome, play, read_board
from mazekit.game.result import Limits
from mazekit.game.seeds import game_seeds
from mazekit.progress import Silent
from mazekit.strategies.entrants.entrant import parse_entrant

PLAYER = """
import os, random, sys, time

class Mine:
    def __init__(self, die="DICE2"): self.die = die
    def choose_coin(self, state):
        if state.seed == {unlucky} and state.queries == 2:
            {fault}
        return random.choice(["COIN1", "COIN2"])
    def choose_die(self, state, action): return self.die
"""


class Twin:
    def choose_coin(self, state):
        if not state.queries:
            self.random = random.Random(state.seed)
        return self.random.choice(["COIN1", "COIN2"])

    def choose_die(self, state, action):
        return "DICE2"


@pytest.mark.parametrize(
    ("fault", "outcome", "message"),
    [
        ("1 / 0", "crashed", "query 3: expected a choice, but it raised ZeroDivisionError"),
        ("sys.exit(0)", "crashed", "SystemExit"),
        ("input()", "crashed", "EOFError"),
        ("os._exit(5)", "crashed", "exited with code 5"),
        ("os.kill(os.getpid(), 9)", "crashed", "killed by signal 9"),
        ("x = b'x' * 300_000_000", "crashed", "memory limit of 100 MB"),
        ("return ['DICE1']", "protocol-error", "expected COIN1 or COIN2 from choose_coin, got ["),
        ("sum(range(10**15))", "timeout", "time limit"),
        ("time.sleep(99)", "timeout", "time limit"),
        ("print('chatter\\n' * 99999)", "solved", ""),
    ],
)
def test_a_fault_loses_one_game(tmp_path, sample, fault, outcome, message):
    board = read_board(sample)
    unlucky = game_seeds(0, board, 0)
    (tmp_path / "mine.py").write_text(PLAYER.format(unlucky=unlucky.player, fault=fault))
    with parse_entrant("mine.py:Mine", folder=tmp_path).runner(Limits(10**6, 1, 100)) as player:
        result = player.play(board, unlucky)
        assert result.outcome == outcome
        assert message in result.message
        assert player.play(board, game_seeds(0, board, 1)) == play(board, Twin, repeat=1)
    if fault == "1 / 0":
        assert "line 8, in choose_coin" in result.stderr
        assert "mazekit" not in result.stderr


def test_parameters_reach_the_constructor(tmp_path, sample):
    (tmp_path / "random.py").write_text(PLAYER.format(unlucky=0, fault="pass"))
    result = play(read_board(sample), f"{tmp_path}/random.py:Mine:die=DICE9")
    assert (result.outcome, "'DICE9'" in result.message) == (Outcome.PROTOCOL_ERROR, True)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("\nclass Mine(:", "mine.py, line 2: "),
        ("\n\nimport nothing_like_it", "line 3: loading it raised ModuleNotFoundError"),
        ("import os; os._exit(7)", "while loading, it exited with code 7"),
        ("class Mien:\n choose_coin = 1", "did you mean 'Mien'"),
        ("class Mine:\n choose_coin = len", "no method choose_die"),
        ("class Mine:\n choose_coin = choose_die = len\n def __init__(s, x): 0", "argument: 'x'"),
        ("import mazekit; mazekit.run_tournament(['random'])", "__main__"),
    ],
)
def test_a_class_that_cannot_load_is_refused(tmp_path, source, complaint):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=complaint):
        parse_entrant("mine.py:Mine", folder=tmp_path).checked([], Silent())
