import csv
import math

import pytest

from mazekit import InputError, Outcome, generate, play, run_tournament
from mazekit.game.result import Limits
from mazekit.generators.kinds import KINDS
from mazekit.strategies.builtins import BUILTINS
from mazekit.strategies.entrants.entrant import parse_entrant
from mazekit.strategies.runner import GameRunner

FINISHERS = [name for name, b in BUILTINS.items() if b.in_default_tournament and name != "mover"]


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
        ("./a.out", "exec:COMMAND"),
        ("human", "maze play"),
        ("missing.py:Mine", "no such file"),
    ],
)
def test_bad_specs_say_why(spec, complaint):
    with pytest.raises(InputError, match=complaint):
        play(generate("empty", 5), spec)
