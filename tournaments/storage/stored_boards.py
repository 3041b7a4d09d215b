"""A board as `run.json` holds it."""

from typing import Any

from mazekit.game.board import Board
from mazekit.generators.copies import BoardCopy
from mazekit.generators.kinds import kind_from
from mazekit.generators.suites import Group, NamedBoard


def stored_board(entry: NamedBoard) -> list[object]:
    """A board of no family is stored as the first releases did."""
    board, group = entry.board, entry.group
    stored: list[object] = [entry.name, " ".join(board.rows), board.target, board.start]
    stored += [group.density, entry.by_quota, entry.optimum]
    more = {"family": group.family, "kind": entry.kind.stored() if entry.kind else None}
    if isinstance(board, BoardCopy):
        stored.append({**more, "copy": board.name})
    elif group.family:
        stored.append(more)
    return stored


def board_from(stored: list[Any]) -> NamedBoard:
    name, rows, target, start, density, by_quota, optimum, *more = stored
    board = Board(rows.split(), target, start)
    if more and "copy" in more[0]:
        board = BoardCopy.of(board, more[0]["copy"])
    family, kind = (more[0]["family"], more[0]["kind"]) if more else ("", None)
    group = Group(board.size, density, family)
    return NamedBoard(name, board, group, by_quota, optimum, kind and kind_from(family, kind))
