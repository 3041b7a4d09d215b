"""Strategies so quick that a Python game loop would be most of their cost.

Such a strategy is two kernels without memory. They play through the `Strategy` methods below and
in the compiled loop of `play_games`; a test shows that both ways give the same games.
"""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Grid
from mazekit.game.dice import draw, play_query, signed, toss
from mazekit.game.state import State
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action, Coin, Die
from mazekit.kernels.jit import inlined, no_alloc

CoinKernel = Callable[[Grid, int, int, int, int], int]
"""(grid, width, pawn, target, the query's word of the player's stream) -> coin"""
DieKernel = Callable[[Grid, int, int, int, int, int], int]
"""(grid, width, pawn, target, action, the same word) -> die"""
Cells = NDArray[np.int32]
HopelessKernel = Callable[[Grid, int, int, int, Cells], bool]
"""(grid, width, pawn, target, room for two numbers a cell) -> whether it is sure never to win"""

UNSOLVED = -1
QUERIES_PER_CALL = 2_000_000


class Games(NamedTuple):
    """Games from one position, each with its `GameSeeds` as signed numbers."""

    first_grid: Grid
    scratch_grid: Grid
    scratch_cells: Cells
    width: int
    start: int
    target: int
    dice_key: NDArray[np.int64]
    player: NDArray[np.int64]
    first_query: int
    max_queries: int
    choices: NDArray[np.uint8]
    """Unless empty, it takes a game's choices from `first_query` on, up to the last."""


Counts = NDArray[np.int32]


@inlined
def play_games(
    coin_of: CoinKernel,
    die_of: DieKernel,
    is_hopeless: HopelessKernel,
    games: Games,
    counts: Counts,
) -> tuple[int, int]:
    """Fill `counts` with queries or UNSOLVED, stopping early after long work.

    Returns how many games were played, and where the last one left the pawn.
    """
    grid, width, target = games.scratch_grid, games.width, games.target
    is_recorded = len(games.choices) > 0
    played = spent = pawn = 0
    while played < len(counts) and spent < QUERIES_PER_CALL:
        for cell in range(len(grid)):
            grid[cell] = games.first_grid[cell]
        dice_key, seed = games.dice_key[played], games.player[played]
        pawn, queries = games.start, games.first_query
        while pawn != target and queries < games.max_queries:
            # Ever rarer checks cost a small share of the play.
            pause = min(games.max_queries, 2 * queries + len(grid))
            while pawn != target and queries < pause:
                bits, own = draw(dice_key, queries), draw(seed, queries)
                coin = coin_of(grid, width, pawn, target, own)
                die = die_of(grid, width, pawn, target, toss(coin, bits), own)
                pawn = play_query(grid, width, pawn, coin, die, bits)[0]
                if is_recorded:
                    games.choices[queries - games.first_query] = 2 * coin + die
                queries += 1
            if not is_recorded and is_hopeless(grid, width, pawn, target, games.scratch_cells):
                break
        counts[played] = queries if pawn == target else UNSOLVED
        played += 1
        spent += queries
    return played, pawn


@no_alloc
def never_hopeless(grid: Grid, width: int, pawn: int, target: int, scratch: Cells) -> bool:
    return False


class CompiledStrategy:
    coin_of: ClassVar[CoinKernel]
    die_of: ClassVar[DieKernel]
    play_games: ClassVar[Callable[[Games, Counts], tuple[int, int]]]

    def choose_coin(self, state: State) -> Coin:
        self._word = draw(signed(state.seed), state.queries)
        position = state.grid, state.width, state.pawn_index, state.target_index
        return COINS[type(self).coin_of(*position, self._word)]

    def choose_die(self, state: State, action: Action) -> Die:
        position = state.grid, state.width, state.pawn_index, state.target_index
        return DICE[type(self).die_of(*position, ACTION_INDEX[action], self._word)]
