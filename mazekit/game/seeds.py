"""Where every game's randomness comes from. Changing anything here changes users' results."""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazekit.game.board import Board

RULES_VERSION = 1
"""Names the rules and the dice together; results of different versions do not compare."""

LEAST_SECRET_SEED = 10**12
"""A shorter seed can be found by trying."""

# The constants of SplitMix64.
GAMMA = np.uint64(0x9E3779B97F4A7C15)
FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
SECOND_MIX = np.uint64(0x94D049BB133111EB)
_GAMMA, _FIRST_MIX, _SECOND_MIX = int(GAMMA), int(FIRST_MIX), int(SECOND_MIX)


class GameSeeds(NamedTuple):
    """Hashed apart, so that the player's seed tells nothing of the judge's."""

    dice_key: int
    player: int

    def after(self, queries: int) -> "GameSeeds":
        """For a game that goes on from this one's position, with the dice that were to come."""
        return self._replace(dice_key=(self.dice_key + queries * _GAMMA) % 2**64)


def shown_seed(seed: int) -> str:
    """For all that is printed: a long seed is a contest's, and whoever knows it knows the dice."""
    return str(seed) if seed < LEAST_SECRET_SEED else "(secret)"


def derive(*parts: object) -> int:
    """A 64-bit key for these parts; near parts give unrelated keys."""
    text = "/".join(map(str, parts)).encode()
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), "little")


def draws(key: int, positions: ArrayLike) -> NDArray[np.uint64]:
    """The 64-bit words at these positions of the key's SplitMix64 stream."""
    bits = (np.atleast_1d(np.asarray(positions, np.uint64)) + np.uint64(1)) * GAMMA + np.uint64(key)
    bits = (bits ^ (bits >> np.uint64(30))) * FIRST_MIX
    bits = (bits ^ (bits >> np.uint64(27))) * SECOND_MIX
    return bits ^ (bits >> np.uint64(31))


def word_at(key: int, position: int) -> int:
    """One of the `draws`, in a tenth of the time that an array of one would take."""
    bits = ((position + 1) * _GAMMA + key) & (2**64 - 1)
    bits = ((bits ^ (bits >> 30)) * _FIRST_MIX) & (2**64 - 1)
    bits = ((bits ^ (bits >> 27)) * _SECOND_MIX) & (2**64 - 1)
    return bits ^ (bits >> 31)


def board_seeds(seed: int, board: Board) -> GameSeeds:
    """The keys of two streams whose r-th words are the seeds of repeat r."""
    return GameSeeds(derive("luck", seed, board.digest), derive("player", seed, board.digest))


def game_seeds(seed: int, board: Board, repeat: int = 0) -> GameSeeds:
    return GameSeeds(*(word_at(key, int(repeat)) for key in board_seeds(seed, board)))
