"""A project's inputs and languages make the same player in every command."""

import pytest
from click.testing import CliRunner

from mazekit.cli.commands import gen, judge, play, tournament
from mazekit.cli.commands.export import problem

CONFIG = """
solution: {strategy: sol.mine, inputs: [data]}
languages: {mine: {run: "{python} -S {source}"}}
"""
BOARD = "board.txt"
QUICKLY = "--max-queries 1000 --jobs 1"


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        (play, f"{BOARD} './sol.mine --other'"),
        (judge, f"{BOARD} -- sol.mine"),
        (tournament, f"sol.mine --boards {BOARD} --games 1 --no-report {QUICKLY}"),
        pytest.param(
            gen,
            f"--kind adversarial --against sol.mine --size 5 --budget 4 {QUICKLY}",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            problem,
            f"--good sol.mine --boards {BOARD} --games 2 --out p --format legacy {QUICKLY}",
            marks=pytest.mark.slow,
        ),
    ],
    ids=["play", "judge", "tournament", "gen", "export"],
)
def test_a_player_keeps_its_inputs(command, arguments, root, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reads = f"open('{tmp_path}/seen', 'w').write(open('da' + 'ta/k').read())\n"
    (tmp_path / "data").mkdir()
    files = {
        "maze.yaml": CONFIG,
        "data/k": "7",
        "sol.mine": reads + (root / "examples/solution.py").read_text(),
        BOARD: sample.read_text(),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = CliRunner().invoke(command.command, arguments, catch_exceptions=False)
    assert done.exit_code in (0, 1), done.output
    assert (tmp_path / "seen").read_text() == "7"
