"""The champion as one C++ file. `templates/` holds its source, all but what was learned."""

SOLUTION_EFFORT = 4

SOLUTION_STRATEGY = f"champion:model=compact,effort={SOLUTION_EFFORT}"
"""The built-in whose games the C++ plays, move for move."""

SOLUTION_SEED = 0
"""Its player seed where MAZE_SEED is not set."""


def solution_source() -> str:
    from mazekit.export.solution.source import assembled  # loads numba, which takes a second

    return assembled(SOLUTION_EFFORT, SOLUTION_SEED)
