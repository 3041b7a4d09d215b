"""A contest, from the download to the points."""

import json
import re
import shutil
from importlib import resources
from pathlib import Path
from textwrap import indent
from types import SimpleNamespace
from unittest.mock import ANY

import msgspec
import pytest

import mazekit
from mazekit.errors import InputError
from mazekit.export.solution.source import assembled
from mazekit.game.result import OUTCOMES, Outcome
from mazekit.players.hosting.sandbox import require_sandbox
from mazekit.progress import Silent
from mazekit.tournaments.contest.points import scale_of
from mazekit.tournaments.contest.roster import aliases, roster_of
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.storage.folder import RunFolder

TINY = "--size", 5, "--density", 0.3, "--games", 1, "-j", 1
RUN = "tournament", *TINY, "--count", 2, "--no-report", "--out"
OPENLY = "--submissions", "class", "--no-sandbox"
RESUME = "tournament", "--resume", "-j", 1, "--no-report", "--out"
STARTER = (resources.files("mazekit.tournaments.project") / "templates/sol.py").read_text()
PLAYER = """
import os, random
random.seed(os.environ["MAZE_SEED"])
for _ in range(int(input()) + 1):
    input()
while input() != "-1 -1":
    print(random.choice(["COIN1", "COIN2"]), flush=True)
    more = 3 if input() == "RAM" else 1
    print(random.choice(["DICE1", "DICE2"]), flush=True)
    for _ in range(more):
        input()
"""
OTHER = PLAYER.replace('["DICE1", "DICE2"]', '["DICE2"]')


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
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        else:
            shutil.copytree(cases / "sources" / text, folder / name, dirs_exist_ok=True)

    return write


def outcomes(rows):
    found = {}
    for row in rows:
        found.setdefault(row["strategy"], set()).add(row["outcome"])
    return found


def students(run):
    return {each.name: each for each in roster_of(RunFolder(Path(run)).read_manifest()).students}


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
    hand_in("ida.py", "import mazekit\n" + PLAYER)
    hand_in("notes.txt", "")
    output = invoke(*RUN, "r", "--submissions", "class")
    assert "notes.txt" in output and "secret seed" not in output
    assert outcomes(rows_of_csv("r/games.csv")) == {"ann": {"solved"}, "bo b": {"solved"}}
    versions = {name: student.version for name, student in students("r").items()}
    assert len(versions) == 9
    assert "cy.c:1:21: error" in versions["cy"].output
    assert versions["hal"].problem == "it holds no source file"
    assert "No module named 'mazekit'" in versions["ida"].problem
    for file in filter(lambda path: path.is_file(), (tmp_path / "r").rglob("*")):
        assert b"the secret seed" not in file.read_bytes()


STUB = "if __name__ == '__main__':\n    print('Hi')\n"
WITH_ARGUMENT = "import sys\nassert sys.argv[1:] == ['3']\n" + PLAYER
CHOICES = {
    "a stub": ({"main.py": STUB, "player.py": PLAYER}, "player.py\n"),
    "the starter": ({"sol.py": STARTER, "maze.yaml": "solution: sol.py", "a.py": PLAYER}, "a.py"),
    "a config": (
        {"p/sol.py": PLAYER, "p/é.py": WITH_ARGUMENT, "p/maze.yaml": "solution: e\u0301.py 3"},
        "p/é.py",
    ),
    "commands": ({"a.py": PLAYER, "maze.yaml": "solution: exec:touch /x\nbuild: exit 1"}, "a.py"),
    "a bad config": ({"a.py": PLAYER, "maze.yaml": "solution: [a"}, "a.py"),
    "two programs": (
        {"old.py": PLAYER + "    1 / 0\n", "new.py": PLAYER},
        "new.py +chosen by trial games over old.py",
    ),
    "broken work": (
        {"sol.py": STARTER.replace("\n", "\r\n"), "a.py": PLAYER + ")"},
        "sol.py +a.py does not build.*the untouched starter",
    ),
    "data above": ({"src/a.py": "open('data/w.txt')\n" + PLAYER, "data/w.txt": ""}, "src/a.py\n"),
    "a package": ({"p/a.py": "from . import b\n" + PLAYER, "p/b.py": ""}, "p/a.py\n"),
    "a module": (
        {
            "main.py": "import bot\nbot.play()",
            "bot.py": "def play():" + indent(PLAYER, " ") + "# stdin",
        },
        "main.py\n",
    ),
    "a class": ({"a.py": "class A:\n    def choose_coin(self): ..."}, "a.py is a class"),
}


@pytest.mark.parametrize(("files", "line"), CHOICES.values(), ids=CHOICES)
def test_the_program_is_found_among_a_students_files(invoke, hand_in, files, line):
    for name, text in files.items():
        hand_in(f"ann/{name}", text)
    listed = invoke(*RUN, "r", *OPENLY, "--check")
    assert re.search(rf"\nann +{line}", listed)
    assert not Path("r").exists()


