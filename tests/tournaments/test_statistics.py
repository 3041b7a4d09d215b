"""The intervals and tests are checked by simulation, on real games with known true means."""

import numpy as np
import pytest

from mazekit.tournaments.analysis.metric import score, score_ratio
from mazekit.tournaments.analysis.statistics import Noise, SamplingDesign

TRIALS = 1500


def draw_boards(random, population, count):
    return random.integers(population.shape[1], size=count)


def draw_games(random, games, boards, repeats):
    return games[boards[:, None], random.integers(games.shape[1], size=(len(boards), repeats))]


def plain(count):
    return SamplingDesign(np.arange(count), np.zeros(count, int))


@pytest.mark.parametrize(("count", "repeats"), [(8, 5), (30, 1), (30, 50), (200, 5)])
def test_coverage_over_boards(population, count, repeats):
    random, games, design = np.random.default_rng(1), population[0], plain(count)
    runs = (
        draw_games(random, games, draw_boards(random, population, count), repeats)
        for _ in range(TRIALS)
    )
    coverage = np.mean([not design.mean(run).excludes(games.mean()) for run in runs])
    print(f"{count} boards, {repeats} games each: {coverage:.1%}")
    assert 0.925 < coverage < 0.985


def test_coverage_on_one_board(population):
    random, games = np.random.default_rng(2), population[0]
    runs = (draw_games(random, games, np.array([0]), 30) for _ in range(TRIALS))
    coverage = np.mean([not plain(1).mean(run).excludes(games[0].mean()) for run in runs])
    print(f"one board, 30 games: {coverage:.1%}")
    assert 0.925 < coverage < 0.975


def test_coverage_with_groups_of_fixed_size(population):
    random, design = np.random.default_rng(3), SamplingDesign(np.arange(80), np.repeat([1, 2], 40))
    hits = 0
    for _ in range(TRIALS):
        groups = [draw_games(random, g, draw_boards(random, population, 40), 5) for g in population]
        hits += not design.mean(np.vstack(groups)).excludes(population.mean())
    print(f"two groups of 40 boards, 5 games each: {hits / TRIALS:.1%}")
    assert 0.93 < hits / TRIALS < 0.97


@pytest.mark.parametrize("count", [1, 12])
def test_copies_of_a_board_add_no_confidence(population, count):
    games = population[0, :count, :6]
    copied = SamplingDesign(np.tile(np.arange(count), 10), np.zeros(10 * count, int))
    assert copied.mean(np.tile(games, (10, 1))) == pytest.approx(plain(count).mean(games))


@pytest.mark.parametrize(("count", "repeats"), [(1, 100), (120, 5), (200, 1)])
def test_equal_players_are_called_different_one_time_in_twenty(population, count, repeats):
    random, design, alarms = np.random.default_rng(4), plain(count), 0
    for _ in range(TRIALS):
        boards = draw_boards(random, population, count)
        a, b = (draw_games(random, population[0], boards, repeats) for _ in range(2))
        alarms += (differ := design.difference(a, b).excludes(0))
        assert design.ratio(a, b).excludes(1) == differ
    print(f"{count} boards, {repeats} games each: called different {alarms / TRIALS:.1%}")
    assert 0.03 < alarms / TRIALS < 0.068


def test_the_ratios_interval_covers_the_true_ratio(population):
    random, design, hits = np.random.default_rng(5), plain(100), 0
    for _ in range(TRIALS):
        boards = draw_boards(random, population, 100)
        a, b = (draw_games(random, games, boards, 3) for games in population)
        hits += not design.ratio(a, b).excludes(population[0].mean() / population[1].mean())
    assert 0.93 < hits / TRIALS < 0.975


def test_one_game_has_no_interval():
    assert plain(1).mean(np.array([[7]])) == (7, None, None)
    assert plain(2).mean(np.zeros((2, 3))) == (0, 0, 0)


@pytest.mark.parametrize("lost", [0, 0.02])
def test_the_ratio_of_geomeans_tells_equal_players_apart_one_time_in_twenty(population, lost):
    random, design, alarms = np.random.default_rng(6), plain(80), 0
    groups = np.arange(80).reshape(2, 40)
    for _ in range(400):
        boards = draw_boards(random, population, 40)
        a, b = (np.vstack([draw_games(random, g, boards, 1) for g in population]) for _ in "ab")
        a, b = (np.where(random.random(side.shape) < lost, 10**6, side) for side in (a, b))
        ratio = score_ratio("geomean", design, groups, a, b)
        alarms += ratio.excludes(1)
    assert ratio.value == pytest.approx(score("geomean", groups, a) / score("geomean", groups, b))
    assert (0 if lost else 0.025) <= alarms / 400 < 0.075


@pytest.mark.parametrize(
    ("freedom", "confidence", "t"), [(1, 0.95, 12.7062), (10, 0.99, 3.1693), (1e8, 0.95, 1.96)]
)
def test_a_margin_is_students(freedom, confidence, t):
    assert Noise(4, freedom).margin(confidence) == pytest.approx(2 * t, abs=1e-4)
