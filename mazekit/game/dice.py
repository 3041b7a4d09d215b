"""The judge's coins and dice: query q of a game reads word q of the game's stream."""

import numpy as np

from mazekit.game.board import Grid
from mazekit.game.rules import DICE2, apply, step_of
from mazekit.game.seeds import FIRST_MIX, GAMMA, SECOND_MIX, word_at
from mazekit.kernels.jit import interpreted_as, no_alloc


def signed(key: int) -> int:
    """An unsigned key as kernels take it, so that they compile for one integer type."""
    return key - (key >> 63 << 64)


@interpreted_as(lambda key, position: signed(word_at(key, position)))
@no_alloc
def draw(key: int, position: int) -> int:
    """One word of `seeds.draws`, with keys and words as signed 64-bit integers."""
    bits = (np.uint64(position) + np.uint64(1)) * GAMMA + np.uint64(key)
    bits = (bits ^ (bits >> np.uint64(30))) * FIRST_MIX
    bits = (bits ^ (bits >> np.uint64(27))) * SECOND_MIX
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@no_alloc
def toss(coin: int, bits: int) -> int:
    """The action that the coin shows."""
    return 2 * coin + (bits & 1)


@no_alloc
def roll(die: int, bits: int) -> int:
    """The direction that the die shows."""
    return (bits >> 1) & (7 if die == DICE2 else 3)


def bits_showing(action: int, direction: int) -> int:
    """A draw by which the action's coin and a die with that direction show just these."""
    return direction << 1 | action & 1


@no_alloc
def play_query(
    grid: Grid, width: int, pawn: int, coin: int, die: int, bits: int
) -> tuple[int, int, int, int, int]:
    """Toss the coin and roll the die by `bits`, the query's `draw`, and change the grid.

    Returns the pawn, the action, the direction, and the only two cells that may have changed.
    A player may see `toss(coin, bits)` before it chooses the die.
    """
    action, direction = toss(coin, bits), roll(die, bits)
    pawn, hit, pushed = apply(grid, pawn, action, step_of(direction, width))
    return pawn, action, direction, hit, pushed
