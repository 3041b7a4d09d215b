"""What a duel is to decide and how far it has come, and which games each round adds."""

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Self

import msgspec

from mazekit.errors import InputError, counted
from mazekit.generators.sampler import Sampler
from mazekit.generators.suites import NamedBoard, with_own_dice
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.analysis.sequential import DEFAULT_MARGIN
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.duel.result import Round
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.setup.settings import Settings

DEFAULT_MAX_GAMES = 100_000
FIRST_GAMES = 120
_GROWTH = 1.25
_FIRST_INDEX = 1000
"""Beyond the suites' own boards, which a player may have been tuned on."""
_MOST_BOARDS, _MOST_CELLS = 100_000, 40_000_000
"""A run stores its boards, so from here on they are played more often instead."""


class StoredRound(msgspec.Struct, frozen=True):
    games: int
    ratio: float
    low: float | None
    high: float | None
    """JSON has no infinity, so this is also None above a `low`."""
    luck: bool

    @classmethod
    def of(cls, played: Round) -> Self:
        value, low, high = played.ratio
        return cls(played.games, value, low, None if high == math.inf else high, played.luck)

    def as_round(self) -> Round:
        high = math.inf if self.high is None and self.low is not None else self.high
        return Round(self.games, Estimate(self.ratio, self.low, high), self.luck)


class DuelState(msgspec.Struct, frozen=True):
    """What a duel's run remembers for a resume."""

    margin: float = DEFAULT_MARGIN
    max_games: int = DEFAULT_MAX_GAMES
    metric: Metric = "mean"
    luck: bool | None = None
    """None to take it off where that pays."""
    max_loss_rate: float | None = None
    leader_games: int = 0
    """So many are played for rare losses before a verdict, unless `max_loss_rate` is set."""
    samplers: tuple[Any, ...] = ()
    """The stored `Sampler` of each group of fresh boards; none if the boards are fixed."""
    games_judged: int = 0
    rounds: tuple[StoredRound, ...] = ()
    """Those that were judged by this metric."""

    def with_options(self, settings: Settings) -> Self:
        options = "margin", "max_games", "metric", "luck", "max_loss_rate"
        given = {key: getattr(settings, key) for key in options}
        given = {key: value for key, value in given.items() if value is not None}
        rounds = self.rounds if settings.metric in (None, self.metric) else ()
        return msgspec.structs.replace(self, **given, rounds=rounds)


class RoundSize(NamedTuple):
    """Of the whole run after a round."""

    boards: int
    repeats: int


def games_after(games: int, leader_games: int) -> int:
    """About how many there are after the next round. One round ends at `leader_games`."""
    grown = math.ceil(games * _GROWTH)
    return min(grown, leader_games) if games < leader_games else grown


def first_round(
    chosen: Sequence[NamedBoard], samplers: Sequence[Sampler], seed: int, max_games: int
) -> tuple[Sequence[NamedBoard], int]:
    """Its boards and repeats. `samplers` is empty if the boards are fixed."""
    if samplers:
        count = min(max_games, _rounded_up(FIRST_GAMES, len(samplers)))
        return fresh_boards(samplers, seed, range(count), ()), 1
    if max_games < len(chosen):
        raise InputError(f"--max-games {max_games} is too few for {counted(len(chosen), 'board')}")
    repeats = max(2, math.ceil(FIRST_GAMES / len(chosen)))
    return chosen, min(repeats, max_games // len(chosen))


def next_size(
    plan: Plan, samplers: Sequence[Sampler], games: int, max_games: int
) -> RoundSize | None:
    """For about so many games in all. None if no more are allowed."""
    boards, games = len(plan.boards), max(games, FIRST_GAMES)
    if samplers and plan.games == 1:
        count = min(_rounded_up(games, len(samplers)), _most_boards(samplers, max_games))
        if count > boards:
            return RoundSize(count, 1)
    repeats = min(_rounded_up(games, boards), max_games) // boards
    return RoundSize(boards, repeats) if repeats > plan.games else None


def fresh_boards(
    samplers: Sequence[Sampler], seed: int, positions: range, digests: Collection[str]
) -> list[NamedBoard]:
    """The groups take turns. `digests` are those of the boards at earlier positions."""
    boards, seen = [], set(digests)
    for position in positions:
        index, turn = divmod(position, len(samplers))
        entry = samplers[turn].board(seed, _FIRST_INDEX + index)
        boards.append(with_own_dice(entry) if entry.board.digest in seen else entry)
        seen.add(entry.board.digest)
    return boards


def _rounded_up(count: int, step: int) -> int:
    return math.ceil(count / step) * step


def _most_boards(samplers: Sequence[Sampler], max_games: int) -> int:
    """So many that whole repeats of them come close to `max_games`."""
    cells = sum(sampler.group.size**2 for sampler in samplers) / len(samplers)
    room = min(_MOST_BOARDS, max(_MOST_CELLS / cells, 4 * FIRST_GAMES))
    return max_games // math.ceil(max_games / room)