def test_an_old_copy_of_a_unit_and_utf_16_do_not_stop_a_build(invoke, hand_in):
    hand_in("ann", "c")
    shutil.copy("class/ann/bits.c", "class/ann/bits_old.c")
    main = Path("class/ann/sol.c")
    main.write_text(main.read_text(), "utf-16")
    assert "1 of 1 student can play" in invoke(*RUN, "r", *OPENLY, "--check")


@pytest.mark.slow
def test_the_exported_champion_is_marked(invoke, hand_in):
    hand_in("ann.cpp", "#error it need not build\n#if 0\n" + assembled(1, 0, 1) + "#endif")
    assert "the exported champion" in invoke(*RUN, "r", *OPENLY, "--check")


def test_a_resume_plays_only_late_and_resubmitted_entries(invoke, hand_in, tmp_path, data_files):
    hand_in("ann", "c")
    hand_in("bob.c", "not C")
    hand_in("cy", "c")
    invoke(*RUN, "r", *OPENLY, "--seed", 1)
    (tmp_path / "class/bob.c").unlink()
    hand_in("bob/sol.py", PLAYER)
    hand_in("al", "c")
    (tmp_path / "class/cy").rename(tmp_path / "cy")
    output = invoke(*RESUME, "r")
    assert "New: al\nResubmitted: bob\nNot in class, and kept: cy" in output
    assert "Resuming: 4 of 8 games" in output
    assert [file.name for file in (tmp_path / "r/sources/bob").iterdir()] == ["sol.py"]
    assert (tmp_path / "r/sources/bob (version 1)/bob.c").read_text() == "not C"
    (tmp_path / "cy").rename(tmp_path / "class/cy")
    invoke(*RUN, "whole", *OPENLY, "--seed", 1)
    assert data_files("r") == data_files("whole")
    shutil.rmtree(tmp_path / "class")
    invoke(*RESUME, "r", "random")
    assert len(json.loads((tmp_path / "r/run.json").read_text())["means"]) == 5


def test_the_last_version_that_runs_counts_and_all_are_kept(invoke, hand_in, rows_of_csv):
    hand_in("ann_7_10_sol.py", PLAYER)
    invoke(*RUN, "r", *OPENLY, "--seed", 1)
    first = rows_of_csv("r/games.csv")
    hand_in("ann_7_11_sol-1.py", PLAYER + ")")
    assert "version 1 counts, as the last does not run" in invoke(*RESUME, "r")
    assert rows_of_csv("r/games.csv") == first
    assert Path("r/sources/ann/sol.py").read_text() == PLAYER

    hand_in("ann_LATE_7_12_better.py", OTHER)
    assert re.search(r"\nann +better.py +late", invoke(*RESUME, "r"))
    assert rows_of_csv("r/games.csv") != first
    assert Path("r/sources/ann (version 2)/sol.py").read_text() == PLAYER + ")"
    kept = RunFolder(Path("r")).read_results(["ann (version 1)"])
    assert kept.queries(0).ravel().tolist() == [int(row["queries"]) for row in first]
    assert "esubmitted" not in invoke(*RESUME, "r")


def test_a_copy_goes_on_with_its_own_download_and_languages(invoke, hand_in, tmp_path):
    needs_flag = "assert not __debug__ or 1 / 0\n" + PLAYER
    hand_in("ann.py", needs_flag)
    Path("contest.yaml").write_text("languages: {py: {run: '{python} -O {source}'}}")
    invoke(*RUN, "r", "contest.yaml", *OPENLY)
    for folder in "class", "r":
        shutil.copytree(folder, tmp_path / "copy" / folder)
    hand_in("stays.py", PLAYER)
    (tmp_path / "copy/class/bo.py").write_text(needs_flag)
    output = invoke(*RESUME, "copy/r")
    assert "2 of 2 students can play" in output and "esubmitted" not in output
    assert list(students("copy/r")) == ["ann", "bo"]


def test_a_dropped_entrant_stays_out_until_it_is_named(invoke, hand_in, rows_of_csv):
    hand_in("champion.py", PLAYER)
    hand_in("zoë.py", OTHER)
    invoke(*RUN, "r", *OPENLY, "champion", "random")

    def ranked():
        return sorted(row["strategy"] for row in rows_of_csv("r/leaderboard.csv"))

    assert ranked() == ["champion", "champion (yardstick)", "random", "zoë"]
    assert "did you mean 'zoë'" in invoke(*RESUME, "r", "--drop", "zoe", code=2)
    invoke(*RESUME, "r", "--drop", "zoe\u0308", "--drop", "random")
    assert "Dropped: zoë" in invoke(*RESUME, "r")
    assert ranked() == ["champion", "champion (yardstick)"]
    assert "Resuming: 6 of 6" in invoke(*RESUME, "r", "--strategy", "zoë")
    assert "needs --resume" in invoke(*RUN, "other", *OPENLY, "--drop", "bo", code=2)


