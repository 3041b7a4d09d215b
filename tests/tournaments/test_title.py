"""Which version is best, and the failures that a project remembers."""

import json
import shlex
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
import pytest

from mazekit.game.result import Limits
from mazekit.progress import Silent
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.project import history
from mazekit.tournaments.project.history import Conditions, PairedGap, PastEntrant, PastRun
from mazekit.tournaments.project.regressions import read_regression
from mazekit.tournaments.project.title import Title
from mazekit.tournaments.storage.manifest import Origin

KEPT = Path(__file__).parent.parent / "data/regressions/crashed.json"

# Its arguments: the share of moves in %, and a fault that it has in one game of eight.
SOLUTION = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int count, char **given) {
    char word[64], fault = count > 2 ? given[2][0] : 0;
    unsigned long long seed = strtoull(getenv("MAZE_SEED"), 0, 10);
    int n, row, column, stall = fault == 'l' && seed % 8 == 0 ? 9000 : 0;
    if (fault == 'h') pause();
    if (fault == 'c' && seed % 8 == 0) abort();
    srand(fault == 'u' ? getpid() : seed);
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n + 2; i++) if (scanf("%s", word) != 1) return 1;
    while (scanf("%d %d", &row, &column) == 2 && row != -1) {
        puts(stall-- <= 0 && rand() % 100 < atoi(given[1]) ? "COIN1" : "COIN2");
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
def score(invoke, tmp_path):
    """Make these arguments the solution's, and give the JSON of a tournament with that label."""
    (tmp_path / "sol.c").write_text(SOLUTION)

    def run(arguments, *flags, code=0):
        config = f"solution: sol.c {arguments}\ngames: 2\nsize: 5\njobs: 1\nreport: false\n"
        (tmp_path / "maze.yaml").write_text(config)
        return json.loads(invoke("tournament", "--label", arguments, "--json", *flags, code=code))

    return run


def best(invoke):
    return invoke("runs").partition("the best is ")[2].partition(".\n")[0]


def remembered():
    return sorted(path.name.partition("-")[0] for path in Path("regressions").glob("*"))


def test_the_title_moves_only_on_evidence(score, invoke):
    assert score("4")["title"]["status"] == "first"
    assert score("50", "--density", 0.3)["title"]["status"] == "side_run"
    assert score("50", "--seed", 3)["title"]["status"] == "side_run"
    assert score("50", "--max-queries", 90_000)["title"]["status"] == "side_run"
    assert score("50", "--out", "far/far/away")["title"]["status"] == "side_run"
    assert best(invoke) == "4"
    assert score("50")["title"]["status"] == "better"
    assert score("50 same")["title"]["status"] == "inherited"
    close = [score(moves)["title"] for moves in ("45", "55", "60")]
    assert {title["status"] for title in close} == {"undecided"}
    assert min(title["gap"]["ratio"]["value"] for title in close) < 1
    assert score("4")["title"]["status"] == "worse"
    assert best(invoke) == "50 same"

    versions = invoke("runs").split("\n\n")[1].splitlines()[1:]
    assert [line.split("  ")[0] for line in versions] == ["4", "50", "50 same", "45", "55", "60"]
    listed = json.loads(invoke("runs", "--json"))
    weak, strong = (listed[at]["versions"].popitem()[1] for at in (0, 2))
    assert (weak["games"], strong["games"]) == (60, 120)  # the same games count once
    assert "which played sol.c 50 same" in invoke("play", "--strategy", "sol.c@best 50")


def test_a_few_games_give_no_title_for_not_being_worse(score):
    score("50 crash")
    assert score("50", "--games", 1)["title"]["status"] == "undecided"
    assert score("50")["title"]["status"] == "mended"
    assert score("50 same", "--games", 1)["title"]["status"] == "undecided"


@pytest.mark.parametrize("file", ["run.json", "journal.bin"])
def test_a_damaged_run_does_not_hand_the_title_back(score, invoke, file):
    score("50", "--games", 1)
    assert score("50 same", "--games", 1, "--out", "won")["title"]["status"] == "inherited"
    path = Path("won", file)
    path.write_bytes(path.read_bytes()[:-40])
    for version in ("sol.c@best", "sol.c@last"):
        assert "not known while won is damaged" in invoke("play", "--strategy", version, code=2)
    listed = invoke("runs")
    assert "won is damaged" in listed and "the best is" not in listed
    if file == "run.json":
        assert "may be the newest run" in invoke("tournament", "--resume", code=2)


def test_a_version_that_does_not_repeat_is_said_to_be_so(score, invoke):
    score("50")
    for _ in range(2):
        title = score("50 unsteady", "--no-recheck")["title"]
    assert not title["version"]["repeats"] and title["version"]["games"] == 120
    listed = invoke("runs")
    assert "its games do not repeat" in listed
    shutil.copytree(max(Path("runs").iterdir()), "copy")
    assert invoke("runs").split("\n\n")[1] == listed.split("\n\n")[1]


def test_a_crash_is_remembered_and_its_mending_takes_the_title(score, invoke):
    crashed = score("50 crash", "--out", "first")
    (failure,) = crashed["failures"]
    assert failure["games"] == crashed["leaderboard"][0]["crashed"] > 2
    assert "signal 6" in invoke(*shlex.split(failure["replay"])[1:], code=1)
    assert remembered() == ["crashed"] * 2

    printed = invoke("tournament", "--baseline", "first/leaderboard.yaml", code=1)
    paragraph = printed[printed.index("sol.c 50 crash on the r") :].partition("\n\n")[0]
    heading, *_, replay = paragraph.splitlines()
    assert heading.endswith(".json: crashed") and printed.index(heading) < printed.index("games:")
    assert "FAILED in 2 remembered games" in printed
    assert "signal 6" in invoke(*shlex.split(replay)[2:], code=1)

    stopped = score("49 crash", "--fail-fast", code=1)
    assert not stopped["finished"] and stopped["regressions"][0]["cause"] == "crashed"
    assert score("49 crash")["title"]["status"] == "undecided"
    mended = score("50")
    assert mended["title"]["status"] == "mended" and mended["leaderboard"][0]["games"] == 60
    assert [game["cause"] for game in mended["regressions"]] == [None, None]
    assert score("51 crash")["title"]["status"] in ("fails", "worse")
    shutil.rmtree("regressions")
    assert best(invoke) == "50"


@pytest.mark.slow
def test_a_runaway_leads_and_a_weak_version_does_not_fail_its_game(score, invoke):
    score("3", "--out", "weak")
    assert remembered() == []
    score("50 loop", "--density", "0.1,0.3")
    printed = invoke("tournament", "--density", "0.1,0.3")
    assert "remembered game regressions/runaway-" in printed.partition(" won all")[0]
    assert remembered() == ["runaway"] * 2
    assert score("3", "--baseline", "weak/leaderboard.yaml")["gate"]["passed"]


@pytest.mark.slow
def test_the_folder_stays_small_and_takes_the_newest_failure(score):
    for seed in range(4):
        failure = score(f"5{seed} crash", "--seed", seed, "--games", 1)["failures"][0]
    kept = [read_regression(path) for path in Path("regressions").iterdir()]
    assert len(kept) == 5 and {game.seed for game in kept} == {0, 1, 2, 3}
    assert (3, failure["board"]) in {(game.seed, game.name) for game in kept}


def test_a_loss_under_a_tight_limit_is_no_failure(score, invoke):
    score("50")
    assert score("50", "--max-queries", 5)["failures"][0]["cause"] == "query-limit"
    assert remembered() == [] and "query-limit" not in invoke("runs")


def test_a_single_game_is_remembered(score, invoke, tmp_path):
    (failure,) = score("50 crash", "--out", "far/far/away")["failures"]
    shutil.rmtree("regressions")
    invoke("play", failure["board"], "--repeat", failure["repeat"], code=1)
    assert remembered() == ["crashed"]
    assert score("51 crash")["regressions"][0]["cause"] == "crashed"


def test_a_stored_regression_is_played(score, tmp_path):
    (tmp_path / "regressions").mkdir()
    text = KEPT.read_text().replace("\n", "\r\n")
    (tmp_path / "regressions/mine.json").write_text(text, encoding="utf-8-sig")
    (tmp_path / "regressions/README.md").write_text("notes")
    assert score("50 crash", "--games", 1)["regressions"][0]["cause"] == "crashed"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"seed": 0', '"seed": "x"', "Expected `int`, got `str` - at `$.seed`"),
        ('"repeat"', '"again"', "unknown field `again`"),
        ('"5",', '"6",', "its board"),
        ("{", "<<<<<<< HEAD\n{", "line 1"),
        ('"format": 1', '"format": 2', "$.format"),
    ],
)
def test_a_damaged_regression_is_named_before_a_run_starts(invoke, tmp_path, old, new, cause):
    (tmp_path / "maze.yaml").write_text("solution: random\nsize: 5\n")
    (tmp_path / "regressions").mkdir()
    (tmp_path / "regressions/a.json").write_text(KEPT.read_text().replace(old, new))
    printed = invoke("tournament", code=2)
    assert "regressions/a.json: it is damaged" in printed and cause in printed
    assert not (tmp_path / "runs").exists()


