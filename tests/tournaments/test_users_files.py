"""Nothing of the user's is deleted or replaced, unless it is ours and they asked."""

import pytest

from mazekit import InputError, generate, run_tournament
from mazekit.cli.commands.tournament import command
from mazekit.players.entrants.entrant import named_entrant

BOARD = generate("random", 6)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "out").mkdir()
    return lambda **flags: run_tournament(
        ["greedy"], boards=BOARD, out=tmp_path / "out", jobs=1, **flags
    )


def test_other_files_stay_and_our_drafts_go(run, tmp_path):
    theirs = [tmp_path / "out" / name for name in (".video.mp4.part", ".a.7.part", ".lock", "x")]
    for file in (*theirs, draft := tmp_path / "out/.games.csv.77.part"):
        file.write_text("mine")
    run(), run(overwrite=True), run(resume=True)
    assert [file.read_text() for file in theirs] == ["mine"] * len(theirs)
    assert not draft.exists()


@pytest.mark.parametrize("name", ["report.html", "run.log", "run.json", "games.csv", "journal.bin"])
@pytest.mark.parametrize("way", [{}, {"overwrite": True}, {"resume": True}])
def test_a_users_file_with_one_of_our_names_is_no_run(run, tmp_path, name, way):
    (file := tmp_path / "out" / name).write_text('{"mine": true}')
    with pytest.raises(InputError, match=f"{name} is not from maze"):
        run(**way)
    assert [(f, f.read_text()) for f in file.parent.iterdir()] == [(file, '{"mine": true}')]


def test_nor_is_one_that_was_saved_into_a_run(run, tmp_path):
    run()
    with pytest.raises(InputError, match="overwrite=True"):
        run()
    (tmp_path / "out/failures.txt").write_text("my notes")
    with pytest.raises(InputError, match="not from maze"):
        run(overwrite=True)
    assert (tmp_path / "out/failures.txt").read_text() == "my notes"


def test_a_damaged_run_can_be_replaced(run, tmp_path):
    expected = run()
    (tmp_path / "out/run.json").write_bytes(bytes(99))
    assert run(overwrite=True) == expected


def test_a_baseline_survives_the_runs_that_fail_it(maze, tmp_path, sample):
    flags = "tournament", "--boards", sample, "--games", 200, "--out", "base", "--no-report", "-j1"
    maze(*flags, "--strategy", "mine=greedy")
    baseline = (tmp_path / "base/leaderboard.yaml").read_bytes()
    gate = *flags, "--overwrite", "--baseline", "base/leaderboard.yaml"
    for _ in range(2):
        assert (
            "is kept"
            in maze(*gate, "--strategy", "mine=mover", "--max-queries", 10**6, code=1).stderr
        )
    assert (tmp_path / "base/leaderboard.yaml").read_bytes() == baseline
    maze(*gate, "--strategy", "mine=greedy")
    assert not (tmp_path / "base/leaderboard.failed.yaml").exists()


def test_a_shells_list_of_boards_is_told_from_a_config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"1.txt": BOARD.text(), "2": BOARD.text(), "t.txt": "games: 2"}.items():
        (tmp_path / name).write_text(text)
    for start in (["--boards", "1.txt"], ["--boards=1.txt"]):
        params = command.make_context("tournament", [*start, "2", "t.txt"]).params
        assert [str(path) for path in (*params["boards"], *params["words"])] == [
            "1.txt",
            "2",
            "t.txt",
        ]


@pytest.mark.parametrize(
    ("text", "name", "spec"),
    [
        ("old=exec:./sol --w=1", "old", "exec:./sol --w=1"),
        ("exec:./sol --w=1", "exec:./sol --w=1", "exec:./sol --w=1"),
        ("markov:rounds=2", "markov:rounds=2", "markov:rounds=2"),
        ("a=b.py:Mine", "a=b.py:Mine", "a=b.py:Mine"),
        ("c=b.py:Mine:depth=2", "c", "b.py:Mine:depth=2"),
    ],
)
def test_an_entrant_can_be_named(tmp_path, text, name, spec):
    (tmp_path / "a=b.py").touch()
    entrant = named_entrant(text, tmp_path)
    assert (entrant.name, entrant.spec) == (name, spec)


def test_a_users_file_in_place_of_a_runs_table_is_kept(run, tmp_path):
    run()
    (tmp_path / "out/leaderboard.csv").write_text("name;grade\n")
    with pytest.raises(InputError, match="is not from maze"):
        run(resume=True)
    assert (tmp_path / "out/leaderboard.csv").read_text() == "name;grade\n"


@pytest.mark.parametrize("way", [{"resume": True}, {"overwrite": True}])
def test_what_was_added_or_edited_among_a_runs_sources_is_kept(root, tmp_path, monkeypatch, way):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sol.py").write_text(code := (root / "examples/solution.py").read_text())
    options = {"boards": BOARD, "games": 1, "out": "out", "jobs": 1, "recheck": False}
    run_tournament(["sol.py"], **options)
    kept = tmp_path / "out/sources/sol.py"
    (kept / "sol.py").write_text("edited"), (kept / "notes.txt").write_text("added")
    run_tournament(["sol.py"], **options, **way)
    assert [(kept / name).read_text() for name in ("sol.py", "notes.txt")] == [code, "added"]
    assert (tmp_path / "out/replaced-1/sources/sol.py/sol.py").read_text() == "edited"
