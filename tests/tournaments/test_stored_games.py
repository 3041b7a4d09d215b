"""A run holds its games, whatever becomes of its players and boards."""

import json
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazekit import InputError, Outcome, generate, open_run, record_game, run_tournament
from mazekit.game.result import pack_choices, unpack_choices
from mazekit.tournaments.storage.folder import RunFolder

PLAYERS = """
import os, random
DICE = random.SystemRandom()

class Unrepeatable:
    def choose_coin(self, state):
        if state.seed % 3 == 0 and state.queries == 7:
            os._exit(3) if state.seed % 2 else 1 / 0
        return DICE.choice(["COIN1", "COIN2"])
    def choose_die(self, state, action): return DICE.choice(["DICE1", "DICE2"])
"""
BOARDS = [generate("random", 6, index=index) for index in range(3)]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@given(st.lists(st.integers(0, 3)))
def test_choices_take_two_bits(choices):
    packed = pack_choices(bytes(choices))
    assert len(packed) == -(-len(choices) // 4)
    assert list(unpack_choices(packed, len(choices))) == choices


@pytest.mark.slow
def test_every_game_of_a_player_that_is_gone_is_shown_as_played(maze, tmp_path, capsys):
    (tmp_path / "mine.py").write_text(PLAYERS)
    mine = {"mine": "mine.py:Unrepeatable"}
    run_tournament(mine, boards=BOARDS, games=6, max_queries=150, out="run", jobs=1)
    assert "does not repeat its games" in capsys.readouterr().err
    run_tournament(mine, games=8, out="run", resume=True, jobs=1)
    assert "cannot be ruled out" in capsys.readouterr().err
    (tmp_path / "mine.py").unlink()

    run = open_run("run")
    columns = [run.games[key] for key in ("board", "repeat", "queries", "outcome")]
    assert set(columns[3]) == {"solved", "query-limit", "crashed"}
    for board, repeat, queries, outcome in zip(*columns, strict=True):
        game = run.game("mine", board, repeat)
        assert len(game.moves) == game.result.queries == (7 if outcome == "crashed" else queries)
        assert (game.result.outcome, game.moves[-1].won) == (outcome, outcome == "solved")

    shown = "play", board, "--run", "run", "--strategy", "mine", "--repeat", repeat
    code = int(game.result.outcome is not Outcome.SOLVED)
    assert maze(*shown, "--transcript", "-", code=code).stdout == game.transcript()
    assert "no such file" in maze(*shown, "--live", code=2).stderr


@pytest.mark.parametrize("strategy", ["greedy", "dijkstra"])
def test_a_built_ins_game_is_the_one_that_it_plays(strategy):
    run_tournament([strategy], boards=BOARDS, games=3, seed=4, out="run", jobs=1)
    live = record_game(BOARDS[1], strategy, seed=4, repeat=2)
    assert open_run("run").game(strategy, "board-001", 2) == live


def test_a_full_journal_keeps_results_and_plays_a_game_again(monkeypatch, capsys):
    monkeypatch.setattr("mazekit.tournaments.storage.results.MOST_JOURNAL_BYTES", 1)
    run_tournament(["dijkstra"], boards=BOARDS[:1], games=9, out="run", jobs=1)
    assert "journal is full" in capsys.readouterr().err
    assert RunFolder(open_run("run")._folder.path).read_results().choices(0, 0, 8) is None
    assert open_run("run").game("dijkstra", "board-000", 8) == record_game(
        BOARDS[0], "dijkstra", repeat=8
    )


def test_a_resume_takes_new_boards_and_needs_no_old_file(tmp_path, data_files):
    for folder, boards in (("old", BOARDS[:2]), ("new", BOARDS[2:])):
        (tmp_path / folder).mkdir()
        for board in boards:
            (tmp_path / folder / f"{BOARDS.index(board)}.txt").write_text(board.text())
    run_tournament(["greedy"], boards=["old", "new/*.txt"], out="whole", jobs=1)
    run_tournament(["greedy"], boards="old", out="run", jobs=1)
    shutil.rmtree(tmp_path / "old")
    run_tournament(["greedy"], boards="old", out="run", resume=True, jobs=1)
    run_tournament(["greedy"], boards="new", out="run", resume=True, jobs=1)
    assert data_files("run") == data_files("whole")


def test_a_slice_of_a_suite_grows_to_the_suite(data_files):
    flags = {"games": 1, "jobs": 1, "suite": "quick"}
    run_tournament(["greedy"], size=10, density=0.3, out="run", **flags)
    assert list(open_run("run").boards) == [f"n10-d0.3-{index:03}" for index in range(8)]
    run_tournament(["greedy"], out="run", resume=True, **flags)
    run_tournament(["greedy"], out="whole", **flags)
    assert data_files("run") == data_files("whole")
    with pytest.raises(InputError, match="sizes 5, 10, 20 and"):
        run_tournament(["greedy"], size=40)


def test_games_gain_columns(tmp_path):
    run_tournament(["greedy"], boards=BOARDS, games=2, out="run", jobs=1)
    with RunFolder(tmp_path / "run").results_to_extend() as results:
        results.add_column("luck", 0, {(2, 1): -1.5})
    run_tournament(["greedy"], boards=[generate("empty", 4)], out="run", resume=True, jobs=1)
    column = RunFolder(tmp_path / "run").read_results().column("luck", 0)
    assert (column[2, 1], (column == column).sum()) == (-1.5, 1)


def test_no_changed_bit_of_the_manifest_goes_unnoticed(tmp_path):
    run_tournament(["greedy"], boards=BOARDS[:1], out="run", jobs=1)
    folder = RunFolder(tmp_path / "run")
    whole, manifest = folder.manifest.read_bytes(), folder.read_manifest()
    for at in range(len(whole)):
        folder.manifest.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        try:
            assert folder.read_manifest() == manifest  # such as 1e5 for 1E5
        except InputError as error:
            assert "run.json" in str(error)


def test_a_journal_is_read_past_a_damaged_record_but_not_in_another_run(tmp_path):
    for seed in (0, 1):
        run_tournament(["greedy"], boards=BOARDS, seed=seed, out=f"run{seed}", jobs=1)
    journal = tmp_path / "run0/journal.bin"
    journal.write_bytes(journal.read_bytes().replace(b"greedy", b"greedx", 1))
    assert len(open_run("run0").games["queries"]) == 14
    shutil.copy(journal, tmp_path / "run1")
    with pytest.raises(InputError, match="belongs to another run"):
        open_run("run1")


def test_the_history_lists_runs_and_marks_those_of_the_best_version(maze, tmp_path, data_files):
    if not shutil.which("git"):
        pytest.skip("needs git")
    author = "-c", "user.name=test", "-c", "user.email=test@example.org"
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", *author, "commit", "-q", "--allow-empty", "-m", "first"], check=True)
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
    versions = {"z": ("greedy", 0), "y": ("random", 0), "x": ("mover", 0), "w": ("random", 1)}
    for name, (spec, seed) in versions.items():
        entrants, flags = [f"mine={spec}", "dijkstra"], {"seed": seed, "max_queries": 9999}
        run_tournament(entrants, boards=BOARDS, out=f"runs/{name}", label=spec, jobs=1, **flags)
    listed = json.loads(maze("runs", "--json").stdout)
    assert [(run["folder"], run["label"], run["series"], run["best"]) for run in listed] == [
        ("runs/z", "greedy", 1, ["mine"]),
        ("runs/y", "random", 1, []),
        ("runs/x", "mover", 1, []),
        ("runs/w", "random", 2, []),
    ]
    assert {run["commit"] for run in listed} == {commit}
    assert listed[1]["means"]["mine"] == pytest.approx(
        open_run("runs/y").games["queries"][:15].mean(), abs=1e-3
    )
    *_, line = (line for line in maze("runs").stdout.splitlines() if "runs/y" in line)
    assert commit[:7] in line
    assert listed[0]["started"][:10].encode() not in b"".join(data_files("runs/z"))


@pytest.mark.parametrize("spec", ["exec:python3 -S solution.py", "starter.py:Starter"])
def test_a_copied_project_is_told_whose_files_play(invoke, tmp_path, root, monkeypatch, spec):
    shutil.copytree(root / "examples", tmp_path / "v1")
    monkeypatch.chdir(tmp_path / "v1")
    invoke("tournament", "--boards=sample.txt", "--strategy", spec, "--games=1", "--out=runs/a")
    live = "play", "sample", "--strategy", spec, "--live", "--run"
    assert "is played from" not in invoke(*live, "runs/a")
    shutil.copytree(tmp_path / "v1", tmp_path / "v2")
    monkeypatch.chdir(tmp_path / "v2")
    assert f"played from {tmp_path}/v1," in invoke("tournament", "--resume", "--out=runs/a")
    monkeypatch.chdir(tmp_path)
    assert f"played from {tmp_path}/v1," in invoke(*live, "v2/runs/a")
