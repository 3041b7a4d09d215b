import json

import numpy as np
import pytest

from mazekit import InputError, generate
from mazekit.progress import Silent
from mazekit.strategies.evaluation.evaluator import Evaluator
from mazekit.tournaments import luck
from mazekit.tournaments.analysis.statistics import SamplingDesign
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.luck import adjusted_scores, countable_luck
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.journal import Journal


def tournament(invoke, *strategies_and_flags):
    words = [w if w.startswith("-") else f"--strategy={w}" for w in strategies_and_flags]
    return invoke("tournament", "--out", "run", "--no-report", "-j1", *words)


def test_no_game_has_a_say_in_its_own_multiple():
    random = np.random.default_rng(0)
    expected, helped = random.uniform(10, 90, 30), random.normal(0, 60, 30)
    queries = np.where(random.random(30) < 0.8, 3 * expected - 2 * helped + 400, 10**6)
    multiples = (adjusted_scores(queries, helped, expected) - queries) / helped
    assert 1.8 < multiples.min() <= multiples.max() < 2.1
    for game in range(30):
        other = queries.copy(), helped.copy(), expected
        other[0][game], other[1][game] = 500, -7
        assert (adjusted_scores(*other)[game] - 500) / -7 == pytest.approx(multiples[game])


def test_with_lost_games_it_is_unbiased_and_its_intervals_hold(invoke, tmp_path):
    (tmp_path / "b.txt").write_text(generate("random", 5, 0.3, 3).text())
    tournament(invoke, "greedy", "--boards=b.txt", "--games=1200", "--max-queries=25", "--luck")
    results = RunFolder(tmp_path / "run").read_results()
    coin_luck, die_luck, expected = (
        results.column(f"{figure}/{Evaluator().identity}/2000", 0)[0]
        for figure in ("coin_luck", "die_luck", "expected")
    )
    helped = coin_luck + die_luck
    queries, is_solved = results.queries(0)[0], results.outcomes(0)[0] == 0
    assert 0.1 < is_solved.mean() < 0.9
    assert abs(helped.mean()) < 3 * helped.std() / np.sqrt(1200)

    # Centred, these games are a population whose true mean is known.
    helped, random, design = (
        helped - helped.mean(),
        np.random.default_rng(1),
        SamplingDesign.of(results.plan),
    )
    means = [
        design.mean(adjusted_scores(queries[at], helped[at], expected[at]))
        for at in random.integers(1200, size=(1000, 1, 40))
    ]
    values = np.array([mean.value for mean in means])
    assert abs(values.mean() - queries.mean()) < 3 * values.std() / np.sqrt(1000)
    assert values.var() < queries.var() / 40
    assert 0.925 < np.mean([not mean.excludes(queries.mean()) for mean in means]) < 0.975


def test_crashing_on_a_bad_toss_does_not_look_lucky(invoke, tmp_path):
    """On this board a RAM can win and a SLIDE cannot, and no game has a second query."""
    (tmp_path / "b.txt").write_text("4 .#.. .... .... .... 1 3 1 1")
    (tmp_path / "p.py").write_text(
        "class Sulker:\n"
        "    def choose_coin(self, state): return 'COIN1'\n"
        "    def choose_die(self, state, action): return 'DICE1' if action == 'RAM' else None\n"
    )
    flags = "--boards=b.txt", "--games=300", "--max-queries=1", "--no-recheck"
    tournament(invoke, "p.py:Sulker", *flags)
    with RunFolder(tmp_path / "run").results_to_extend() as results, LocalPool(1) as pool:
        meter = luck.LuckMeter(pool, Silent(), exact=False)
        coin_luck, die_luck, *_ = meter.figures(results, 0)
        is_fault = results.outcomes(0) > 1

    def standard_errors(helped):
        return abs(helped.mean()) / helped.std() * np.sqrt(300)

    assert standard_errors(coin_luck + die_luck) > 3
    assert standard_errors(countable_luck(coin_luck, die_luck, is_fault)) < 2.5


def test_exact_values_leave_perfect_play_no_variance(invoke, tmp_path, monkeypatch):
    (tmp_path / "b.txt").write_text(generate("random", 3, 0.3, 1).text())
    monkeypatch.setattr("mazekit.optimum.table.cache_folder", lambda: tmp_path)
    optimum = json.loads(invoke("solve", "optimum", "b.txt", "--format=json"))["optimum"]
    tournament(invoke, "optimal", "random", "--boards=b.txt", "--games=50")
    found = json.loads(invoke("compare", "run", "--luck", "--json", "-j1"))
    assert list(found["a"]["adjusted"].values()) == pytest.approx([optimum] * 3, abs=0.02)
    assert found["a"]["mean_queries"] != pytest.approx(optimum, abs=0.02)


def test_luck_narrows_a_comparison_and_is_kept_for_its_evaluator(invoke, monkeypatch):
    said = tournament(invoke, "markov", "dijkstra", "--size=5", "--games=3", "--luck")
    assert "gap to the line above" in said
    raw = json.loads(invoke("compare", "run", "--json"))

    measured = []
    measure = luck.parallel_map
    monkeypatch.setattr(luck, "parallel_map", lambda *task: measured.append(1) or measure(*task))
    found = json.loads(invoke("compare", "run", "--luck", "--json"))
    assert not measured
    assert found["raw"]["difference"] == raw["difference"]
    assert found["luck_gain"]["per_game"] > 2
    adjusted = (found[side]["adjusted"]["value"] for side in "ab")
    assert found["difference"]["value"] == pytest.approx(np.subtract(*adjusted))
    assert "a game tells as much as" in invoke("compare", "run", "--luck")

    monkeypatch.setattr(Evaluator, "identity", "another")
    again = json.loads(invoke("compare", "run", "--luck", "--json", "-j2"))
    assert measured
    assert again["difference"] == found["difference"]


def test_a_full_disk_costs_only_the_cache(invoke, monkeypatch):
    tournament(invoke, "random", "greedy", "--size=5", "--density=0.3")

    def fill(journal, record):
        raise InputError(f"{journal.path}: cannot write it: No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "append", fill)
        said = invoke("compare", "run", "--luck", "-j1")
        found = json.loads(invoke("compare", "run", "--luck", "--json", "-j1"))
    assert "The luck will not be kept for next time" in said
    assert "luck" not in tournament(invoke, "--resume").lower()
    assert (
        found["ratio"] == json.loads(invoke("compare", "run", "--luck", "--json", "-j1"))["ratio"]
    )
    assert f"{found['a']['adjusted']['value']:.1f} (" in tournament(invoke, "--resume")


def test_it_says_when_it_does_not_pay(invoke):
    tournament(invoke, "random", "greedy", "--size=5", "--density=0.3")
    assert "does not pay" in invoke("compare", "run", "--luck", "-j1")