def test_a_subfolders_runs_are_not_this_files_even_in_a_copy(score, invoke, tmp_path, monkeypatch):
    project = tmp_path / "project"
    for folder, moves in ((project, 50), (project / "other", 40)):
        folder.mkdir()
        monkeypatch.chdir(folder)
        Path("sol.c").write_text(SOLUTION)
        invoke("tournament", f"sol.c {moves}", "--size=5", "--count=1", "-j1", "--out", "run")
    for folder in (project, shutil.copytree(project, tmp_path / "copy")):
        monkeypatch.chdir(folder)
        printed = invoke("play", "--strategy", "sol.c@last 1", "--max-queries", 1, code=1)
        assert "the version of run, which played sol.c 50" in printed


def test_earlier_runs_are_not_read_again_until_they_change(score, invoke, monkeypatch):
    score("50", "--out", "a", "--games", 1)
    with monkeypatch.context() as patch:
        patch.setattr(history, "summed_up", None)
        assert history.past_runs(Path(), Silent())[0].games_per_board == 1
    Path("a/run.json").write_text("{")
    assert "Left out a" in invoke("runs")


def duel(number, ratio, seed=0, repeats=True, verdict="a"):
    """A made-up duel of `new` against `old`, whose interval reaches 4% to either side."""
    entries = [
        PastEntrant(
            name="sol",
            version=version,
            folder="",
            file=None,
            is_old=version == "old",
            games=2000,
            mean=100,
            digest="",
            opening=None,
            repeats=repeats,
            failures={},
            retests=[],
        )
        for version in ("new", "old")
    ]
    return PastRun(
        location=str(number),
        origin=Origin((datetime.now(UTC) + timedelta(number)).isoformat()),
        kind="duel",
        verdict=verdict,
        boards=2000,
        games_per_board=1,
        seed=seed,
        suite=None,
        conditions=Conditions("", Limits()),
        games_digest="",
        means={},
        entries=entries,
        duel=PairedGap(2000, Estimate(ratio, ratio - 0.04, ratio + 0.04), verdict),
    )


