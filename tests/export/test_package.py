import json
import os
from collections import Counter
from dataclasses import replace

import pytest
import yaml

from mazekit.errors import InputError
from mazekit.export.problem.folder import RECORD, write_package
from mazekit.export.problem.package import (
    FORMATS,
    Scoring,
    package_files,
    sample_board,
    score_groups,
)
from mazekit.export.problem.secret_tests import secret_tests, spread
from mazekit.game.board import Board
from mazekit.game.board_file import parse_board
from mazekit.game.result import Limits
from mazekit.generators.kinds import generate
from mazekit.generators.suites import load_suite, named
from mazekit.progress import Silent


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {str(path.relative_to(folder)): path.read_text() for path in files}


@pytest.mark.parametrize("format_name", FORMATS)
def test_only_the_jurys_two_files_hold_the_seed(problem, format_name):
    files = package_files(problem, format_name)
    holders = {name for name, text in files.items() if str(problem.seed) in text}
    assert holders == {"README.md", FORMATS[format_name].interactor}


@pytest.mark.parametrize("format_name", FORMATS)
def test_the_statement_has_the_limit_the_sample_and_the_origin(problem, root, format_name):
    files = package_files(problem, format_name)
    statement = files[FORMATS[format_name].statement]
    assert r"at most $1\,500$ queries" in statement
    assert "This problem is not ours" in statement
    assert files["data/sample/1.interaction"] == (root / "examples/sample.interaction").read_text()
    assert files["data/sample/1.in"] == (root / "examples/sample.txt").read_text()


def test_each_format_states_the_time_in_its_own_way(problem):
    legacy, new = (package_files(problem, name) for name in FORMATS)
    assert yaml.safe_load(legacy["problem.yaml"])["validation"] == "custom interactive"
    assert legacy["domjudge-problem.ini"] == "timelimit = 2.5\n"
    assert yaml.safe_load(new["problem.yaml"])["limits"] == {
        "time_limit": 2.5,
        "time_resolution": 0.5,
        "memory": 1024,
    }
    assert "\nTIME_LIMIT = 2.5\n" in new["attachments/testing_tool.py"]


def limits_of(problem, format_name, limits):
    files = package_files(replace(problem, limits=limits), format_name)
    return yaml.safe_load(files["problem.yaml"])["limits"]


@pytest.mark.parametrize("seconds", [12, 7.5, 7.3, 0.25, 0.001])
def test_the_time_limit_is_a_multiple_of_its_resolution(problem, seconds):
    limits = limits_of(problem, "2025-09", Limits(seconds=seconds))
    assert limits["time_limit"] == seconds
    assert seconds % limits.get("time_resolution", 1) == 0


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("queries", [1500, 599_000, 600_000, 699_051, 1_000_000])
def test_the_output_limit_has_room_for_every_query(problem, format_name, queries):
    mebibytes = limits_of(problem, format_name, Limits(queries)).get("output", 8)
    assert 8 <= mebibytes <= 14
    assert mebibytes * 2**20 >= queries * len("COIN1\r\nDICE1\r\n")


def with_sizes(problem, *sizes):
    return replace(
        problem, tests={f"{n:02}": generate("random", s, index=n) for n, s in enumerate(sizes)}
    )


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ((5, 10), r"($5 \le n \le 10$)"),
        ((5,), "($n = 5$)"),
        ((20, 33), r"($20 \le n \le 33$, except that the sample has $n = 5$)"),
    ],
)
def test_the_statement_and_the_validator_have_the_tests_sizes(problem, sizes, words):
    files = package_files(with_sizes(problem, *sizes), "legacy")
    assert words in files[FORMATS["legacy"].statement]
    assert f"MAX_SIZE = {sizes[-1]};" in files["input_validators/validator/validator.cpp"]


@pytest.mark.parametrize("format_name", FORMATS)
def test_contestants_get_boards_but_never_a_secret_one(problem, format_name):
    def attached(problem):
        files = package_files(problem, format_name)
        names = (name for name in files if name.startswith("attachments/") and name.endswith(".in"))
        return {parse_board(files[name]) for name in names}

    boards = attached(problem)
    assert sample_board() in boards
    assert {board.size for board in boards} == {5, 6, 40}
    taken = next(board for board in boards if board.size == 40)
    assert attached(replace(problem, tests={**problem.tests, "03": taken})) == boards - {taken}


