"""The shipped weights: for each range of board sizes, the plans' prices and a network."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError
from mazekit.files import atomic_file
from mazekit.kernels.vectors import Floats, aligned
from mazekit.strategies.champion.network import Network

FORMAT = 1
SHIPPED = Path(__file__).parent / "data" / "weights.npz"


class Expert(NamedTuple):
    """Plays the boards from `smallest` up to the next expert's."""

    smallest: int
    prices: Floats
    network: Network


def expert_for(size: int, experts: Sequence[Expert]) -> Expert:
    return [expert for expert in experts if expert.smallest <= size][-1]


@cache
def load_experts(path: Path = SHIPPED) -> tuple[Expert, ...]:
    with np.load(path) as stored:
        if stored["format"] != FORMAT:
            raise InputError(f"{path}: format {stored['format']} is not format {FORMAT}")
        return tuple(
            Expert(
                int(smallest),
                aligned(stored[f"prices{smallest}"]),
                Network(*(aligned(stored[f"{name}{smallest}"]) for name in Network._fields)),
            )
            for smallest in stored["smallest"]
        )


def save_experts(experts: Sequence[Expert], path: Path) -> None:
    """Networks are stored in half precision."""
    arrays = {"format": np.array(FORMAT), "smallest": np.array([e.smallest for e in experts])}
    for smallest, prices, network in experts:
        arrays[f"prices{smallest}"] = prices
        for name, layer in zip(Network._fields, network, strict=True):
            arrays[f"{name}{smallest}"] = layer.astype(np.float16)
    with atomic_file(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
