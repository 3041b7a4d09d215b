import json
import shlex

import numpy as np
import pytest

from mazekit import generate
from mazekit.game.result import Limits
from mazekit.generators.suites import Group, random_board
from mazekit.tournaments.analysis.figures import ratio_with_interval
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.compare.result import Scores, compare_scores
from mazekit.tournaments.compare.text import comparison_text
from mazekit.tournaments.setup.plan import Plan

TWIN = """
class Twin:
    def choose_coin(self, state): return state.rng.choice(["COIN1", "COIN2"])
    def choose_die(self, state, action): return state.rng.choice(["DICE1", "DICE2"])
"""
CONFIG = """
strategies: [random, greedy, twin.py:Twin, {name: copy, strategy: random}]
games: 2
size: 5-10
"""


def test_verdicts(invoke, tmp_path, rows_of_csv):
    (tmp_path / "twin.py").write_text(TWIN)
    (tmp_path / "t.yaml").write_text(CONFIG)
    invoke("tournament", "t.yaml", "--out", "run", "--no-report")
    ranking = {row["strategy"]: row for row in rows_of_csv("run/leaderboard.csv")}
    assert [row["tied_with_above"] for row in ranking.values()] == [
        "false",
        "false",
        "true",
        "true",
    ]

    assert "greedy is better" in invoke("compare", "run", "random", "greedy")
    assert "No difference" in invoke("compare", "run", "random", "copy")
    undecided = invoke("compare", "run", "random", "twin.py:Twin")
    assert "Undecided" in undecided
    assert "more games" in undecided
    assert "did you mean 'greedy'" in invoke("compare", "run", "random", "gredy", code=2)
    assert "not a run's folder" in invoke("compare", ".", "random", "greedy", code=2)

    found = json.loads(invoke("compare", "run", "greedy", "random", "--json"))
    a, b = (ranking[name] for name in ("greedy", "random"))
    gap = float(a["mean_queries"]) - float(b["mean_queries"])
    assert found["verdict"] == "a"
    assert found["difference"]["value"] == pytest.approx(gap, abs=0.01)
    scores = float(a["relative_score"]) / float(b["relative_score"])
    assert found["geomean_ratio"]["value"] == pytest.approx(scores, abs=0.002)
    for key in ("ratio", "geomean_ratio"):
        assert found[key]["low"] < found[key]["value"] < found[key]["high"] < 1
    assert "solved" in invoke(*shlex.split(found["widest_boards"][0]["replay_b"])[1:])


@pytest.fixture
def play(invoke, tmp_path):
    for index in range(4):
        (tmp_path / f"{index}.txt").write_text(generate("random", 5, index=index).text())

    def run(out, strategies, boards, *flags):
        entered = [word for strategy in strategies for word in ("--strategy", strategy)]
        files = [f"--boards={index}.txt" for index in boards]
        return invoke("tournament", "--out", out, "-j1", "--no-report", *entered, *files, *flags)

    return run


def test_two_runs_pair_on_the_games_that_they_share(invoke, play, tmp_path):
    (tmp_path / "twin.py").write_text(TWIN)
    play("both", ["mine=twin.py:Twin", "greedy"], [1, 2], "--games", 3)
    play("old", ["mine=twin.py:Twin"], [0, 1, 2], "--games", 3)
    (tmp_path / "twin.py").unlink()
    (tmp_path / "2.txt").rename(tmp_path / "9.txt")
    play("new", ["mine=greedy"], [9, 3, 1], "--games", 5)

    expected = json.loads(invoke("compare", "both", "--json"))
    for words in (["old", "new"], ["old", "new", "mine"], ["old", "both", "greedy"]):
        found = json.loads(invoke("compare", *words, "--json"))
        assert found["games"] == 6
        assert found["difference"] == pytest.approx(expected["difference"])
    said = invoke("compare", "old", "new")
    assert "the 6 games that they share, of A's 9 and B's 15" in said
    assert "A: mine in old" in said
    assert "maze play 2 --run old" in said
    assert "maze play 9 --run new" in said
    assert "No difference" in invoke("compare", "old", "both")
    assert "No difference" in invoke("compare", "both", "new", "greedy", "mine")