def test_each_contest_has_a_fresh_seed_that_is_never_printed(invoke, hand_in):
    hand_in("ann.py", PLAYER + "    assert random.random() < 0.9\n")
    printed = [invoke("tournament", *TINY, "--out", run, *OPENLY) for run in ("r", "next")]
    plan, other = (RunFolder(Path(run)).read_manifest().plan for run in ("r", "next"))
    assert plan.suite == "contest" and plan.seed != other.seed
    board = plan.boards[0].name
    printed += [
        invoke(*RESUME, "r", "--seed", 1, code=2),
        invoke("compare", "r", "next", code=2),
        invoke("tournament", "random", "--baseline", "r/leaderboard.yaml", "--seed", 1, code=2),
        invoke("play", board, "--run", "r", "--strategy", "random", "--html", "game.html"),
        invoke("tournament", "--resume", "-j", 1, "--out", "r", "--json"),
        invoke("runs"),
        invoke("runs", "--json"),
        *(Path(file).read_text() for file in ("r/run.log", "r/report.html", "game.html")),
    ]
    assert [text for text in printed if str(plan.seed) in text] == []


def test_one_that_only_times_out_plays_no_more_than_its_trial(invoke, hand_in):
    hand_in("loop.c", "int main() { for (;;); }")
    output = invoke(*RUN, "r", *OPENLY, "--time-limit", 0.05)
    assert re.search(r"\nloop +loop.c fails its trial games: .*0.05 s", output)
    assert "No student's entry ran" in output


def test_points_run_from_random_to_champion_and_a_loss_costs_one_in_200(invoke):
    invoke("tournament", "champion", "greedy", "random", "--size", 5, "-j", 1, "--out", "r")
    results = RunFolder(Path("r")).read_results()
    alone = RunFolder(Path("r")).read_results(["greedy"])
    with LocalPool(1) as pool:
        scale, own_scale = (scale_of(each, pool, Silent(), False) for each in (results, alone))
    champion, greedy, at_random = (scale.points(results, at).value for at in range(3))
    assert champion == 100 and at_random == 0 and 20 < greedy < 90
    assert own_scale.points(alone, 0).value == greedy

    def champions_points(queries, outcome):
        games = results.queries(0), results.outcomes(0)
        games[0][0, 0], games[1][0, 0] = queries, OUTCOMES.index(outcome)
        edited = SimpleNamespace(
            plan=results.plan, queries=lambda _: games[0], outcomes=lambda _: games[1]
        )
        return scale.points(edited, 0).value

    assert results.queries(0).size == 200
    assert champions_points(1, Outcome.CRASHED) == 99
    wins = [champions_points(queries, Outcome.SOLVED) for queries in (100, 1000, 10**6)]
    assert wins == sorted(wins, reverse=True) and wins[-1] >= 99


def test_a_fault_of_the_machine_blames_nobody_and_a_resume_builds(invoke, hand_in, monkeypatch):
    hand_in("ann.py", PLAYER)

    def full_disk(*_):
        raise InputError("No space left on device")

    with monkeypatch.context() as broken:
        broken.setattr("mazekit.tournaments.contest.entering.make_folder", full_disk)
        assert "--resume --out r" in invoke(*RUN, "r", *OPENLY, "greedy", code=2)
    assert re.search(r"\n +1 +ann .* 2/2", invoke(*RESUME, "r"))
    assert RunFolder(Path("r")).read_manifest().plan.names == ["ann", "greedy"]


def test_without_bubblewrap_nothing_is_built(invoke, hand_in, tmp_path, monkeypatch):
    hand_in("ann", "c")
    monkeypatch.setenv("PATH", "")
    assert "--no-sandbox" in invoke(*RUN, "r", "--submissions", "class", code=2)
    assert "needs gcc" in invoke(*RUN, "r", "--submissions", "class", "--no-sandbox", code=2)
    assert not (tmp_path / "r").exists()


def test_submissions_from_python(hand_in, tmp_path):
    hand_in("ann", "c")
    hand_in("twin.py", PLAYER)
    hand_in("twin.c", "")
    ranked = mazekit.run_tournament(
        submissions=tmp_path / "class", sandbox=False, size=5, count=1, games=1, jobs=1
    )
    assert {each.strategy for each in ranked.standings} == {"ann", "twin"}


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


def test_a_stored_roster_keeps_its_keys_and_its_aliases(cases):
    stored = json.loads((cases / "roster.json").read_text())
    run = SimpleNamespace(
        extras={"contest": stored}, plan=SimpleNamespace(seed=1), origin=SimpleNamespace(started="")
    )
    roster = roster_of(run)
    assert roster.languages["py"].run == "pypy3 {source}"
    assert json.loads(msgspec.json.encode(roster)) == {**stored, "languages": ANY}
    assert aliases(roster, run) == {"ann": "bronze-otter-301", "bo": "violet-crane-892"}
