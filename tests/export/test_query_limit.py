import math

import numpy as np
import pytest
from scipy import stats

from mazekit.export.problem.query_limit import (
    GameLengths,
    pass_chance,
    pass_probability,
    sample_games,
    smallest_limit,
)
from mazekit.export.problem.report import percentage

# Game lengths whose tails are known exactly: one long wait, or several shorter ones in a row.
SHAPES = {
    "geometric": [stats.geom(1 / mean) for mean in (20, 50, 100, 200, 380, 400)],
    "stages": [stats.nbinom(2, 2 / mean, loc=2) for mean in (20, 50, 100, 200, 380, 400)],
}


def sampled(laws, seed, games=4000):
    rng = np.random.default_rng(seed)

    def play(repeats):
        return [law.rvs(len(r), rng).astype(float) for law, r in zip(laws, repeats, strict=True)]

    return sample_games(play, len(laws), games, lambda tests: smallest_limit(tests, 0.999))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_limit_is_as_safe_as_it_says(shape):
    failures, covered = [], 0
    for seed in range(60):
        tests = sampled(SHAPES[shape], seed)
        limit = smallest_limit(tests, 0.999)
        assert pass_probability(tests, limit - 1) < 0.999 <= pass_probability(tests, limit)
        true, chance = math.prod(law.cdf(limit) for law in SHAPES[shape]), pass_chance(tests, limit)
        failures.append(1 - true)
        covered += chance.low <= true <= chance.high
    assert 0.0006 < np.mean(failures) < 0.0012
    assert covered >= 52


def test_games_go_to_the_tests_that_decide_the_limit():
    games = [test.games for test in sampled(SHAPES["geometric"], 0)]
    assert sum(games) == pytest.approx(4000, abs=8)
    assert min(games[-2:]) > 4 * max(games[:3])


def test_among_the_games_the_chance_is_counted_and_beyond_them_it_is_extrapolated():
    tests = [GameLengths(np.arange(1.0, 101)), GameLengths(np.arange(1.0, 201))]
    inside, between, beyond = (pass_chance(tests, limit) for limit in (50, 150, 400))
    assert (inside.value, inside.extrapolated) == (0.5 * 0.25, 0)
    assert inside.low < 0.1 < 0.15 < inside.high
    assert 0 < between.extrapolated < 0.1
    assert (beyond.extrapolated, beyond.games, beyond.longest_win) == (1, 300, 200)
    assert 0.999 < beyond.value < 1


def test_a_lost_game_fails_at_every_limit():
    tests = [GameLengths(np.array([*range(1, 100), math.inf]))]
    assert pass_probability(tests, 10**6) == pytest.approx(0.99)
    assert smallest_limit(tests, 0.999) is None
    never = pass_chance([GameLengths(np.full(20, math.inf))], 100)
    assert (never.value, never.longest_win) == (0, 0)
    assert 0.05 < never.high < 0.2


def test_a_percentage_is_never_rounded_to_certainty():
    chances = 0, 0.0000123, 0.1, 0.4567, 0.999, 0.99996, 1
    texts = "<0.0001%", "0.0012%", "10%", "45.7%", "99.9%", "99.996%", ">99.9999%"
    assert tuple(map(percentage, chances)) == texts
