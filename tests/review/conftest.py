import json

import pytest
from click.testing import CliRunner

from mazekit.cli.group import maze
from mazekit.optimum import table
from mazekit.optimum.solver import solved_table
from mazekit.progress import Silent


@pytest.fixture(autouse=True)
def _no_tables(tmp_path, monkeypatch):
    """The user's solved tables would make estimates exact."""
    monkeypatch.setattr(table, "tables_folder", lambda: tmp_path / "tables")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def solve():
    return lambda board: solved_table(board.size, board.target, Silent())


@pytest.fixture(scope="session")
def run_maze():
    """The command in this process, whose kernels are loaded only once."""

    def run(*words, code=0, stdin=""):
        done = CliRunner().invoke(maze, list(map(str, words)), stdin, catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done

    return run


@pytest.fixture(scope="session")
def review(run_maze):
    return lambda *words, **more: json.loads(run_maze("review", *words, "--json", **more).stdout)