def test_runs_that_cannot_be_paired_are_refused(invoke, play):
    play("one", ["random", "greedy", "mover"], [0])
    play("seed", ["random"], [0], "--seed", 1)
    play("limit", ["random"], [0], "--max-queries", 9)
    play("far", ["random"], [1])
    for words, complaint in (
        (["one", "seed"], "seed is 0 in one and 1 in seed"),
        (["one", "limit"], "max_queries is 1000000 in one and 9 in limit"),
        (["one", "far"], "no board in common"),
        (["one", "one"], "name one of random, greedy, mover"),
        (["one"], "name two strategies"),
        (["one", "random"], "name two strategies"),
        (["one", "random", "random"], "two different ones"),
        (["one", "far", "nobody"], "unknown strategy"),
        (["one", "runs/missing"], "not a run's folder"),
    ):
        assert complaint in invoke("compare", *words, code=2)


def test_limits_that_no_game_reached_make_no_difference(invoke, play, rows_of_csv):
    play("old", ["random"], [0, 1])
    play("same", ["greedy"], [0, 1])
    longest = max(int(row["queries"]) for row in rows_of_csv("old/games.csv"))
    play("new", ["greedy"], [0, 1], "--max-queries", longest, "--time-limit", 50)
    play("tight", ["greedy"], [0, 1], "--max-queries", longest - 1)
    expected, found = (json.loads(invoke("compare", r, "old", "--json")) for r in ("same", "new"))
    assert found["ratio"] == expected["ratio"]
    assert "no game that they share was stopped" in invoke("compare", "new", "old")
    assert "may have reached that limit" in invoke("compare", "tight", "old", code=2)


def test_one_huge_game_leaves_the_ratio_its_value():
    boards = tuple(random_board(Group(5, 0.3), 0, index) for index in range(60))
    old = np.random.default_rng(0).gamma(4, 25, (60, 1))
    new = old / 3
    old[0] = 7000
    a, b = (Scores(name, "run", q, 0, lambda *_: "", 1) for name, q in (("a", new), ("b", old)))
    comparison = compare_scores(Plan((), boards, 1, 0, Limits()), a, b)
    assert not comparison.ratio.is_bounded()
    assert f"{new.mean() / old.mean():.3f} (at least " in comparison_text(comparison)
    assert ratio_with_interval(Estimate(105 / 323, 0, 0.912)) == "0.325 (at most 0.912)"


def test_an_entrant_kept_in_the_journal_is_compared(invoke, play):
    play("run", ["random", "greedy"], [0, 1], "--games", 2)
    before = json.loads(invoke("compare", "run", "random", "greedy", "--json"))
    play("run", ["greedy"], [0, 1, 2], "--games", 4, "--resume")
    assert json.loads(invoke("compare", "run", "random", "greedy", "--json")) == before


def test_both_verdicts_are_given_when_they_differ():
    """A is better on small boards, which the noise of the large ones drowns."""
    boards = tuple(random_board(Group(n, 0.3), 0, i) for n in (5, 6, 40) for i in range(20))
    plan, random = Plan((), boards, 1, 0, Limits()), np.random.default_rng(0)
    a, b = (
        Scores(name, "run", random.gamma(4, np.repeat(means, 20))[:, None], 0, lambda *_: "", 1)
        for name, means in (("<new>", [3, 3, 900]), ("old", [9, 9, 900]))
    )
    by_mean, by_geomean = (compare_scores(plan, a, b, metric) for metric in ("mean", "geomean"))
    assert (by_mean.verdict, by_geomean.verdict) == ("undecided", "a")
    for comparison in (by_mean, by_geomean):
        assert "By the mean: Undecided" in comparison_text(comparison)
        assert "counts alike: <new> is better" in comparison_text(comparison)
    assert "A, &lt;new&gt;, is better" in by_mean._repr_html_()
