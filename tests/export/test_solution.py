"""The exported C++ solution: its size, its builds, and that it plays the Python player's games."""

import re
import shutil
import subprocess

import pytest

from mazekit.export.solution import SOLUTION_SEED, SOLUTION_STRATEGY, solution_source, twin_strategy
from mazekit.game.board import Board
from mazekit.game.result import Limits, Recording
from mazekit.game.seeds import GameSeeds
from mazekit.game.state import State
from mazekit.game.words import Action, Coin
from mazekit.generators.kinds import KINDS, generate
from mazekit.players.entrants.entrant import parse_entrant

WARNINGS = "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"
SANITIZERS = "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
CLOCK = """
extern "C" std::clock_t clock() noexcept {
  static int searches = 0;
  const char* calm = std::getenv("CALM_SEARCHES");
  if (!calm || searches++ < std::atoi(calm)) return 0;
  return std::clock_t(std::atof(std::getenv("LATE_SECONDS")) * CLOCKS_PER_SEC);
}
"""


@pytest.fixture(scope="module")
def source():
    return solution_source()


def built(source, folder, compiler, *flags):
    """With a clock that stands still for CALM_SEARCHES searches and then shows LATE_SECONDS."""
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    (folder / "solution.cpp").write_text(source + CLOCK)
    command = [compiler, *WARNINGS, *flags, "solution.cpp", "-o", "solution"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "solution"


@pytest.fixture(scope="module")
def program(source, tmp_path_factory):
    return built(source, tmp_path_factory.mktemp("solution"), "g++", "-O2")


def games_of(spec, boards, seed=SOLUTION_SEED, limit=2000):
    games = []
    with parse_entrant(spec).runner(Limits(limit, 600, 1 << 20)) as runner:
        for dice_key, board in enumerate(boards):
            recording = Recording()
            result = runner.play(board, GameSeeds(dice_key, seed), recording)
            games.append((result.outcome, result.message, recording.choices))
    return games


def test_is_small_and_needs_only_the_standard_library(source):
    assert len(source.encode("ascii")) <= 64_000
    assert all(re.fullmatch(r"#include <\w+>", line) for line in re.findall("#include.*", source))


@pytest.mark.slow
def test_plays_the_games_of_the_python_player(program):
    boards = [generate(kind, size) for kind in KINDS for size in (3, 5, 9)]
    games = games_of(f"exec:{program}", boards)
    assert games == games_of(SOLUTION_STRATEGY, boards)
    assert {outcome for outcome, _, _ in games} == {"solved"}
    boards = [generate("random", size, 0.05) for size in (7, 8, 15, 16, 30, 31, 40, 60)]
    assert games_of(f"exec:{program}", boards, limit=50) == games_of(
        SOLUTION_STRATEGY, boards, limit=50
    )


def test_stops_looking_ahead_after_a_third_of_the_time_limit(program):
    def games(calm, late):
        clock = f"env CALM_SEARCHES={calm} LATE_SECONDS={late}"
        return games_of(f"exec:{clock} {program}", [generate("empty", 12)], limit=60)

    usual = games_of(SOLUTION_STRATEGY, [generate("empty", 12)], limit=60)
    hasty = games_of(twin_strategy(0), [generate("empty", 12)], limit=60)
    assert games(0, 3.99) == usual != hasty == games(0, 4)
    assert games(1000, 4) == usual
    assert games(0, 5) != hasty  # it sweeps less often too


@pytest.mark.slow
def test_plays_them_without_avx2_or_optimisation(source, tmp_path):
    program = built(source, tmp_path, "g++", "-std=c++14", "-DNO_AVX2")
    boards = [generate("random", size, 0.1) for size in (5, 12, 40)]
    assert games_of(f"exec:{program}", boards, limit=40) == games_of(
        SOLUTION_STRATEGY, boards, limit=40
    )


@pytest.mark.slow
def test_clang_plays_them_too_at_a_high_effort(source, tmp_path):
    program = built(source, tmp_path, "clang++", "-O2", "-march=native", "-DEFFORT=100")
    boards = [generate("random", size, 0.1) for size in (5, 12, 24)]
    python = twin_strategy(100)
    assert games_of(f"exec:{program}", boards, limit=25) == games_of(python, boards, limit=25)


@pytest.mark.slow
def test_the_portable_build_is_clean_under_the_sanitizers(source, root, tmp_path):
    program = built(source, tmp_path, "g++", "-std=c++17", "-DPORTABLE", "-DEFFORT=1", *SANITIZERS)
    boards = [generate(kind, 6) for kind in ("empty", "full", "walled-target")]
    twin = twin_strategy(1)
    assert games_of(f"exec:{program}", boards, limit=30) == games_of(twin, boards, limit=30)
    words = sample_words(root)
    for length in [*range(0, len(words), 5), len(words)]:
        subprocess.run(
            [program], input=" ".join(words[:length]).encode(), check=True, capture_output=True
        )


def sample_words(root):
    lines = (root / "examples" / "sample.interaction").read_text().splitlines()
    return [word for line in lines if line[0] == "<" for word in line[1:].split()]


def test_reads_the_sample_whatever_the_whitespace(program, root):
    inputs = [gap.join(sample_words(root)) for gap in ("\n", " ", "\r\n", " \t\n\n")]
    [answers] = {subprocess.check_output([program], input=text, text=True) for text in inputs}
    assert re.fullmatch(r"(COIN[12]\nDICE[12]\n){10}", answers)


def test_escapes_as_the_python_player_does(program):
    """A judge whose every query changes nothing keeps the game going until the escape."""
    state, strategy = (
        State(Board(("...",) * 3, (2, 2), (1, 1)), 2**64 - 5),
        parse_entrant(SOLUTION_STRATEGY).maker()(),
    )
    expected = []
    for state.queries in range(600):
        coin = strategy.choose_coin(state)
        first_face = Action.SLIDE if coin is Coin.COIN1 else Action.PLACE
        expected += coin, strategy.choose_die(state, first_face)
    text = "3 ... ... ... 2 2 " + "1 1 SLIDE N " * 600
    env = {"MAZE_SEED": str(state.seed)}
    assert subprocess.check_output([program], input=text, text=True, env=env).split() == expected
    assert len(set(expected)) == 4
