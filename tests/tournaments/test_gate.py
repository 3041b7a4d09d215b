"""The gate's error rates, by simulation on real games. `benchmarks/gate.py` does more."""

import numpy as np
import pytest

from mazekit import InputError
from mazekit.generators.suites import Group
from mazekit.tournaments.analysis.gate import judge_strategy, record_of
from mazekit.tournaments.setup.readers import loss_tolerance

LIMIT = 1_000_000
GROUPS = Group(5, 0.3), Group(10, 0.3)


def judge(before, now, tolerance=0, limit=LIMIT):
    """Both are queries by group, board and repeat."""
    copies = np.ones(before.shape[1], int)
    before, now = (
        {g: record_of(q, q == limit, copies) for g, q in zip(GROUPS, run, strict=True)}
        for run in (before, now)
    )
    return judge_strategy(before, now, limit, False, loss_tolerance(tolerance))


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def equal_runs(population, random):
    def draw(trials, lost=0):
        for _ in range(trials):
            boards = random.integers(400, size=(60, 1))
            runs = (population[:, boards, random.integers(150, size=(60, 2))] for _ in "ab")
            yield [np.where(random.random(run.shape) < lost, LIMIT, run) for run in runs]

    return draw


@pytest.mark.parametrize("lost", [0, 0.01])
def test_equal_players_rarely_fail(equal_runs, lost):
    assert np.mean([not judge(*runs, "noise").passed for runs in equal_runs(500, lost)]) <= 0.02


@pytest.mark.parametrize("lost", [0, 0.01])
def test_it_catches_the_slow_down_that_it_says_it_would(equal_runs, lost):
    caught = []
    for before, now in equal_runs(100, lost):
        claimed = judge(before, now, "100%").detectable or 0
        slower = np.minimum(LIMIT, now * (1 + claimed)).astype(int)
        caught.append(not judge(before, slower, "100%").passed)
    assert 0.7 < np.mean(caught) < 0.97
    assert "would catch a rise in queries of about" in judge(before, before).lines[1]


@pytest.mark.parametrize(("games", "extra"), [(1, 200_000), (4, 200_000), (3, 60_000)])
def test_a_few_huge_games_fail(equal_runs, random, games, extra):
    for before, now in equal_runs(20):
        now.flat[random.choice(now.size, games, replace=False)] += extra
        assert not judge(before, now).passed


def test_extra_losses_fail_unless_they_are_tolerated(equal_runs):
    ((before, _),) = equal_runs(1)
    now = before.copy()
    now[1, :3, 0] = LIMIT
    passed, _, lines, _ = judge(before, now)
    assert not passed
    assert "any extra lost game fails" in lines[1]
    assert "--loss-tolerance noise" in lines[2]
    verdicts = [judge(before, now, t).passed for t in (2, 3, "1%", "1.25%", "noise")]
    assert verdicts == [False, True, False, True, True]
    now[1, :12, 0] = LIMIT
    assert not judge(before, now, "noise").passed


def test_winning_lost_games_slowly_is_no_regression(equal_runs):
    ((before, _),) = equal_runs(1)
    now = before.copy()
    before[0, :10], now[0, :10] = LIMIT, 300_000
    assert judge(before, now).passed


def test_a_single_game_gives_no_verdict_on_speed():
    def run(queries):
        return {
            GROUPS[0]: record_of(np.array([[queries]]), np.zeros((1, 1), bool), np.ones(1, int))
        }

    passed, _, lines, _ = judge_strategy(run(5), run(50), LIMIT, False, loss_tolerance(0))
    assert passed
    assert "too few" in lines[1]


@pytest.mark.parametrize("text", ["-1", "0.5", "101%", "nan", "inf%", "some", ""])
def test_a_bad_tolerance_is_refused(text):
    with pytest.raises(InputError, match="a percentage such as"):
        loss_tolerance(text)
