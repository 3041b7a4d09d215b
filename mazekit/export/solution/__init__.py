"""One file to submit. `templates/` holds the champion's C++, all but what was learned."""

from mazekit.game.result import Limits

MARK = "// Written by `maze export solution` from "
"""How a user's C or C++ starts."""

SOLUTION_EFFORT = 4


def twin_strategy(effort: float) -> str:
    return f"champion:model=compact,effort={effort}"


SOLUTION_STRATEGY = twin_strategy(SOLUTION_EFFORT)
"""The built-in whose games the C++ plays, move for move."""

SOLUTION_SEED = 0
"""Its player seed where MAZE_SEED is not set."""


def solution_source(seconds: float = Limits.seconds, effort: int = SOLUTION_EFFORT) -> str:
    """For a contest that allows a game so many seconds."""
    from mazekit.export.solution.source import assembled  # loads numba, which takes a second

    return assembled(effort, SOLUTION_SEED, seconds)
