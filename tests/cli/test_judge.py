import subprocess
import sys
from xml.etree import ElementTree

import pytest

from mazekit import play, read_board


@pytest.fixture
def solution(root):
    return [sys.executable, "-S", str(root / "examples/solution.py")]


@pytest.fixture
def piped(start_maze):
    """Join the judge to a player as a contest system does, keeping its input open."""

    def run(player, *arguments):
        judge = start_maze("judge", *arguments, stdin=subprocess.PIPE)
        with subprocess.Popen(player, stdin=judge.stdout, stdout=judge.stdin) as process:
            code, said = judge.wait(), judge.stderr.read()
            process.kill()
        return code, said

    return run


def test_on_standard_streams(piped, sample):
    bot = [sys.executable, "-m", "mazekit", "bot", "greedy", "--seed", "9"]
    code, said = piped(bot, sample, "--seed", 2, "--time-limit", 300)
    assert (code, said.splitlines()[-1].startswith("Score = ")) == (0, True)
    code, said = piped(["true"], sample, "--time-limit", 0.3)
    assert (code, said.splitlines()[-1], "flush" in said) == (1, "Score = 0", True)


def test_starting_the_solution_plays_the_tournaments_game(maze, sample, solution):
    queries = play(read_board(sample), f"exec:{' '.join(solution)}", seed=3).queries
    for board, stdin in (([sample], ""), ([], sample.read_text())):
        said = maze("judge", *board, "--seed", 3, "--", *solution, stdin=stdin).stderr
        assert said.startswith("[DATA] size = 5\n")
        assert said.endswith(f"\nScore = {queries}\n")
    said = maze("judge", sample, "--", "sh", "-c", "printf half >&2", code=1).stderr
    assert "half\n" in said
    assert said.endswith("\nScore = 0\n")
    assert "cannot start" in maze("judge", sample, "--", "./missing", code=2).stderr


def test_testlib(piped, maze, sample, solution, tmp_path):
    flags = "--convention", "testlib", sample, "out"
    code, said = piped(solution, *flags, "answer", "report", "-appes")
    assert (code, said) == (0, f"ok solved in {int((tmp_path / 'out').read_text())} queries\n")
    assert ElementTree.parse(tmp_path / "report").getroot().get("outcome") == "accepted"
    lost = maze("judge", *flags, "--max-queries", 1, stdin="COIN2 DICE1\n", code=1)
    assert lost.stderr.startswith("wrong answer ")
    assert maze("judge", *flags, stdin="HEADS\n", code=2).stderr.startswith("wrong output format ")
    for ours in ([*flags[:2], "missing", "out"], flags[:3], [*flags, "--sed"]):
        assert maze("judge", *ours, code=3).stderr.startswith("FAIL ")


def test_kattis(piped, sample, solution, tmp_path):
    (tmp_path / "feedback").mkdir()
    flags = "--convention", "kattis", sample, "answer", "feedback/"
    assert piped(solution, *flags)[0] == 42
    assert piped(["echo", "HEADS"], *flags)[0] == 43
    (message,) = (tmp_path / "feedback").iterdir()
    assert (message.name, "'HEADS'" in message.read_text()) == ("judgemessage.txt", True)
