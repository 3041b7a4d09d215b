import numpy as np
import pytest

from mazekit.generators.suites import Group
from mazekit.tournaments.analysis.regression import Record, judge_strategy


@pytest.fixture
def check(maze, tmp_path):
    """Enter a strategy as `mine` against the baseline of another."""

    def run(strategy, *flags, code=0):
        (tmp_path / "t.yaml").write_text(f"strategies: [{{name: mine, strategy: '{strategy}'}}]")
        out = (
            ("--baseline", "base/leaderboard.yaml")
            if (tmp_path / "base").exists()
            else ("--out", "base")
        )
        done = maze("tournament", "t.yaml", "--no-report", *out, *flags, code=code)
        return done.stdout + done.stderr

    return run


def test_a_worse_strategy_fails_and_its_groups_are_named(check):
    check("greedy")
    assert "mine: unchanged" in check("greedy", "--exact")
    said = check("random", code=1)
    assert "mine: REGRESSION, worse beyond noise" in said
    assert "size 20, density 0.8: mean" in said


def test_a_better_strategy_passes_unless_exact(check):
    check("random")
    assert "no worse" in check("greedy")
    assert "mine: DIFFERS" in check("greedy", "--exact", code=1)


def test_more_failed_games_fail(check):
    check("greedy", "--max-queries", 5000)
    assert "fails more games" in check("mover", "--max-queries", 5000, code=1)


def test_a_baseline_of_other_games_is_refused(check, sample, tmp_path):
    check("random", "--boards", sample)
    (tmp_path / "other.txt").write_text(sample.read_text().replace("#", ".", 1))
    (tmp_path / "renamed.txt").write_text(sample.read_text())
    check("random", "--boards", "renamed.txt", "--exact")
    for flags, complaint in (
        (["--boards", "other.txt"], "boards missing: sample"),
        (["--boards", sample, "--max-queries", 9], "(max_queries) was 1000000 and is now 9"),
        (["--boards", sample, "--seed", 1], "seed was 0 and is now 1"),
        (["--boards", sample, "--strategy", "greedy"], "none of these strategies"),
        (["--boards", sample, "--baseline", "t.yaml"], "not a leaderboard.yaml"),
    ):
        assert complaint in check("random", *flags, code=2)


def test_noise_rarely_raises_the_alarm_and_a_tenth_more_does():
    random = np.random.default_rng(0)

    def run(factor):
        draws = {Group(n, 0.1): random.gamma(25, factor * n, 40).astype(int) for n in range(5, 25)}
        return {group: Record(1000, 0, "", bundles) for group, bundles in draws.items()}

    assert np.mean([not judge_strategy(run(1), run(1), False)[0] for _ in range(400)]) < 0.03
    assert not any(judge_strategy(run(1), run(1.1), False)[0] for _ in range(20))
