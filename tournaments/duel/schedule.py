"""Which games each round of a duel adds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from mazekit.errors import InputError
from mazekit.generators.suites import NamedBoard
from mazekit.generators.supply import Supply, supplies_of
from mazekit.tournaments.setup.plan import Plan

FIRST_GAMES = 120
_GROWTH = 1.25
_FIRST_INDEX = 1000
"""Beyond the suites' own boards, which a player may have been tuned on."""
_MOST_BOARDS = 25_000
"""A run stores its boards, so from here on they are played more often instead."""


class Round(NamedTuple):
    new_boards: Sequence[NamedBoard]
    repeats: int


def is_drawn(boards: Sequence[NamedBoard]) -> bool:
    """Whether more boards like these can be drawn."""
    return all(entry.by_quota for entry in boards)


def grown(count: int, step: int = 1) -> int:
    return math.ceil(count * _GROWTH / step) * step


def first_round(chosen: Sequence[NamedBoard], seed: int, max_games: int) -> Round:
    """A suite of random boards only lends its groups."""
    if is_drawn(chosen):
        groups = list(supplies_of(chosen).values())
        count = min(max_games, math.ceil(FIRST_GAMES / len(groups)) * len(groups))
        return Round(fresh_boards(groups, seed, range(count)), 1)
    if max_games < len(chosen):
        raise InputError(f"at most {max_games:,} games are too few for {len(chosen):,} boards")
    repeats = max(2, math.ceil(FIRST_GAMES / len(chosen)))
    return Round(chosen, min(repeats, max_games // len(chosen)))


def next_round(plan: Plan, groups: Sequence[Supply], max_games: int) -> Round | None:
    """`groups` is empty if the boards are fixed. None if no more games are allowed."""
    boards = len(plan.boards)
    # A small, empty board has few forms, and a copy adds no game.
    if groups and boards < _MOST_BOARDS and 2 * len(plan.distinct) > boards:
        count = min(grown(boards, len(groups)), _MOST_BOARDS, max_games // plan.games)
        more = fresh_boards(groups, plan.seed, range(boards, count))
        return Round(more, plan.games) if more else None
    repeats = min(grown(plan.games), max_games // boards)
    return Round((), repeats) if repeats > plan.games else None


def fresh_boards(groups: Sequence[Supply], seed: int, positions: range) -> list[NamedBoard]:
    """The groups take turns."""
    places = (divmod(position, len(groups)) for position in positions)
    return [groups[at].board(seed, _FIRST_INDEX + index) for index, at in places]
