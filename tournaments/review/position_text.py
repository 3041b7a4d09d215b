"""A position as a few lines of text."""

from mazekit.game.state import State

LEGEND = "P pawn, T target, # block, X block on the target"

_LEFT_OUT = "~"


def drawing_of(state: State, most_cells: int = 10) -> list[str]:
    """Of a large board, the parts round the pawn and the target. A last line says what is where.

    Columns are numbered downwards, the tens above the units.
    """
    rows, columns = (
        _shown(pawn, target, state.size, most_cells)
        for pawn, target in zip(state.pawn, state.target, strict=True)
    )
    blocks, digits = state.rows, len(str(state.size))
    marks = {state.target: "X" if state.is_block(*state.target) else "T", state.pawn: "P"}

    def symbol(row: int | None, column: int | None) -> str:
        if row is None or column is None:
            return _LEFT_OUT
        return marks.get((row, column), blocks[row - 1][column - 1])

    numbers = [f"{column or '':>{digits}}" for column in columns]
    heads = [" " * (digits + 2) + " ".join(line) for line in zip(*numbers, strict=True)]
    lines = [f"{row or '':>{digits}}  " + " ".join(symbol(row, c) for c in columns) for row in rows]
    where = "pawn {} {}, target {} {}".format(*state.pawn, *state.target)
    if state.size > most_cells:
        where += f"; part of a board of {state.size}"
    if None in rows or None in columns:
        where += f", with {_LEFT_OUT} for cells left out"
    return [*(head.rstrip() for head in heads if head.strip()), *lines, where]


def _shown(pawn: int, target: int, size: int, most: int) -> list[int | None]:
    """The rows, or the columns, nearest to the two. None stands for those between them."""
    low, high = sorted((pawn, target))
    fits = high - low + 3 <= most

    def distance(line: int) -> int:
        if fits:
            return max(low - line, line - high)
        return min(abs(line - pawn), abs(line - target))

    shown: list[int | None] = []
    previous = None
    for line in sorted(sorted(range(1, size + 1), key=distance)[:most]):
        if previous and line > previous + 1:
            shown.append(None)
        shown.append(line)
        previous = line
    return shown
