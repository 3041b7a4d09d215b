"""Strategies so quick that a Python game loop would be most of their cost.

Such a strategy is two kernels without memory. They play through the `Strategy` methods below and
in the compiled loop of `play_games`; a test shows that both ways give the same games.
"""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.grid import Grid
from mazekit.game.luck import draw, roll, signed, toss
from mazekit.game.state import State
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action, Coin, Die
from mazekit.kernels.jit import inlined

CoinKernel = Callable[[Grid, int, int, int, int], int]
"""(grid, width, pawn, target, the query's word of the player's stream) -> coin"""
DieKernel = Callable[[Grid, int, int, int, int, int], int]
"""(grid, width, pawn, target, action, the same word) -> die"""

UNSOLVED = -1
_QUERIES_PER_CALL = 2_000_000


class Games(NamedTuple):
    """Consecutive repeats on one board; `luck` and `player` are its `board_seeds`."""

    first_grid: Grid
    scratch_grid: Grid
    width: int
    start: int
    target: int
    luck: int
    player: int
    first_repeat: int
    max_queries: int


Counts = NDArray[np.int32]


@inlined
def play_games(coin_of: CoinKernel, die_of: DieKernel, games: Games, counts: Counts) -> int:
    """Fill `counts` with queries or UNSOLVED; returns how many, stopping early after long work."""
    grid, width, target = games.scratch_grid, games.width, games.target
    played = spent = 0
    while played < len(counts) and spent < _QUERIES_PER_CALL:
        for cell in range(len(grid)):
            grid[cell] = games.first_grid[cell]
        luck = draw(games.luck, games.first_repeat + played)
        seed = draw(games.player, games.first_repeat + played)
        pawn, queries = games.start, 0
        while pawn != target and queries < games.max_queries:
            chance, own = draw(luck, queries), draw(seed, queries)
            action = toss(coin_of(grid, width, pawn, target, own), chance)
            direction = roll(die_of(grid, width, pawn, target, action, own), chance)
            pawn = rules.apply(grid, pawn, action, rules.step_of(direction, width))[0]
            queries += 1
        counts[played] = queries if pawn == target else UNSOLVED
        played += 1
        spent += queries
    return played


class CompiledStrategy:
    coin_of: ClassVar[CoinKernel]
    die_of: ClassVar[DieKernel]
    play_games: ClassVar[Callable[[Games, Counts], int]]

    def choose_coin(self, state: State) -> Coin:
        self._word = draw(signed(state.seed), state.queries)
        position = state.grid, state.width, state.pawn_index, state.target_index
        return COINS[type(self).coin_of(*position, self._word)]

    def choose_die(self, state: State, action: Action) -> Die:
        position = state.grid, state.width, state.pawn_index, state.target_index
        return DICE[type(self).die_of(*position, ACTION_INDEX[action], self._word)]
