import os
import select
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from mazekit import play, read_board
from mazekit.cli.commands.judge import command
from mazekit.game.result import GameResult, Outcome
from mazekit.judge import games
from mazekit.judge.conventions import verdict_text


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
    assert (code, said.splitlines()[-1], "flush" in said) == (1, "Score = 1000000", True)


def test_starting_the_solution_plays_the_tournaments_game(maze, sample, solution):
    queries = play(read_board(sample), f"exec:{' '.join(solution)}", seed=3).queries
    for board, stdin in (([sample], ""), ([], sample.read_text())):
        said = maze("judge", *board, "--seed", 3, "--", *solution, stdin=stdin).stderr
        assert said.startswith("[DATA] size = 5\n")
        assert said.endswith(f"\nScore = {queries}\n")
    said = maze("judge", sample, "--", "sh", "-c", "printf half >&2", code=1).stderr
    assert "half\n" in said
    assert said.endswith("\nScore = 1000000\n")
    assert "cannot start" in maze("judge", sample, "--", "./missing", code=2).stderr


def test_two_dashes_need_a_command(sample):
    done = CliRunner().invoke(command, [str(sample), "--"])
    assert (done.exit_code, done.stderr) == (2, "Error: expected a COMMAND after --\n")


def test_one_query_is_said_in_the_singular():
    assert verdict_text(GameResult(1, Outcome.SOLVED)) == "solved in 1 query"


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


@pytest.fixture
def judge(tmp_path, monkeypatch, sample):
    """The command in this process, with a game that ends as told. Also gives the game's seed."""
    monkeypatch.chdir(tmp_path)

    def run(ending, convention, *arguments):
        seeds = []

        def game(_board, seed, *_):
            seeds.append(seed)
            if isinstance(ending, Exception):
                raise ending
            return GameResult(17, ending)

        monkeypatch.setattr(games, "judge_standard_streams", game)
        done = CliRunner().invoke(command, ["--convention", convention, str(sample), *arguments])
        return done.exit_code, done.stderr, *seeds

    return run


def test_the_judges_own_failure_is_never_the_players(judge, tmp_path):
    ours, report = EOFError("a <b>"), tmp_path / "report"
    assert judge(ours, "plain")[0] == 2
    code, said, _ = judge(ours, "testlib", "out", "answer", "report", "-appes")
    result = ElementTree.parse(report).getroot()
    assert (code, result.get("outcome"), f"FAIL {result.text}\n") == (3, "fail", said)
    assert judge(Outcome.SOLVED, "testlib", "no/out", "answer", "report")[0] == 3
    assert "no/out" in report.read_text()
    assert judge(Outcome.SOLVED, "testlib", "out", "answer", "report", "--seed", "x")[0] == 3
    assert "--seed" in report.read_text()
    assert judge(Outcome.SOLVED, "testlib", "--sed", "5", "out", "answer")[0] == 3
    assert not (tmp_path / "answer").exists()
    assert judge(ours, "kattis", "answer", ".")[0] == 2
    assert "a <b>" in (tmp_path / "judgeerror.txt").read_text()


def test_kattis_arguments_and_scores(judge, tmp_path):
    theirs = "-x", "--float_tolerance", "1e-6", "-h"
    assert judge(Outcome.SOLVED, "kattis", "answer", ".", *theirs, "--seed", "5") == (42, "", 5)
    assert " ".join(theirs) in (tmp_path / "judgemessage.txt").read_text()
    assert judge(Outcome.TIMEOUT, "kattis", "answer", ".", "--score")[0] == 43
    assert not (tmp_path / "score.txt").exists()
    assert judge(Outcome.SOLVED, "kattis", "--score", "answer", ".", "--seed=6") == (42, "", 6)
    assert (tmp_path / "score.txt").read_text() == "17\n"


def test_a_contests_judge_draws_a_seed_and_tells_only_the_jury(judge, tmp_path):
    seeds = set()
    for flags in (), ("--sed", "5"):
        code, said, seed = judge(Outcome.SOLVED, "kattis", "answer", ".", *flags)
        assert (code, said) == (42, "")
        assert f"--seed {seed}\n" in (tmp_path / "judgemessage.txt").read_text()
        seeds.add(seed)
    _, said, seed = judge(Outcome.SOLVED, "testlib", "out", "answer", "report")
    assert f"--seed {seed}\n" in (tmp_path / "report").read_text()
    assert str(seed) not in said + (tmp_path / "out").read_text()
    seeds.add(seed)
    _, said, seed = judge(Outcome.TIMEOUT, "testlib", "out")
    assert f"--seed {seed}\n" in said
    assert len({*seeds, seed}) == 4 and max(seeds) > 2**48


def test_a_given_seed_is_used_and_not_told(judge):
    assert judge(Outcome.SOLVED, "testlib", "out", "--seed", "0")[1:] == (
        "ok solved in 17 queries\n",
        0,
    )
    assert judge(Outcome.SOLVED, "plain")[2] == 0


def test_testlib_replaces_only_its_own_files(judge, tmp_path):
    (mine := tmp_path / "sol.c").write_text("int main() {}\n")
    for files in ["sol.c"], ["out", "answer", "sol.c"]:
        code, said, _ = judge(Outcome.SOLVED, "testlib", *files)
        assert (code, "sol.c" in said, mine.read_text()) == (3, True, "int main() {}\n")
    endings = {EOFError("x"): 3, Outcome.QUERY_LIMIT: 1, Outcome.CRASHED: 2, Outcome.SOLVED: 0}
    for form in [], ["-appes"], []:
        for ending, code in endings.items():
            assert judge(ending, "testlib", "out", "answer", "report", *form)[0] == code


def test_a_loss_scores_the_query_limit(judge):
    code, said, _ = judge(Outcome.CRASHED, "plain", "--max-queries", "500")
    assert (code, said.splitlines()[-1]) == (1, "Score = 500")


def test_a_loss_can_be_charged(judge):
    for ending, score in ((Outcome.CRASHED, 500), (Outcome.SOLVED, 17)):
        code, said, _ = judge(ending, "plain", "--charge-loss", "--max-queries", "500")
        assert (code, said.splitlines()[-1]) == (0, f"Score = {score}")
    assert judge(Outcome.CRASHED, "testlib", "out", "--charge-loss")[0] == 3


def test_without_unix_it_points_to_wsl(judge, monkeypatch):
    monkeypatch.delattr(select, "poll")
    code, said = judge(Outcome.SOLVED, "plain")
    assert code == 2 and "WSL" in said


def test_the_docs_recipe_keeps_its_seed_where_no_flags_are_passed(root, tmp_path):
    blocks = (root / "docs/export.md").read_text().split("```")
    [recipe] = (block.removeprefix("sh") for block in blocks if "output_validators/judge" in block)
    call = "coins/output_validators/judge/run coins/data/secret/1.in coins/data/secret/1.ans ./"
    (tmp_path / "examples").symlink_to(root / "examples")
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = ["bash", "-ec", f"{recipe}echo HEADS | {call}"]
    assert subprocess.run(script, cwd=tmp_path, env=env, capture_output=True).returncode == 43
    assert "--seed" not in (tmp_path / "judgemessage.txt").read_text()