@pytest.mark.parametrize(
    ("sizes", "groups"),
    [
        ((7,), [("7", 1, 100)]),
        ((40, 5, 11, 20), [("5", 1, 33), ("11 to 20", 2, 33), ("40", 1, 34)]),
        ((5, 6, 10, 11, 21), [("5", 1, 25), ("6 to 10", 2, 25), ("11", 1, 25), ("21", 1, 25)]),
    ],
)
def test_groups_by_size_share_100_points(problem, sizes, groups):
    found = score_groups(with_sizes(problem, *sizes).tests)
    assert [(group.sizes(), len(group.tests), group.points) for group in found] == groups


def test_a_score_is_capped_and_a_lost_test_earns_nothing(problem):
    reference = {"sample": 9, "00": 10, "01": 10, "02": 100}
    scoring = Scoring(score_groups(with_sizes(problem, 5, 5, 40).tests), reference)
    assert scoring.score(reference, limit=400) == 100
    assert scoring.score({"sample": 400, "00": 1, "01": 401, "02": 400}, limit=400) == 25 + 12.5
    assert scoring.score({**reference, "sample": 401}, limit=400) == 0


def test_a_spread_covers_the_groups_evenly():
    boards = load_suite("quick")
    assert set(Counter(entry.group for entry in spread(boards, 30)).values()) == {2}
    assert [entry.board.size for entry in spread(boards, 3)] == [5, 10, 20]
    assert spread(boards, 1000) == boards


def test_tests_get_plain_names_and_no_copies():
    first, second, third = (generate("random", 5, index=index) for index in range(3))
    given = {"../a b.txt": first, "copy": first, "s": sample_board(), "é": second, "d0.3": third}
    tests = secret_tests([named(*pair) for pair in given.items()], Silent())
    assert tests == {"01-__-a-b_txt": first, "02": second, "03-d0_3": third}


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (generate("random", 4), "mine: its size is 4"),
        (generate("random", 41), "mine: its size is 41"),
        (Board((".....",) * 5, (1, 1), (1, 1)), "mine: the start is the target"),
        (sample_board(), "needs another board"),
    ],
)
def test_boards_that_the_statement_rules_out_are_refused(board, message):
    with pytest.raises(InputError, match=message):
        secret_tests([named("mine", board)], Silent())


def test_a_folder_with_files_is_not_touched_unasked(tmp_path):
    (tmp_path / "mine").write_text("1")
    with pytest.raises(InputError, match="--overwrite"):
        write_package(tmp_path, {"a": "2"}, overwrite=False)
    for folder in (tmp_path / "mine", tmp_path / "mine/below"):
        with pytest.raises(InputError, match="not a folder"):
            write_package(folder, {"a": "2"}, overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


def test_overwriting_removes_our_files_and_keeps_all_others(tmp_path):
    old = {"old/deep/a": "1", "data/stale": "1", "data/edited": "1", "edited": "1", "same": "1"}
    write_package(tmp_path, old, overwrite=False)
    for name in ("data/mine", "data/edited", "edited", "in_the_way"):
        (tmp_path / name).write_text("mine")
    new = {"edited": "2", "same": "2", "in_the_way/tool": "#!/bin/sh\n"}
    moved = write_package(tmp_path, new, overwrite=True)
    assert moved == [tmp_path / "replaced-1/edited", tmp_path / "replaced-1/in_the_way"]
    mine = "data/mine", "data/edited", "replaced-1/edited", "replaced-1/in_the_way"
    assert contents(tmp_path) == {**new, **dict.fromkeys(mine, "mine")}
    assert not (tmp_path / "old").exists()
    assert os.access(tmp_path / "in_the_way/tool", os.X_OK)
    assert write_package(tmp_path, new, overwrite=True) == []


def test_overwriting_never_reaches_outside_the_folder(tmp_path):
    folder, outside = tmp_path / "package", tmp_path / "outside"
    write_package(folder, {"data/a": "1"}, overwrite=False)
    (folder / "data").rename(outside)
    (folder / "data").symlink_to(outside)
    digest = json.loads((folder / RECORD).read_text())["sha256"]["data/a"]
    names = "data/a", "../outside/a", str(outside / "a")
    (folder / RECORD).write_text(json.dumps({"sha256": dict.fromkeys(names, digest)}))
    write_package(folder, {"data/a": "2"}, overwrite=True)
    assert (contents(outside), (folder / "data/a").read_text()) == ({"a": "1"}, "2")


def test_a_damaged_record_deletes_nothing(tmp_path):
    write_package(tmp_path, {"a": "1"}, overwrite=False)
    (tmp_path / RECORD).write_text("[")
    write_package(tmp_path, {"a": "2"}, overwrite=True)
    assert contents(tmp_path) == {"a": "2", "replaced-1/a": "1"}
