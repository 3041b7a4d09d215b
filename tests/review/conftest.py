import json

import pytest
from click.testing import CliRunner

from mazekit.cli.group import maze
from mazekit.optimum import table
from mazekit.optimum.solver import solved_table
from mazekit.progress import Silent
from mazekit.tournaments.review import run as run_review
from mazekit.tournaments.review.tally import tally_games


@pytest.fixture(autouse=True)
def _no_tables(tmp_path, monkeypatch):
    """The user's solved tables would make estimates exact."""
    monkeypatch.setattr(table, "tables_folder", lambda: tmp_path / "tables")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tallied(monkeypatch):
    """The games that were tallied; in this process, so that they see the test's tables."""
    games = []

    def tally_and_note(some):
        games.extend(some)
        return tally_games(some)

    def in_process(function, items, _workers):
        return enumerate(map(function, items))

    monkeypatch.setattr(run_review, "tally_games", tally_and_note)
    monkeypatch.setattr(run_review, "parallel_map", in_process)
    return games


@pytest.fixture
def solve():
    return lambda board: solved_table(board.size, board.target, Silent())


@pytest.fixture(scope="session")
def run_maze():
    """The command in this process, whose kernels are loaded only once.

    A `code` of None allows a game to be won or lost.
    """

    def run(*words, code=0, stdin=""):
        done = CliRunner().invoke(maze, list(map(str, words)), stdin, catch_exceptions=False)
        assert done.exit_code in ((0, 1) if code is None else (code,)), done.output
        return done

    return run


@pytest.fixture(scope="session")
def review(run_maze):
    return lambda *words, **more: json.loads(run_maze("review", *words, "--json", **more).stdout)
