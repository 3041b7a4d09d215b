import json
import shlex
import shutil
import subprocess

import pytest

SMALL = "--size", 5, "--density", 0.3, "-j", 1

RANDOM = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "odds.h"
int main(void) {
    char word[64];
    int n, row, column;
    srand(strtoull(getenv("MAZE_SEED"), 0, 10));
    if (scanf("%d", &n) != 1 || n == CRASH_SIZE) return 3;
    for (int i = 0; i < n + 2; i++) if (scanf("%s", word) != 1) return 1;
    while (scanf("%d %d", &row, &column) == 2 && row != -1) {
        puts(rand() % 100 < MOVES ? "COIN1" : "COIN2");
        fflush(stdout);
        if (scanf("%s", word) != 1) return 1;
        int more = strcmp(word, "RAM") ? 1 : 5;
        puts("DICE2");
        fflush(stdout);
        while (more--) if (scanf("%s", word) != 1) return 1;
    }
}
"""


@pytest.fixture
def version(tmp_path):
    """A project whose solution is best when about half of its queries are moves."""
    (tmp_path / "sol.c").write_text(RANDOM)
    (tmp_path / "maze.yaml").write_text(
        "solution: sol.c\ngames: 2\nsize: 5\nmax_queries: 3000\njobs: 1\n"
    )

    def write(moves, crash_size=0):
        (tmp_path / "odds.h").write_text(
            f"#define MOVES {moves}\n#define CRASH_SIZE {crash_size}\n"
        )

    write(50)
    return write


def means(folder):
    return json.loads((folder / "run.json").read_text())["means"]


@pytest.mark.parametrize(
    "language",
    ["python", *(pytest.param(name, marks=pytest.mark.slow) for name in ("cpp", "java", "rust"))],
)
def test_a_new_project_plays_at_once(invoke, tmp_path, monkeypatch, language):
    advice = invoke("init", "my project", "--language", language).splitlines()
    monkeypatch.chdir(shlex.split(advice[1])[1])
    played = invoke("play")
    assert "Using maze.yaml" in played and "solved in" in played and "warning" not in played
    assert "maze.yaml exists already" in invoke("init", code=2)


def test_init_keeps_a_solution_that_is_there(invoke, tmp_path):
    (tmp_path / "sol.cpp").write_text("mine")
    assert "for the sol.cpp that was there" in invoke("init")
    assert (tmp_path / "sol.cpp").read_text() == "mine"


def test_the_loop_needs_no_arguments(invoke, version, tmp_path):
    assert "no other version to duel" in invoke("duel", code=2)
    for moves in (50, 3, 10):
        version(moves)
        invoke("tournament")
    first, second, third = runs = sorted((tmp_path / "runs").iterdir())
    assert json.loads((first / "run.json").read_text())["suite"] == "contest"
    assert [(run / "sources/sol.c/odds.h").read_text().split()[2] for run in runs] == [
        "50",
        "3",
        "10",
    ]

    version(4)
    old = "sol.c@best", "sol.c@last", f"sol.c@runs/{second.name}"
    invoke("tournament", *old, "--out", "old")
    assert list(means(tmp_path / "old").values()) == [
        means(r)["sol.c"] for r in (first, third, second)
    ]
    assert "MOVES 4" in (tmp_path / "odds.h").read_text()

    duel = json.loads(invoke("duel", "--json", "--no-luck", "--max-games=120", code=1))
    assert (duel["a"], duel["b"], duel["verdict"]) == ("sol.c", "sol.c@best", "b")
    version(50)
    assert "best version besides this one" in invoke("duel", "--no-luck", "--max-games=120")
    listed = json.loads(invoke("runs", "--json"))
    assert [run["kind"] for run in listed] == ["tournament"] * 4 + ["duel"] * 2


def test_a_builtin_beside_the_solution_is_never_its_best_version(invoke, version):
    version(10)
    invoke("tournament", "sol.c", "greedy", "--out", "a")
    version(50)
    invoke("tournament", "--out", "b")
    assert [run["best"] for run in json.loads(invoke("runs", "--json"))] == [[], ["sol.c"]]


def test_a_resume_plays_the_kept_version_wherever_the_run_has_gone(
    invoke, version, tmp_path, monkeypatch, data_files
):
    invoke("tournament", "--games", 2, "--out", "whole")
    invoke("tournament", "--games", 1, "--out", "half")
    version(3)
    (tmp_path / "half").rename(tmp_path / "moved")
    monkeypatch.setenv("MAZE_CACHE_DIR", str(tmp_path / "cache"))
    assert "sol.c has been edited" in invoke(
        "tournament", "--resume", "--out", "moved", "--games", 2
    )
    assert data_files("moved") == data_files("whole")
    (tmp_path / "whole/sources/sol.c/odds.h").write_text("edited")
    shutil.rmtree(tmp_path / "cache/builds")
    assert "changed since it was kept" in invoke("tournament", "sol.c@whole", code=2)


def test_a_run_may_replace_the_one_whose_version_it_plays(invoke, version, tmp_path):
    invoke("tournament", "--out", "r")
    before = means(tmp_path / "r")["sol.c"]
    version(3)
    invoke("tournament", "old=sol.c@r", "--out", "r", "--overwrite")
    assert means(tmp_path / "r") == {"old": before}
    assert sorted(path.name for path in (tmp_path / "r/sources").iterdir()) == [".maze", "old"]


def test_a_users_own_sources_folder_is_left_alone(invoke, version, tmp_path):
    (tmp_path / "r/sources").mkdir(parents=True)
    (tmp_path / "r/sources/mine.c").write_text("mine")
    assert "sources is not from maze" in invoke("tournament", "--out", "r", code=2)
    invoke("tournament", "random", "--out", "r", "--overwrite")
    assert (tmp_path / "r/sources/mine.c").exists()


def test_a_resume_knows_an_entrant_by_its_name(invoke, version, tmp_path):
    invoke("tournament", "c=sol.c", "--out", "r")
    invoke("tournament", "--resume", "--out", "r", "--strategy", "c", "--strategy", "random")
    assert set(means(tmp_path / "r")) == {"c", "random"}


def test_fail_fast_names_one_game_at_any_job_count(invoke, version, tmp_path):
    version(50, crash_size=10)
    (tmp_path / "maze.yaml").unlink()  # a project would play the remembered game first
    outputs = [
        invoke(
            "tournament",
            "sol.c",
            "--max-queries=3000",
            "--size",
            "5-10",
            "--fail-fast",
            "-j",
            jobs,
            "--out",
            "r",
            "--overwrite",
            code=1,
        )
        for jobs in (1, 2)
    ]
    stop, again = (output.partition("Stopped")[2] for output in outputs)
    assert stop == again and "exited with code 3" in stop
    assert (tmp_path / "r/failures.txt").exists() and not (tmp_path / "r/games.csv").exists()
    assert "code 3" in invoke(*shlex.split(stop.partition("replay: maze")[2]), code=1)
    invoke("tournament", "sol.c", *SMALL, "--fail-fast")


@pytest.mark.parametrize("text", ["games: 7\n", "# solution: sol.c\ngames: 7"])
def test_a_maze_yaml_without_a_solution_is_not_read_unasked(invoke, tmp_path, text):
    (tmp_path / "maze.yaml").write_text(text)
    output = invoke("tournament", "random", *SMALL, "--out", "r")
    assert "maze.yaml" not in output
    assert json.loads((tmp_path / "r/run.json").read_text())["games"] == 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"soluton: sol.c\n", "did you mean 'solution'"),
        (b"solution: sol.c\n# caf\xe9\n", "line 2: not UTF-8"),
        (b"not: [yaml\n", "not valid YAML"),
        (b"# nothing yet\n", "is empty"),
        (b"solution:\n", "has no `solution:`"),
        (b"strategy: sol.c\n", "has no `solution:`"),
    ],
)
def test_no_builtin_plays_in_place_of_an_unread_solution(invoke, tmp_path, content, cause):
    (tmp_path / "maze.yaml").write_bytes(content)
    assert cause in invoke("play", code=2)


def test_boards_that_a_flag_names_are_not_cut_down_by_the_project(invoke, version, rows_of_csv):
    invoke("tournament", "random", "--suite", "hard", "--max-queries", 5, "--no-report", "--out=r")
    assert len({game["board"] for game in rows_of_csv("r/games.csv")}) == 15


def test_a_live_game_of_a_run_says_which_version_plays(invoke, version):
    version(50, crash_size=5)
    invoke("tournament", "--density", 0.3, "--out", "r", "--no-report")
    version(50)
    game = "play", "n5-d0.3-000", "--run", "r", "--live"
    said = invoke(*game, code=1)
    assert "version of sol.c that r keeps. To play today's, give --strategy ./sol.c" in said
    assert "solved in" in invoke(*game, "--strategy", "./sol.c")


@pytest.mark.parametrize("name", ["greedy", "config.py", "config"])
def test_a_file_that_reads_as_a_config_is_one(invoke, tmp_path, name):
    (tmp_path / name).write_text("strategies: [random]\n")
    (tmp_path / name).chmod(0o755)
    invoke("tournament", name, *SMALL, "--out", "r")
    assert list(means(tmp_path / "r")) == ["random"]


def test_a_source_file_may_follow_boards(invoke, version, tmp_path, sample):
    invoke("tournament", "--boards", sample, "sol.c", "--out", "r")
    assert list(means(tmp_path / "r")) == ["sol.c"]


def test_a_config_changes_and_adds_languages(invoke, version, tmp_path):
    invoke("tournament", "--out", "usual")
    (tmp_path / "include").mkdir()
    (tmp_path / "odds.h").rename(tmp_path / "include/odds.h")
    (tmp_path / "other.i2").write_text(RANDOM.replace('#include "odds.h"', ""))
    with (tmp_path / "maze.yaml").open("a") as config:
        config.write(
            "languages:\n  c:\n    build: gcc\u00a0-I include -o {binary} {sources}\n"
            "  .i2:\n    build: gcc -x c -DMOVES=50 -DCRASH_SIZE=0 -o {binary} {source}\n"
        )
    invoke("tournament", "./other.i2", "sol.c", "--out", "r")
    assert set(means(tmp_path / "r").values()) == {means(tmp_path / "usual")["sol.c"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("languages: {rb: {build: 'ruby -c {source}'}}", "line 2: languages: rb: a new language"),
        ("languages: {c: {run: '{bin}'}}", "unknown placeholder 'bin'; did you mean 'binary'"),
        ("languages: {python: {run: pypy}}", "write the extension py, not python"),
        ("languages: {c: {build: ''}}", "there is no `build` that writes it"),
        ("languages: {c: gcc}", "c needs `build:` or `run:`"),
        ("build: echo no such target; exit 7", "it exited with code 7\nno such target"),
        (
            "strategies: [{strategy: greedy, inputs: a}]",
            "line 2: `inputs` is for a player of your own",
        ),
        ("strategies: [{name: b, strategy: sol.c, inputs: 'w*'}]", "no file matches 'w*'"),
    ],
)
def test_a_projects_mistake_is_named(invoke, version, tmp_path, text, message):
    (tmp_path / "maze.yaml").write_text(f"solution: sol.c\n{text}\n")
    assert message in invoke("tournament", *SMALL, code=2)


def test_a_build_step_runs_once_and_not_on_a_resume(invoke, version, tmp_path):
    config = "solution: ./sol\nbuild: gcc sol.c -o sol && echo built >> build.log\n"
    (tmp_path / "maze.yaml").write_text(config)
    invoke("tournament", *SMALL, "--games", 1)
    version(3)
    invoke("tournament", "--resume", "--games", 2)
    assert (tmp_path / "build.log").read_text() == "built\n"
    assert "not of ./sol" in invoke("duel", code=2)


@pytest.mark.parametrize("command", [["tournament", "--games", 2], ["duel", "random"]])
def test_the_advice_after_a_rebuild_works(invoke, version, tmp_path, command):
    (tmp_path / "maze.yaml").unlink()
    subprocess.run(["gcc", "sol.c", "-o", "sol"], cwd=tmp_path, check=True)
    script = tmp_path / "it's.sh"
    rebuild = 'case $MAZE_SEED in *7) [ -e done ] || { touch done; echo >>"$0"; };; esac'
    script.write_text(f"#!/bin/sh\n{rebuild}\nexec ./sol\n")
    script.chmod(0o755)
    more = (
        ["--margin", "90%", "--no-luck", "--max-games=480", "--seed=0"] if "duel" in command else []
    )
    stopped = invoke(*command, "./it's.sh", *SMALL, *more, code=2)
    assert "changed while" in stopped
    invoke(*shlex.split(stopped.splitlines()[-1])[1:])


def test_a_program_that_vanishes_in_a_rebuild_is_not_offered_a_resume(invoke, version, tmp_path):
    subprocess.run(["gcc", "sol.c", "-o", "sol"], cwd=tmp_path, check=True)
    (script := tmp_path / "run.sh").write_text(
        '#!/bin/sh\ncase $MAZE_SEED in *7) mv "$0" "$0".old;; esac\nexec ./sol\n'
    )
    script.chmod(0o755)
    stopped = invoke("tournament", "./run.sh", code=2)
    assert "changed while" in stopped and "Resume" not in stopped


def test_init_ignores_the_runs_and_keeps_other_lines(invoke, tmp_path):
    invoke("init", "new")
    assert (tmp_path / "new/.gitignore").read_text() == "/runs/\n"
    for before, after in (("*.o", "*.o\n/runs/\n"), ("runs/\n", "runs/\n")):
        (tmp_path / ".gitignore").write_text(before)
        invoke("init")
        assert (tmp_path / ".gitignore").read_text() == after
        (tmp_path / "maze.yaml").unlink()
