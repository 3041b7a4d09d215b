import re
import sys

import pytest

from mazekit.generators.reindeer import reindeer_maze
from mazekit.puzzles.reindeer import best_paths, parse_maze

HEAVY = {"numba", "llvmlite", "scipy", "matplotlib", "jinja2", "yaml", "distributed"}


@pytest.fixture
def imports_of(maze, tmp_path):
    """The packages that a first call loads, and what it prints."""

    def run(*arguments, **options):
        environment = {"PYTHONPROFILEIMPORTTIME": "1", "MAZE_CACHE_DIR": str(tmp_path / "cache")}
        done = maze(*arguments, env=environment, **options)
        packages = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
        assert "click" in packages
        return packages, done.stdout + done.stderr

    return run


def test_help_needs_no_compiler(imports_of):
    packages, printed = imports_of("--help")
    assert "numba" not in packages
    assert re.search(
        r"Commands:\n  init +Start.*\n  tournament +Rank.*\n  play +Play one game", printed
    )


def test_the_puzzles_need_no_compiler(imports_of, cases):
    text = reindeer_maze(141, 5)
    packages, printed = imports_of("solve", "reindeer", stdin=text)
    paths = best_paths(parse_maze(text))
    assert printed.startswith(f"Part 1: {paths.score}\nPart 2: {paths.tile_count}\n")
    assert not packages & HEAVY
    packages, printed = imports_of("solve", "time-travel", cases / "time-travel/sample.in")
    assert printed.startswith("8.14\n2.00\n") and not packages & HEAVY


@pytest.mark.parametrize("command", ["judge", "play", "replay"])
def test_a_short_game_needs_no_compiler(imports_of, root, sample, command):
    solution = [sys.executable, "-S", "-E", str(root / "examples/solution.py")]
    arguments = {
        "judge": [sample, "--", *solution],
        "play": [sample, "--strategy", f"exec:{' '.join(solution)}"],
        "replay": [sample.with_suffix(".interaction")],
    }
    packages, printed = imports_of(command, *arguments[command])
    assert "solved in" in printed and not packages & HEAVY