@pytest.mark.parametrize(("seeds", "repeats"), [(range(9), True), ([0] * 9, False)])
def test_one_lucky_duel_among_many_wins_nothing(seeds, repeats):
    def holder(*ratios):
        verdicts = ["a" if ratio < 0.96 else "undecided" for ratio in ratios]
        tries = zip(ratios, seeds, verdicts, strict=False)
        runs = [duel(at, r, seed, repeats, verdict) for at, (r, seed, verdict) in enumerate(tries)]
        return Title(runs, "sol", None).holder.digest

    assert holder(0.955) == "new"
    assert holder(1.0, 1.01, 0.99, 0.955) == "old"
    assert holder(0.97, 0.94, 0.94) == "new"


def test_two_versions_never_share_a_name():
    assert [version.name for version in Title([duel(7, 1.0)], "sol", None).versions] == [
        "7",
        "7 (2)",
    ]


def test_copies_of_a_lucky_duel_count_once():
    unlucky, lucky = duel(0, 1.0, 0, False, "undecided"), duel(1, 0.945, 0, False)
    copies = [msgspec.structs.replace(lucky, location=f"copy {at}") for at in range(9)]
    assert Title([unlucky, lucky, *copies], "sol", None).holder.digest == "old"


@pytest.mark.slow
def test_duels_and_tunings_remember_failures_and_move_the_title(score, invoke):
    pytest.importorskip("optuna")
    score("4")
    quickly = "--no-luck", "--max-games", 60
    invoke("duel", "sol.c 50", "sol.c@best 4", *quickly, "--density", 0.3)
    assert best(invoke) == "4"
    invoke("duel", "sol.c 50", "sol.c@best 4", *quickly, "--label", "duelled")
    assert best(invoke) == "duelled"
    won = max(Path("runs").iterdir())
    played = reversed(json.loads((won / "run.json").read_text())["entrants"])
    others = [f"--strategy={each['name']}" for each in played]
    invoke("tournament", "--resume", "--out", won, *others, "--strategy", "third=random")
    assert best(invoke) == "duelled"
    invoke("duel", "sol.c 50 crash", "sol.c 50", *quickly, code=1)
    assert set(remembered()) == {"crashed"}
    assert "remembered game" in invoke("duel", "sol.c 51 crash", "sol.c 50", *quickly, code=1)
    shutil.rmtree("regressions")
    invoke("tune", "sol.c {moves} crash", "--param", "moves=40..60", "--budget", 300, "--no-luck")
    assert set(remembered()) == {"crashed"} and best(invoke) == "duelled"


def test_a_version_that_hangs_waits_for_one_remembered_game_only(invoke, tmp_path):
    (tmp_path / "sol.c").write_text(SOLUTION)
    (tmp_path / "maze.yaml").write_text("solution: sol.c 50 hang\ntime_limit: 0.05\njobs: 1\n")
    (tmp_path / "regressions").mkdir()
    for name in "ab":
        shutil.copy(KEPT, tmp_path / f"regressions/{name}.json")
    stopped = json.loads(invoke("tournament", "--size", 5, "--fail-fast", "--json", code=1))
    assert [game["cause"] for game in stopped["regressions"]] == ["timeout"]
