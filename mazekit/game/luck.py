"""The judge's coins and dice: query q of a game reads word q of the game's stream."""

import numpy as np

from mazekit.game.rules import DICE2
from mazekit.game.seeds import FIRST_MIX, GAMMA, SECOND_MIX
from mazekit.kernels.jit import lean


@lean
def draw(key: int, position: int) -> int:
    """One word of `seeds.draws`, with keys and words as signed 64-bit integers."""
    bits = (np.uint64(position) + np.uint64(1)) * GAMMA + np.uint64(key)
    bits = (bits ^ (bits >> np.uint64(30))) * FIRST_MIX
    bits = (bits ^ (bits >> np.uint64(27))) * SECOND_MIX
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


def signed(key: int) -> int:
    """An unsigned key as kernels take it, so that they compile for one integer type."""
    return key - (key >> 63 << 64)


@lean
def toss(coin: int, bits: int) -> int:
    """The action that the coin shows."""
    return 2 * coin + (bits & 1)


@lean
def roll(die: int, bits: int) -> int:
    """The direction that the die shows."""
    return (bits >> 1) & (7 if die == DICE2 else 3)
