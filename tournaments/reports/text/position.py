"""A position as a few lines of text."""

from mazekit.game.state import State

LEGEND = "P pawn, T target, # block, X block on the target"


def drawing_of(state: State, most_cells: int = 11) -> list[str]:
    """Of a large board, the part around the pawn. A last line says what is where."""
    cells = min(state.size, most_cells)
    shown = [
        _window(*ends, state.size, cells) for ends in zip(state.pawn, state.target, strict=True)
    ]
    rows = state.rows
    marks = {state.target: "X" if state.is_block(*state.target) else "T", state.pawn: "P"}
    lines = [" ".join(marks.get((r, c), rows[r - 1][c - 1]) for c in shown[1]) for r in shown[0]]
    where = "pawn {} {}, target {} {}".format(*state.pawn, *state.target)
    if state.size > cells:
        spans = [f"{part[0]} to {part[-1]}" for part in shown]
        where += f"; rows {spans[0]} and columns {spans[1]} of {state.size}"
    return [*lines, where]


def _window(pawn: int, target: int, size: int, cells: int) -> range:
    """It leans towards the target, but keeps the pawn's neighbours."""
    lean = cells // 2 - 1
    centre = pawn + max(-lean, min(lean, (target - pawn) // 2))
    first = max(1, min(centre - cells // 2, size - cells + 1))
    return range(first, first + cells)
