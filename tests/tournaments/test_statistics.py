"""The intervals and tests are checked by simulation, on real games with known true means."""

import math

import numpy as np
import pytest

from mazekit import generate
from mazekit.game.result import Limits
from mazekit.generators.suites import DENSITIES
from mazekit.strategies.entrants.entrant import parse_entrant
from mazekit.tournaments.analysis.statistics import SamplingDesign

TRIALS = 1500


@pytest.fixture(scope="module")
def population():
    """Games of `random`, by size (5 and 10), board and repeat; runs are drawn from them."""
    player = parse_entrant("random").runner(Limits())
    boards = [[generate("random", n, DENSITIES[i % 5], 9, i) for i in range(400)] for n in (5, 10)]
    games = [[player.play_repeats(b, 0, range(150), math.inf).queries for b in bs] for bs in boards]
    return np.array(games)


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
