import json
from fractions import Fraction

import pytest

from mazekit.files import cache_folder

LOOP = "#####\n#..E#\n#.#.#\n#S..#\n#####\n"
SAMPLE = "2\n4 2 0 1 0\n50 50\n4 1 0 2 1\n100\n"


def test_reindeer_reads_a_windows_file_without_a_border(maze, tmp_path):
    (tmp_path / "in.txt").write_bytes(b"\xef\xbb\xbf\r\n..E \r\n.#.\r\nS..\r\n\r\n")
    assert maze("solve", "reindeer", "in.txt").stdout == "Part 1: 1004\nPart 2: 5\n"


def test_reindeer_options(maze):
    options = "--step-cost", 3, "--turn-cost", 10, "--heading", "north", "--draw"
    printed = maze("solve", "reindeer", *options, stdin=LOOP).stdout
    assert printed == "#####\n#OOE#\n#O#.#\n#S..#\n#####\nPart 1: 22\nPart 2: 5\n"


def test_reindeer_without_a_path_is_exit_1(maze):
    done = maze("solve", "reindeer", "-", stdin="S#E", code=1)
    assert not done.stdout and "no path" in done.stderr


def test_reindeer_with_a_flaw_is_exit_2(maze):
    assert "line 1, column 2" in maze("solve", "reindeer", stdin="S?E", code=2).stderr


def test_time_travel_sample(maze):
    assert maze("solve", "time-travel", stdin=SAMPLE).stdout == "8.14\n2.00\n"
    assert maze("solve", "time-travel", "--exact", stdin=SAMPLE).stdout == "57/7\n2\n"


@pytest.mark.parametrize("name", ["sample", "edge", "large"])
def test_time_travel_shared_cases(maze, cases, name):
    path = cases / "time-travel" / f"{name}.in"
    expected = path.with_suffix(".out").read_text()
    assert maze("solve", "time-travel", path).stdout == expected
    fractions = maze("solve", "time-travel", "--exact", path).stdout.splitlines()
    for exact, rounded in zip(fractions, expected.splitlines(), strict=True):
        assert exact == rounded or abs(Fraction(exact) - Fraction(rounded)) <= Fraction(1, 200)


def test_time_travel_prints_nothing_for_a_cut_off_file(maze):
    done = maze("solve", "time-travel", stdin=SAMPLE[:-4], code=2)
    assert not done.stdout and "case 2" in done.stderr


@pytest.fixture
def optimum(maze, tmp_path):
    """With tables of its own, but the usual kernels, so that they are not compiled again."""
    kernels, cache = cache_folder() / "kernels", tmp_path / "cache"
    cache.mkdir()
    if kernels.is_dir():
        (cache / "kernels").symlink_to(kernels.resolve())
    (tmp_path / "a.txt").write_text("3 ... ... ... 1 1 1 3")
    env = {"MAZE_CACHE_DIR": str(cache)}
    return lambda *arguments, **options: maze("solve", "optimum", *arguments, env=env, **options)


def test_optimum_prints_a_line_a_board_and_clears(optimum, tmp_path):
    lines = optimum("a.txt", "-", stdin="3 ... ... ... 2 2 2 2").stdout.splitlines()
    assert lines == [
        "a.txt: COIN1, then DICE1 on SLIDE or DICE1 on RAM; expected queries 5.00",
        "standard input: already won; expected queries 0.00",
    ]
    assert len(list(tmp_path.glob("cache/optimum/*.npy"))) == 1
    assert "takes no boards" in optimum("--clear", "a.txt", code=2).stderr
    assert "Freed" in optimum("--clear").stdout
    assert not list(tmp_path.glob("cache/optimum/*.npy"))


def test_optimum_formats(optimum):
    table = optimum("a.txt", "--format", "tsv").stdout
    assert table == "board\toptimum\n3 ... ... ... 1 1 1 3\t5.000\n"
    answer = json.loads(optimum("a.txt", "--format", "json").stdout)
    assert (answer["board"], answer["optimum"], answer["coin"]) == ("a.txt", 5, "COIN1")
    assert answer["prospects"]["SLIDE"]["DICE1"] == 5 < answer["prospects"]["SLIDE"]["DICE2"]


def test_optimum_refuses_a_large_board_before_any_work(optimum, tmp_path):
    (tmp_path / "big.txt").write_text("6 " + "...... " * 6 + "1 1 2 2")
    done = optimum("a.txt", "big.txt", code=2)
    assert "big.txt: 6 by 6 is too large" in done.stderr
    assert not (tmp_path / "cache" / "optimum").exists()
