"""A game's choices. With its board and its dice, they are the whole game."""

from dataclasses import dataclass, field

import numpy as np

_SHIFTS = np.array([0, 2, 4, 6], np.uint8)


@dataclass
class Recording:
    """Filled as the game goes on, so it holds the completed queries however the game ends."""

    choices: bytearray = field(default_factory=bytearray)
    """`2 * coin + die` for each query."""
    stderr: dict[int, str] | None = None
    """What the player wrote there during each query, counted from 0. Kept only if not None."""


def packed_size(queries: int) -> int:
    return (queries + 3) // 4


def pack_choices(choices: bytes | bytearray) -> bytes:
    """Four to a byte, the first in the lowest bits."""
    padded = np.frombuffer(choices + bytes(-len(choices) % 4), "<u4")
    return bytes((padded | padded >> 6 | padded >> 12 | padded >> 18).astype(np.uint8))


def unpack_choices(packed: bytes, queries: int) -> bytes:
    return (np.frombuffer(packed, np.uint8)[:, None] >> _SHIFTS & 3).tobytes()[:queries]
