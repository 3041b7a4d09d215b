import csv
import math

import numpy as np
import pytest

from mazekit import Board, InputError, Outcome, State, generate, play, run_tournament
from mazekit.errors import InternalError
from mazekit.game.result import Limits, Recording
from mazekit.game.seeds import GameSeeds, game_seeds
from mazekit.generators.kinds import KINDS
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.entrants.loading import builtin_class
from mazekit.players.hosting import builtin_runner
from mazekit.players.hosting.builtin_runner import BuiltinRunner
from mazekit.players.hosting.runner import GameRunner
from mazekit.strategies.builtins import BUILTINS, Pace
from mazekit.strategies.compiled import CompiledStrategy
from mazekit.strategies.simple import is_shut_out

FINISHERS = [name for name, b in BUILTINS.items() if b.in_default_tournament and name != "mover"]


@pytest.mark.parametrize("name", BUILTINS)
def test_its_pace_says_whether_it_is_compiled(name):
    is_compiled = issubclass(builtin_class(name), CompiledStrategy)
    assert is_compiled == (BUILTINS[name].pace is Pace.COMPILED)


@pytest.mark.parametrize("name", FINISHERS)
def test_it_finishes_every_kind_of_board_and_repeats_itself(name):
    for kind in KINDS:
        for size in (3, 4, 9):
            board = generate(kind, size, seed=2)
            result = play(board, name)
            assert result.outcome is Outcome.SOLVED, board
            assert play(board, name) == result


@pytest.mark.parametrize("name", ["random", "mover", "greedy"])
def test_the_compiled_loop_plays_the_same_games_as_the_python_one(name):
    player = parse_entrant(name).runner(Limits(max_queries=400))
    outcomes = set()
    for index in range(8):
        arguments = generate("random", 7, 0.3, 0, index), 2**64 - 1, range(3, 9), math.inf
        compiled, plain = (
            player.play_repeats(*arguments),
            GameRunner.play_repeats(player, *arguments),
        )
        assert compiled.queries.tolist() == plain.queries.tolist()
        assert compiled.outcomes.tolist() == plain.outcomes.tolist()
        outcomes |= set(compiled.outcomes.tolist())
    assert len(outcomes) == 2


@pytest.mark.parametrize("name", ["random", "mover", "greedy"])
def test_the_compiled_loop_records_the_same_choices_in_parts(name, monkeypatch):
    monkeypatch.setattr(builtin_runner, "QUERIES_PER_CALL", 37)
    runner = parse_entrant(name).runner(Limits(max_queries=400))
    for index in range(8):
        board, compiled, plain = generate("random", 7, 0.3, 0, index), Recording(), Recording()
        seeds = game_seeds(index, board)
        result = BuiltinRunner.play(runner, board, seeds, plain)
        assert runner.play(board, seeds, compiled) == result == runner.play(board, seeds)
        assert compiled == plain and len(plain.choices) == result.queries


def test_mover_gives_up_only_games_that_it_would_lose():
    runner, outcomes = parse_entrant("mover").runner(Limits(max_queries=20_000)), []
    for index in range(400):
        board = generate("random", 3 + index % 12, index % 7 / 7, 0, index)
        seeds = game_seeds(0, board)
        outcomes.append(runner.play(board, seeds, Recording()))  # a recorded game is played out
        assert runner.play(board, seeds) == outcomes[-1]
    assert len({result.outcome for result in outcomes}) == 2
    empty = State(Board((".....",) * 5, (3, 3), (1, 1)))
    position = empty.grid, empty.width, empty.pawn_index, empty.target_index
    assert is_shut_out(*position, np.empty(2 * len(empty.grid), np.int32))


def test_an_error_in_a_built_in_is_no_lost_game():
    with pytest.raises(InternalError, match="ZeroDivisionError"):
        BuiltinRunner(lambda: 1 / 0, Limits()).play(generate("empty", 5), GameSeeds(0, 0))


def test_random_agrees_with_the_reference(cases):
    with (cases / "game/reference.tsv").open() as file:
        reference = list(csv.DictReader(file, delimiter="\t"))
    ours = run_tournament(["random"], suite="standard").breakdown
    errors = []
    for theirs, group in zip(reference, ours, strict=True):
        assert (int(theirs["size"]), float(theirs["density"])) == (group.size, group.density)
        noise = math.hypot((group.ci_high - group.ci_low) / 3.94, float(theirs["random_se"]))
        errors.append((group.mean_queries - float(theirs["random_mean"])) / noise)
    assert max(map(abs, errors)) < 3.3
    assert abs(sum(errors)) < 3 * math.sqrt(20)


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ("gredy", "did you mean 'greedy'"),
        ("random:speed=2", "unknown parameter of random 'speed'"),
        ("greedy:fast", "key=value"),
        ("./a.out", r"cannot start '\./a\.out': no such file"),
        ("human", "maze play"),
        ("missing.py:Mine", "no such file"),
    ],
)
def test_bad_specs_say_why(spec, complaint):
    with pytest.raises(InputError, match=complaint):
        play(generate("empty", 5), spec)
