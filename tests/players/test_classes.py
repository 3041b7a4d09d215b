"""Classes that misbehave lose that game and no other."""

import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mazekit import InputError, Outcome, play, read_board
from mazekit.errors import InternalError
from mazekit.game import simulate
from mazekit.game.result import Limits, Recording
from mazekit.game.seeds import game_seeds
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.hosting.seeding import seeded_generators
from mazekit.progress import Silent
from mazekit.tournaments.storage.stored_entrants import entrant_from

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


def choices_of(strategy, board, seeds):
    choices = bytearray()
    simulate.play(board, strategy, seeds, record=choices.append)
    return choices


@pytest.fixture
def runner_of(tmp_path):
    """A runner of `PLAYER`, which runs this line in the third query of each game."""

    def make(line, **limits):
        source = PLAYER.format(unlucky="state.seed", fault=line)
        (tmp_path / "mine.py").write_text(source)
        return parse_entrant("mine.py:Mine", folder=tmp_path).runner(Limits(**limits))

    return make


@pytest.mark.parametrize(
    ("fault", "outcome", "message"),
    [
        ("1 / 0", "crashed", "query 3: expected a choice, but it raised ZeroDivisionError"),
        ("sys.exit(0)", "crashed", "SystemExit"),
        ("input()", "crashed", "EOFError"),
        ("os._exit(5)", "crashed", "exited with code 5"),
        ("os.kill(os.getpid(), 9)", "crashed", "killed by signal 9"),
        ("import ctypes; ctypes.string_at(0)", "crashed", "killed by signal 11"),
        ("raise ValueError('\\x1b[2J')", "crashed", "ValueError: \\x1b[2J"),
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
    limits = Limits(10**6, 0.5 if outcome == "timeout" else 60, 100)
    with parse_entrant("mine.py:Mine", folder=tmp_path).runner(limits) as player:
        result = player.play(board, unlucky, recording := Recording())
        assert result.outcome == outcome
        assert message in result.message
        twin = choices_of(Twin(), board, unlucky)
        is_played_out = outcome == "solved" or "memory" in message
        assert recording.choices == twin[: result.queries]
        assert result.queries in ((2, len(twin)) if is_played_out else (2,))
        assert player.play(board, game_seeds(0, board, 1)) == play(board, Twin, repeat=1)
    assert "\x1b" not in result.stderr
    if fault == "1 / 0":
        assert "line 8, in choose_coin" in result.stderr
        assert "mazekit" not in result.stderr


def test_parameters_reach_the_constructor(tmp_path, sample):
    (tmp_path / "random.py").write_text(PLAYER.format(unlucky=0, fault="pass"))
    result = play(read_board(sample), f"{tmp_path}/random.py:Mine:die=DICE9")
    assert (result.outcome, "'DICE9'" in result.message) == (Outcome.PROTOCOL_ERROR, True)


def test_a_colon_between_parameters_is_refused():
    with pytest.raises(InputError, match="write a comma before how="):
        parse_entrant("mine.py:Mine:depth=2:how=x")
    assert parse_entrant("mine.py:Mine:at=12:30").code.parameters == {"at": "12:30"}
    stored = {"name": "a", "spec": "mine.py:Mine:depth=2:how=x", "folder": ".", "fingerprint": {}}
    assert entrant_from(stored, Path()).code.parameters == {"depth": "2:how=x"}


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
        parse_entrant("mine.py:Mine", folder=tmp_path).admitted([], Silent())


@pytest.mark.parametrize("max_queries", [10**6, 10**9])
def test_each_game_has_its_own_choices_and_standard_error(runner_of, sample, max_queries):
    board, line = read_board(sample), "print('é', end=''); os.write(2, b'x' * 5000)"
    with runner_of(line, max_queries=max_queries) as runner:
        for repeat in range(4):
            seeds, recording = game_seeds(0, board, repeat), Recording(stderr={})
            runner.play(board, seeds, recording)
            assert recording.choices == choices_of(Twin(), board, seeds)
            assert list(recording.stderr) == [2]
            assert 1000 < len(recording.stderr[2]) <= 2000


def test_memory_that_earlier_games_kept_loses_no_game(cases, sample):
    hoarder = parse_entrant(f"{cases}/faults/players.py:Hoarder")
    with hoarder.runner(Limits(megabytes=100)) as runner:
        assert not runner.play_repeats(read_board(sample), 0, range(5), np.inf).outcomes.any()


def test_a_brief_peak_is_seen_under_a_large_caller(runner_of, sample):
    ballast, board = b"x" * (300 << 20), read_board(sample)
    with runner_of("b'x' * (16 << 20)", megabytes=8) as runner:
        assert "memory limit of 8 MB" in runner.play(board, game_seeds(0, board)).message
    del ballast


def test_a_host_that_is_killed_once_loses_no_game(runner_of, sample, tmp_path):
    board, flag = read_board(sample), tmp_path / "killed"
    once = f"os.path.exists('{flag}') or (open('{flag}', 'w'), os.kill(os.getpid(), 15))"
    with runner_of(once) as runner:
        runner.play(board, seeds := game_seeds(0, board), recording := Recording())
    assert flag.exists()
    assert recording.choices == choices_of(Twin(), board, seeds)


@pytest.mark.parametrize("broken", ["simulate.State = None", "simulate.finished = None"])
def test_a_failure_of_the_host_is_no_lost_game(tmp_path, sample, broken):
    source = f"from mazekit.game import simulate; {broken}" + PLAYER.format(unlucky=0, fault="0")
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InternalError, match="NoneType"):
        play(read_board(sample), f"{tmp_path}/mine.py:Mine")


def test_a_method_with_the_wrong_arguments_is_the_players_fault(tmp_path, sample):
    (tmp_path / "mine.py").write_text("class Mine:\n choose_coin = choose_die = lambda self: 0")
    assert "TypeError" in play(read_board(sample), f"{tmp_path}/mine.py:Mine").message


GLOBAL_CHANCE = """
import os, random, numpy as np
SHIFT = random.randrange(1000) + np.random.randint(1000) + hash("text")

class Mine:
    def __init__(self): self.own = random.Random(SHIFT + random.randrange(1000))
    def choose_coin(self, state):
        os.write(1, b"noise")
        return ["COIN1", "COIN2"][np.random.randint(2)]
    def choose_die(self, state, action): return self.own.choice(["DICE1", "DICE2"])
"""


def test_the_bot_plays_the_hosts_game(tmp_path, sample):
    (tmp_path / "mine.py").write_text(GLOBAL_CHANCE)
    board, games = read_board(sample), []
    bot = f"exec:env PYTHONHASHSEED=7 {sys.executable} -m mazekit bot mine.py:Mine"
    for spec in ("mine.py:Mine", bot):
        with parse_entrant(spec, folder=tmp_path).runner(Limits()) as runner:
            result = runner.play(board, game_seeds(0, board), recording := Recording())
        games.append((result, recording))
    assert games[0] == games[1]
    assert games[0][0].outcome is Outcome.SOLVED


def test_the_callers_generators_go_on_as_if_untouched():
    def draws():
        return random.random(), np.random.random()

    with seeded_generators(1):
        expected = draws(), draws()
    with seeded_generators(1):
        first = draws()
        with seeded_generators(2):
            assert draws() not in expected
        assert (first, draws()) == expected


@pytest.mark.parametrize("spec", ["mine.py:Mine", "exec:cat"])
def test_without_unix_calls_the_message_points_to_wsl(monkeypatch, sample, spec):
    monkeypatch.delattr(os, "killpg")
    with pytest.raises(InputError, match="WSL"):
        play(read_board(sample), spec)


def test_a_program_is_played_without_a_heavy_import(root, sample):
    script = f"""
import sys
from mazekit.game.board_file import read_board
from mazekit.game.result import Limits
from mazekit.game.seeds import GameSeeds
from mazekit.players.entrants.entrant import parse_entrant
with parse_entrant("exec:true").runner(Limits()) as runner:
    runner.play(read_board({str(sample)!r}), GameSeeds(0, 0))
print(*{{"numba", "scipy", "cloudpickle", "yaml"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script]) == b"\n"
