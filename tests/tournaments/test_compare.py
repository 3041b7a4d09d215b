import json
import shlex

import pytest

TWIN = """
class Twin:
    def choose_coin(self, state): return state.rng.choice(["COIN1", "COIN2"])
    def choose_die(self, state, action): return state.rng.choice(["DICE1", "DICE2"])
"""
CONFIG = "strategies: [random, greedy, twin.py:Twin, {name: copy, strategy: random}]\ngames: 2"


def test_verdicts(maze, tmp_path, rows_of_csv):
    (tmp_path / "twin.py").write_text(TWIN)
    (tmp_path / "t.yaml").write_text(CONFIG)
    maze("tournament", "t.yaml", "--out", "run", "--no-report")
    ranking = {row["strategy"]: row for row in rows_of_csv("run/leaderboard.csv")}
    assert [row["tied_with_above"] for row in ranking.values()] == [
        "false",
        "false",
        "true",
        "true",
    ]

    assert "greedy is better" in maze("compare", "run", "random", "greedy").stdout
    assert "No difference" in maze("compare", "run", "random", "copy").stdout
    undecided = maze("compare", "run", "random", "twin.py:Twin").stdout
    assert "Undecided" in undecided
    assert "more games" in undecided
    assert "did you mean 'greedy'" in maze("compare", "run", "random", "gredy", code=2).stderr
    assert "not a run's folder" in maze("compare", ".", "random", "greedy", code=2).stderr

    found = json.loads(maze("compare", "run", "greedy", "random", "--json").stdout)
    a, b = (ranking[name] for name in ("greedy", "random"))
    gap = float(a["mean_queries"]) - float(b["mean_queries"])
    assert found["verdict"] == "a"
    assert found["difference"]["value"] == pytest.approx(gap, abs=0.01)
    scores = float(a["relative_score"]) / float(b["relative_score"])
    assert found["geomean_ratio"]["value"] == pytest.approx(scores, abs=0.002)
    for key in ("ratio", "geomean_ratio"):
        assert found[key]["low"] < found[key]["value"] < found[key]["high"] < 1
    assert "solved" in maze(*shlex.split(found["widest_boards"][0]["replay_b"])[1:]).stdout
