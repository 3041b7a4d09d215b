import os
import random
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from mazekit.export.problem.package import FORMATS, Scoring, package_files
from mazekit.game.board import Board
from mazekit.game.board_file import read_board
from mazekit.game.seeds import game_seeds
from mazekit.game.turn import turns_of
from mazekit.generators.kinds import generate
from mazekit.protocol.transcript import transcript_text

NEVER_MOVES = b"COIN2 DICE1\n" * 2000


@pytest.fixture
def run(built, tmp_path):
    def call(program, *arguments, stdin=b"", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [built(program), *arguments]
        return subprocess.run(command, input=stdin, cwd=tmp_path, timeout=60, **options)

    (tmp_path / "feedback").mkdir()
    return call


def random_game(board, problem):
    """A random player's words, what our own judge says to them, and the queries of a win."""
    rng, turns = random.Random(board.digest), []
    choices = (rng.randrange(4) for _ in range(problem.limits.max_queries))
    for turn in turns_of(board, game_seeds(problem.seed, board).dice_key, choices):
        turns.append(turn)
        if turn.won:
            break
    lines = transcript_text(board, turns).encode().splitlines(keepends=True)
    words, replies = (b"".join(line[1:] for line in lines if line[0] == mark) for mark in b"><")
    return words, replies, len(turns) if turns[-1].won else None


@pytest.fixture
def win(sample, problem):
    words, _, queries = random_game(read_board(sample), problem)
    assert queries
    return words, queries


@pytest.mark.slow
def test_it_plays_the_games_of_our_judge(run, problem, tmp_path):
    # A board's text is hashed in blocks of 128 bytes; the last three end round the edge of one.
    boards = [generate("random", n, d, 5) for n in (*range(3, 41), 400) for d in (0, 0.3, 0.8)]
    boards.append(Board(("." * 27,) * 27, (1, 1), (1, 2)))
    assert len(boards[-1].text()) % 128 == 127
    boards += [Board(boards[-1].rows, (1, 1), start) for start in ((1, 10), (10, 10))]
    wins = 0
    for board in boards:
        (tmp_path / "in").write_text(board.text())
        words, replies, queries = random_game(board, problem)
        done = run("interactor", "in", "out", stdin=words)
        assert done.returncode == (0 if queries else 1)
        assert (tmp_path / "out").read_text() == f"{queries or -1}\n"
        if queries:
            assert done.stdout == replies
        else:  # the last query gets no direction
            assert replies.startswith(done.stdout)
            assert replies.count(b"\n") - done.stdout.count(b"\n") in (2, 4)
        wins += bool(queries)
    assert 30 < wins < len(boards)


def test_a_scored_win_gets_its_share_of_the_points(problem, sample, win, tmp_path):
    files = package_files(replace(problem, scoring=Scoring((), {"sample": 1})), "legacy")
    build = ["c++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-xc++", "-", "-o", "judge"]
    subprocess.run(
        build, input=files[FORMATS["legacy"].interactor], text=True, cwd=tmp_path, check=True
    )
    (words, queries), score = win, tmp_path / "score.txt"

    def judged(answer, stdin):
        (tmp_path / "answer").write_text(answer)
        score.unlink(missing_ok=True)
        call = ["./judge", sample, "answer", "."]
        code = subprocess.run(call, input=stdin, cwd=tmp_path, capture_output=True).returncode
        return code, float(score.read_text()) if score.exists() else None

    assert judged("3 25\n", words) == (42, pytest.approx(25 * 3 / queries, abs=1e-6))
    assert judged(f"{queries + 1} 25\n", words) == (42, 25)
    assert judged("3 25\n", NEVER_MOVES) == (43, None)
    assert judged("", words) == (3, None)


def test_maze_judge_says_the_same(run, maze, problem, sample, win):
    ours = maze("judge", sample, "--seed", problem.seed, stdin=win[0].decode())
    assert run("interactor", sample, "out", stdin=win[0]).stdout.decode() == ours.stdout


@pytest.mark.parametrize(
    ("stdin", "code", "message"),
    [
        (b"", 2, "query 1: expected COIN1 or COIN2, but its output ended"),
        (b" \r\n\t" * 50_000, 2, "but its output ended"),
        (b"COIN2", 2, "query 1: expected DICE1 or DICE2, but its output ended"),
        (b"COIN2 DICE1 DICE1\n", 2, "query 2: expected COIN1 or COIN2, but got 'DICE1'"),
        (b"coin1\n", 2, "got 'coin1'"),
        (b"COIN1\0\n", 2, "got 'COIN1?'"),
        (b"\xff\x1b[2J<&\n", 2, "got '??[2J<&'"),
        (b"%n%s\n", 2, "got '%n%s'"),
        (b"C" * 1_000_000, 2, f"got '{'C' * 40}'..."),
        (NEVER_MOVES, 1, "not won within 1500 queries"),
    ],
    ids=range(10),
)
def test_each_fault_is_the_players_in_both_conventions(run, sample, tmp_path, stdin, code, message):
    assert run("interactor", sample, "ans", "feedback", stdin=stdin).returncode == 43
    assert message in (tmp_path / "feedback/judgemessage.txt").read_text()
    assert not (tmp_path / "ans").exists()

    done = run("interactor", sample, "out", "ans", "report", "-appes", stdin=stdin)
    assert done.returncode == code
    assert done.stderr.startswith(b"wrong answer " if code == 1 else b"wrong output format ")
    result = ElementTree.parse(tmp_path / "report").getroot()
    assert result.get("outcome") == ("wrong-answer" if code == 1 else "presentation-error")
    assert message in result.text
    assert run("checker", sample, "out", "ans").returncode == 1


def test_a_win_is_accepted_whatever_the_whitespace_and_whatever_follows(run, sample, win, tmp_path):
    words, queries = win
    for stdin in (words.rstrip(), words.replace(b"\n", b" \r\n"), words + b"more " * 100_000):
        assert run("interactor", sample, "ans", "feedback/", "flag", stdin=stdin).returncode == 42
    assert [path.name for path in (tmp_path / "feedback").iterdir()] == ["judgemessage.txt"]
    solved = f"ok solved in {queries} queries\n".encode()
    assert run("interactor", sample, "out", "ans", stdin=words).stderr == solved
    done = run("checker", "--testset", "tests", sample, "out", "ans", "report")
    assert (done.returncode, done.stderr) == (0, solved)
    assert (tmp_path / "report").read_bytes() == solved[3:]
    (tmp_path / "out").write_text("1\n")
    assert run("checker", sample, "out", "ans").stderr == b"ok solved in 1 query\n"


def test_a_player_that_closes_its_input_is_judged_by_what_it_wrote(run, sample, win):
    reading, writing = os.pipe()
    os.close(reading)
    for stdin, code in ((win[0], 42), (NEVER_MOVES, 43)):
        done = run("interactor", sample, "ans", "feedback", stdin=stdin, stdout=writing)
        assert done.returncode == code
    os.close(writing)


def test_for_testlib_it_does_not_wait_for_a_winner_to_end(built, sample, win, tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "bufsize": 0}
    with subprocess.Popen([built("interactor"), sample, tmp_path / "out"], **pipes) as judge:
        judge.stdin.write(win[0])
        assert judge.wait(60) == 0


def test_its_own_failures_never_blame_the_player(run, sample, tmp_path):
    (tmp_path / "ans").write_text("kept")
    calls = [(), (sample,), ("missing", "out"), (sample, "no/out"), (sample, "ans", "missing/")]
    calls.append((sample, "out", "ans", "no/report"))
    good = sample.read_text()
    bad = "", "99999999999\n", good[:-4], good.replace("4 3", "1 1"), good.replace("#", "x")
    for number, text in enumerate(bad):
        (tmp_path / f"{number}.in").write_text(text)
        calls += [(f"{number}.in", "out"), (f"{number}.in", "ans", "feedback")]
    for arguments in calls:
        done = run("interactor", *arguments)
        assert (done.returncode, done.stderr[:5]) == (3, b"FAIL "), arguments
    assert (tmp_path / "ans").read_text() == "kept"


def test_the_checker_takes_a_count_up_to_the_limit_and_nothing_else(run, tmp_path):
    outputs = {"1\n": 0, "1500": 0, "1501": 1, "-1": 1, "": 2, "5 5": 2, "x": 2, "9" * 30: 2}
    for output, code in outputs.items():
        (tmp_path / "out").write_text(output)
        assert run("checker", "in", "out", "ans").returncode == code, output
    assert run("checker", "in", "missing", "ans").returncode == 3
    assert run("checker", "in").returncode == 3


def test_the_validator_takes_exactly_what_the_statement_allows(run, package, sample):
    for path in package.glob("data/*/*.in"):
        assert run("validator", stdin=path.read_bytes()).returncode == 42
    good = sample.read_text()
    changes = ("\n", "\r\n"), ("4 3", "4  3"), ("4 3", "04 3"), ("4 3", "4 6"), ("4 3", "0 3")
    changes += ("4 3", "1 1"), ("1 5", "5 3"), ("1 5", "4 3"), ("#", "x"), ("#....", "#...")
    bad = ["", good[:-1], good + "\n", " " + good, *(good.replace(*change) for change in changes)]
    for text in (*bad, generate("random", 4).text(), generate("random", 41).text()):
        assert run("validator", stdin=text.encode()).returncode == 43, text
