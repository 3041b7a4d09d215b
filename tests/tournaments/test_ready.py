"""A project's inputs and languages make the same player in every command."""

import pytest
from click.testing import CliRunner

from mazekit import generate
from mazekit.cli.commands import gen, judge, play, tournament
from mazekit.cli.commands.export import problem

CONFIG = """
solution: {strategy: sol.mine, inputs: [data]}
languages: {mine: {run: "{python} -S {source}"}}
"""


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        (play, "board.txt './sol.mine --other'"),
        (judge, "board.txt -- sol.mine"),
        (tournament, "sol.mine --boards board.txt --jobs 1"),
        (gen, "--kind adversarial --against sol.mine --size 5 --jobs 1"),
        (problem, "--good sol.mine --boards board.txt --out p --format legacy --jobs 1"),
    ],
    ids=["play", "judge", "tournament", "gen", "export"],
)
def test_a_player_keeps_its_inputs(command, arguments, tmp_path, monkeypatch):
    """Its first game looks for a file that was not taken, and so ends the command early."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    files = {
        "maze.yaml": CONFIG,
        "data/k": "st",
        "stop": "",
        "sol.mine": "open(open('da' + 'ta/k').read() + 'op')",
        "board.txt": generate("random", 5).text(),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = CliRunner().invoke(command.command, arguments)
    assert "the player looks for stop," in f"{done.output} {done.exception}"


def test_a_resume_does_not_play_on_without_a_file_that_stopped_the_run(maze, tmp_path, sample):
    (tmp_path / "sol.py").write_text("import os; os.path.exists('k' + '.txt')")
    (tmp_path / "k.txt").write_text("1")
    start = "sol.py", "--boards", sample, "--games", 1
    for words in (start, ["--resume"]):
        done = maze("tournament", *words, "--jobs", 1, "--out", "r", code=2)
        assert "the player looks for k.txt" in done.stderr
