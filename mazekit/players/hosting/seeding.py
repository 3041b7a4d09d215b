"""The global random generators, seeded so that a class plays the same game everywhere."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

IMPORT_SEED = 0
"""For what a player's file draws as it loads, such as a table of hash keys."""
HASH_SEED = "0"
"""PYTHONHASHSEED, which decides the order of a set of strings. Only a new process can set it."""


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if torch := _torch_generator():
        torch.manual_seed(seed)


@contextmanager
def seeded_generators(seed: int) -> Iterator[None]:
    """For a game in the caller's process, whose own streams go on afterwards as if untouched."""
    torch = _torch_generator()
    states = random.getstate(), np.random.get_state(legacy=False)
    torch_state = torch.get_state() if torch else None
    try:
        seed_generators(seed)
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
        if torch:
            torch.set_state(torch_state)


def _torch_generator() -> Any:
    return getattr(sys.modules.get("torch"), "default_generator", None)
