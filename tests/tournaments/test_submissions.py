import json
import shutil

import pytest

import mazekit
from mazekit.errors import InputError
from mazekit.players.hosting.sandbox import require_sandbox

RUN = "tournament", "--size", 5, "--density", 0.3, "--games", 1, "--out"


@pytest.fixture
def sandbox():
    try:
        require_sandbox()
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture
def hand_in(tmp_path, cases):
    """A file with this text, or a copy of the folder of a player of tests/data/sources."""
    (folder := tmp_path / "class").mkdir()

    def write(name, text):
        if "." in name:
            (folder / name).write_text(text)
        else:
            shutil.copytree(cases / "sources" / text, folder / name, dirs_exist_ok=True)

    return write


def outcomes(rows):
    found = {}
    for row in rows:
        found.setdefault(row["strategy"], set()).add(row["outcome"])
    return found


def submissions(run):
    return {
        e["name"]: e["submission"] for e in json.loads((run / "run.json").read_text())["entrants"]
    }


def test_broken_and_nosy_submissions_lose_alone(invoke, sandbox, hand_in, rows_of_csv, tmp_path):
    (tmp_path / "secret.h").write_text("the secret seed")
    hand_in("ann", "c")
    hand_in("bo b", "py")
    hand_in("cy.c", "int main() { return x; }")
    hand_in("di.c", f'#include "{tmp_path}/secret.h"')
    hand_in("ed.c", '#include "ann/sol.c"\n#include "ann/bits.c"')
    hand_in("fay", "c")
    (tmp_path / "class/fay/bits.h").unlink()
    (tmp_path / "class/fay/bits.h").symlink_to(tmp_path / "secret.h")
    hand_in("gus.py", f"print(open('{tmp_path}/secret.h').read())")
    (tmp_path / "class/hal").mkdir()
    hand_in("notes.txt", "")
    output = invoke(*RUN, "r", "--submissions", "class")
    assert "notes.txt" in output and "secret seed" not in output
    lost = dict.fromkeys(["cy", "di", "ed", "fay", "gus", "hal"], {"crashed"})  # noqa: RUF024
    assert outcomes(rows_of_csv("r/games.csv")) == {"ann": {"solved"}, "bo b": {"solved"}, **lost}
    stored = submissions(tmp_path / "r")
    assert [name for name in stored if stored[name]["built"]] == ["ann", "bo b", "gus"]
    assert "cy.c:1:21: error" in stored["cy"]["output"]
    assert stored["hal"]["output"] == "it holds no source file"
    assert rows_of_csv("r/leaderboard.csv")[-1]["solved"] == "0"
    for file in filter(lambda path: path.is_file(), (tmp_path / "r").rglob("*")):
        assert b"the secret seed" not in file.read_bytes()


def test_a_resume_plays_only_late_and_resubmitted_entries(invoke, hand_in, tmp_path, data_files):
    hand_in("ann", "c")
    hand_in("bob.c", "not C")
    hand_in("cy", "c")
    invoke(*RUN, "r", "--submissions", "class", "--no-sandbox")
    (tmp_path / "class/bob.c").unlink()
    hand_in("bob", "cpp")
    hand_in("al", "c")
    (tmp_path / "class/cy").rename(tmp_path / "cy")
    output = invoke("tournament", "--resume", "--out", "r")
    assert "Late: al\nResubmitted: bob\nNo longer in class, and kept as played: cy" in output
    assert "Resuming: 16 of 32 games" in output
    assert (tmp_path / "r/sources/bob/sol.cpp").exists()
    assert not (tmp_path / "r/sources/bob/bob.c").exists()
    (tmp_path / "cy").rename(tmp_path / "class/cy")
    invoke(*RUN, "whole", "--submissions", "class", "--no-sandbox")
    assert data_files("r") == data_files("whole")
    shutil.rmtree(tmp_path / "class")
    invoke("tournament", "random", "--resume", "--out", "r")
    assert len(json.loads((tmp_path / "r/run.json").read_text())["means"]) == 5


def test_only_timing_out_forfeits_the_same_games_at_any_job_count(invoke, hand_in, tmp_path):
    hand_in("loop.c", "int main() { for (;;); }")
    for jobs in (1, 2):
        more = "--no-sandbox", "--time-limit", 0.05, "-j", jobs
        invoke(*RUN, f"j{jobs}/r", "--submissions", "class", *more)
    one, two = ((tmp_path / f"j{jobs}/r/failures.txt").read_text() for jobs in (1, 2))
    assert "lost 5 more games unplayed" in one
    assert [line for line in one.splitlines() if "repeat 0:" in line] == [
        line for line in two.splitlines() if "repeat 0:" in line
    ]


def test_without_bubblewrap_nothing_is_built(invoke, hand_in, tmp_path, monkeypatch):
    hand_in("ann", "c")
    monkeypatch.setenv("PATH", "")
    assert "--no-sandbox" in invoke(*RUN, "r", "--submissions", "class", code=2)
    assert "needs gcc" in invoke(*RUN, "r", "--submissions", "class", "--no-sandbox", code=2)
    assert not (tmp_path / "r").exists()


def test_submissions_from_python(hand_in, tmp_path):
    hand_in("ann", "c")
    hand_in("twin.py", "")
    hand_in("twin.c", "")
    ranked = mazekit.run_tournament(
        submissions=tmp_path / "class", sandbox=False, size=5, density=0.3, games=1, jobs=1
    )
    assert [each.strategy for each in ranked.standings] == ["ann", "twin.py", "twin.c"]


def test_a_stored_run_with_sources_resumes_and_lends_its_versions(
    invoke, cases, tmp_path, rows_of_csv
):
    shutil.copytree(cases / "run-with-sources", tmp_path / "r")
    before = rows_of_csv("r/games.csv")
    invoke("tournament", "--resume", "--out", "r", "--games", 3, "-j", 1)
    after = rows_of_csv("r/games.csv")
    assert [row for row in after if row["repeat"] != "2"] == before
    assert outcomes(after) == {"ann": {"solved"}, "bob": {"crashed"}, "sol.c": {"solved"}}
    assert "solved in 129" in invoke("play", "sample", "--run", "r", "--strategy", "sol.c@r")
