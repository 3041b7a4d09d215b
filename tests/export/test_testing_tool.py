import subprocess
import sys

import pytest

from mazekit.export.problem import testing_tool
from mazekit.game.state import State
from mazekit.game.turn import advance
from mazekit.game.words import ACTIONS, DICE, DIRECTIONS
from mazekit.generators.kinds import generate
from mazekit.protocol.transcript import replay


@pytest.fixture
def tool(package, tmp_path):
    def run(*arguments, board=package / "data/sample/1.in"):
        # Without site-packages, as on a contestant's computer.
        script = sys.executable, "-I", "-S", package / "attachments/testing_tool.py"
        command = [*script, "-f", board, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout + done.stderr

    return run


def test_its_rules_are_ours():
    for index in range(60):
        board = generate("random", 5 + index % 4, (0, 0.2, 0.5)[index % 3], index=index)
        for action in ACTIONS:
            for direction in DIRECTIONS:
                state, theirs = State(board), testing_tool.Board(board.text())
                turn = advance(state, action, DICE[1], direction)
                cells = [f"{row} {column}" for _, (row, column) in turn.report()[:-1]]
                assert (theirs.apply(action, direction), theirs.pawn) == (cells, state.pawn)
                assert "".join(theirs.cells.values()) == "".join(state.rows)


def test_one_query_is_said_in_the_singular():
    assert [testing_tool.queries_text(count) for count in (1, 2)] == ["1 query", "2 queries"]


def test_a_win_leaves_a_transcript_that_replays(tool, root, tmp_path):
    player = sys.executable, root / "examples/solution.py"
    code, said = tool("--seed", "1", "--transcript", "game.txt", *player)
    game = replay((tmp_path / "game.txt").read_text(), "game.txt")
    assert game.won
    assert (code, said) == (0, f"Accepted: solved in {len(game.turns)} queries (--seed 1)\n")


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("never_moves", "Wrong answer: not won within 1500 queries"),
        ("unknown_word", "Wrong answer: query 1: expected COIN1 or COIN2, but got 'COIN3'"),
        ("stops_early", "Wrong answer: query 1: expected COIN1 or COIN2, but its output ended"),
        ("crashes", "Run-time error"),
        ("never_answers", "Time limit exceeded in query 1"),
    ],
)
def test_each_wrong_solution_gets_its_verdict(tool, built, name, verdict):
    code, said = tool("--time-limit", "0.2" if name == "never_answers" else "50", built(name))
    assert code == 1
    assert said.startswith(verdict)


def test_a_child_that_holds_the_pipes_cannot_outlast_the_time_limit(tool, survivors, wait_until):
    assert tool("--time-limit", "0.2", "--", "sh", "-c", "sleep 100 & sleep 100")[0] == 1
    wait_until(lambda: not survivors())


def test_bad_usage_is_not_a_verdict(tool, sample, tmp_path):
    assert tool()[0] == tool("./missing")[0] == tool("true", board="missing")[0] == 2
    for text in ("", sample.read_text().replace("4 3", "1 1")):
        (tmp_path / "board").write_text(text)
        assert tool("true", board="board")[0] == 2
    (tmp_path / "board").write_text(sample.read_text(), "utf-16", newline="\r\n")
    assert tool("true", board="board")[0] == 1


def test_a_transcript_replaces_no_other_file(tool, tmp_path):
    (tmp_path / "sol.c").write_text("mine")
    code, _ = tool("--transcript", "sol.c", "true")
    assert (code, (tmp_path / "sol.c").read_text()) == (2, "mine")
