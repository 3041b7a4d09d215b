"""The page that plays one game.

The page knows no rules. It gets the cells that each query flips, which undo as easily as they do.
"""

from collections.abc import Iterable

from mazekit.game.board import Board, Cell
from mazekit.game.turn import Turn
from mazekit.game.words import Action
from mazekit.tournaments.reports.pages.rendering import render

_NO_CELL = -1


def game_page(board: Board, turns: Iterable[Turn], title: str, ending: str) -> str:
    size = board.size

    def number(cell: Cell) -> int:
        is_on_board = 1 <= cell[0] <= size and 1 <= cell[1] <= size
        return (cell[0] - 1) * size + cell[1] - 1 if is_on_board else _NO_CELL

    cells = "".join(board.rows)
    blocks = {cell for cell, symbol in enumerate(cells) if symbol == "#"}
    rolls: dict[tuple[str, ...], int] = {}
    pawns, rolled, flips = [number(board.start)], [], list[int]()
    for turn in turns:
        flipped = _flipped(turn.action, number(turn.hit), number(turn.pushed), blocks)
        blocks ^= set(flipped) - {_NO_CELL}
        flips += flipped
        pawns.append(number(turn.pawn))
        rolled.append(
            rolls.setdefault((turn.coin, turn.action, turn.die, turn.direction), len(rolls))
        )
    game = {
        "size": size,
        "cells": cells,
        "target": number(board.target),
        "pawns": pawns,
        "rolls": list(rolls),
        "rolled": rolled,
        "flips": flips,
    }
    return render("game.html", title=title, ending=ending, game=game)


def _flipped(action: Action, hit: int, pushed: int, blocks: set[int]) -> tuple[int, int]:
    if hit != pushed:
        return hit, pushed
    changes = action == (Action.REMOVE if hit in blocks else Action.PLACE)
    return hit if changes else _NO_CELL, _NO_CELL
