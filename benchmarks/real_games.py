"""A population of real games, from which the statistical benchmarks draw simulated runs."""

import math

import numpy as np

from mazekit import generate
from mazekit.game.result import Limits
from mazekit.generators.suites import DENSITIES, SIZES, Group
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.tournaments.analysis.statistics import Values

GROUPS = [Group(size, density) for size in SIZES[:3] for density in DENSITIES]
"""Those of the suite `quick`."""
LIMIT = Limits().max_queries


def population(strategy: str, boards: int, repeats: int, seed: int = 7) -> Values:
    """Queries by group, board and repeat."""
    with parse_entrant(strategy).runner(Limits()) as runner:
        played = [
            runner.play_repeats(
                generate("random", *group[:2], seed, i), seed, range(repeats), math.inf
            )
            for group in GROUPS
            for i in range(boards)
        ]
    return np.array([games.queries for games in played]).reshape(len(GROUPS), boards, repeats)


def draw_boards(random: np.random.Generator, games: Values, each: int) -> Values:
    return random.integers(games.shape[1], size=(len(games), each))


def draw_games(random: np.random.Generator, games: Values, boards: Values, repeats: int) -> Values:
    """By group, board and repeat, with replacement."""
    chosen = random.integers(games.shape[2], size=(*boards.shape, repeats))
    return games[np.arange(len(games))[:, None, None], boards[..., None], chosen]


def with_rare(random: np.random.Generator, queries: Values, chance: float, extra: int) -> Values:
    """Some games take `extra` more queries; those that reach the limit are lost."""
    return np.minimum(LIMIT, queries + extra * (random.random(queries.shape) < chance))  # type: ignore[no-any-return]
