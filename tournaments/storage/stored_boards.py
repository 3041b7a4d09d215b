"""A board as `run.json` holds it."""

from typing import Any

from mazekit.game.board import Board
from mazekit.generators.suites import Group, NamedBoard


def stored_board(entry: NamedBoard) -> list[object]:
    name, board, group, by_quota, optimum = entry
    return [name, " ".join(board.rows), board.target, board.start, group.density, by_quota, optimum]


def board_from(stored: list[Any]) -> NamedBoard:
    name, rows, target, start, density, by_quota, optimum = stored
    board = Board(rows.split(), target, start)
    return NamedBoard(name, board, Group(board.size, density), by_quota, optimum)
