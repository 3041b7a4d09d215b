"""Which games each round of a duel adds."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError
from mazekit.generators.suites import NamedBoard, with_own_dice
from mazekit.generators.supply import Supply
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.setup.plan import Plan

FIRST_GAMES = 120
_GROWTH = 1.25
_FIRST_INDEX = 1000
"""Beyond the suites' own boards, which a player may have been tuned on."""
_MOST_BOARDS, _MOST_CELLS = 100_000, 40_000_000
"""A run stores its boards, so from here on they are played more often instead."""


class Round(NamedTuple):
    new_boards: Sequence[NamedBoard]
    repeats: int


def is_drawn(boards: Sequence[NamedBoard]) -> bool:
    """Whether more boards like these can be drawn."""
    return all(entry.by_quota for entry in boards)


def grown(count: int, step: int = 1) -> int:
    """The games after the next round."""
    return _rounded_up(max(FIRST_GAMES, count * _GROWTH), step)


def first_round(
    chosen: Sequence[NamedBoard], supplies: Sequence[Supply], seed: int, max_games: int
) -> Round:
    """`supplies` is empty if the boards are fixed."""
    if supplies:
        count = min(max_games, _rounded_up(FIRST_GAMES, len(supplies)))
        return Round(fresh_boards(supplies, seed, range(count), ()), 1)
    if max_games < len(chosen):
        raise InputError(f"at most {max_games:,} games are too few for {len(chosen):,} boards")
    repeats = max(2, math.ceil(FIRST_GAMES / len(chosen)))
    return Round(chosen, min(repeats, max_games // len(chosen)))


def next_round(plan: Plan, supplies: Sequence[Supply], max_games: int) -> Round | None:
    """None if no more games are allowed."""
    boards = len(plan.boards)
    if supplies and plan.games == 1:
        count = min(grown(boards, len(supplies)), _most_boards(supplies, max_games))
        if count > boards:
            return Round(fresh_boards(supplies, plan.seed, range(boards, count), plan.slot_of), 1)
    repeats = min(grown(boards * plan.games, boards), max_games) // boards
    return Round((), repeats) if repeats > plan.games else None


def fresh_boards(
    supplies: Sequence[Supply], seed: int, positions: range, digests: Collection[str]
) -> list[NamedBoard]:
    """The groups take turns. `digests` are those of the boards at earlier positions."""
    boards, seen = [], set(digests)
    for position in positions:
        index, turn = divmod(position, len(supplies))
        entry = supplies[turn].board(seed, _FIRST_INDEX + index)
        boards.append(with_own_dice(entry) if entry.board.digest in seen else entry)
        seen.add(entry.board.digest)
    return boards


def first_games(plan: Plan, count: int) -> Values:
    """By row and repeat: whether a game is among the first `count` in the order of the rounds."""
    order = np.arange(len(plan.boards) * plan.games).reshape(plan.games, -1).T
    return order < count


def _rounded_up(count: float, step: int) -> int:
    return math.ceil(count / step) * step


def _most_boards(supplies: Sequence[Supply], max_games: int) -> int:
    """So many that whole repeats of them come close to `max_games`."""
    cells = sum(supply.group.size**2 for supply in supplies) / len(supplies)
    room = min(_MOST_BOARDS, max(_MOST_CELLS / cells, 4 * FIRST_GAMES))
    return max_games // math.ceil(max_games / room)
