"""The page that plays one game, and the data of a game in any page.

A page knows no rules. It gets the cells that each query flips, which undo as easily as they do.
"""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mazekit.game.board import Board
from mazekit.game.caption import Caption
from mazekit.game.grid import BLOCK
from mazekit.game.trace import NO_CELL, Trace, trace_of_turns
from mazekit.game.turn import Turn
from mazekit.tournaments.reports.pages.rendering import render

GameData = dict[str, Any]

_OFFSETS = 1 << 19  # more than lie between two cells of the largest board, in both directions


def game_page(board: Board, turns: Sequence[Turn], title: str, ending: str) -> str:
    return player_page(game_data(trace_of_turns(board, turns), Caption("", title, ending)))


def player_page(game: GameData) -> str:
    return render("game.html", game=game)


def game_data(
    trace: Trace,
    caption: Caption,
    length: int | None = None,
    stderr: Mapping[int, str] | None = None,
) -> GameData:
    """`length` is that of the whole game, if the trace may end before it does."""
    return {
        **caption._asdict(),
        "size": trace.board.size,
        **position_data(trace, 0),
        "target": trace.target,
        "skipped": trace.skipped,
        "length": trace.skipped + len(trace) if length is None else length,
        "stderr": dict(stderr or {}),
        **_queries(trace),
    }


def position_data(trace: Trace, query: int) -> GameData:
    blocks = np.packbits(trace.grid_before(query) == BLOCK).tobytes()
    return {"blocks": base64.b64encode(blocks).decode(), "pawn": int(trace.pawns[query])}


def _queries(trace: Trace) -> GameData:
    """A query is a number in a table of effects, whose cells are counted from the pawn's.

    Effects recur, and the commonest have the shortest numbers: about three bytes a query.
    """
    before = trace.pawns[:-1].astype(np.int64)
    rolls = (trace.actions * 2 + trace.dice) * 8 + trace.directions
    # No query flips the cell that the pawn starts on, so 0 is free to mean no cell.
    offsets = np.where(trace.flips == NO_CELL, 0, trace.flips - before[:, None])
    effects = np.column_stack([rolls, trace.pawns[1:] - before, offsets])
    keys = effects @ np.array([1, 64, 64 * _OFFSETS, 64 * _OFFSETS**2])
    _, firsts, numbers, uses = np.unique(keys, True, True, True)
    order = np.argsort(-uses, kind="stable")
    return {
        "effects": effects[firsts[order]].tolist(),
        "queries": np.argsort(order)[numbers].tolist(),
    }
