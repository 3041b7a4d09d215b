"""The page that plays one game, and the data of a game, which `scripts/game.js` describes."""

import base64
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from mazekit.errors import plain_output
from mazekit.game.board import BLOCK
from mazekit.game.caption import Caption
from mazekit.game.trace import NO_CELL, Trace
from mazekit.tournaments.views.rendering import MOST_PAGE_BYTES, render, script_json

GameData = dict[str, Any]

_OFFSETS = 1 << 19  # more than lie between two cells of the largest board, in both directions
_LEAST_QUERIES = 20
_LEAST_BYTES_A_QUERY = 2
_STDERR_SHARE = 0.5


def game_page(trace: Trace, caption: Caption, stderr: Mapping[int, str] | None = None) -> str:
    return player_page(fitted_game_data(trace, caption, room_for(caption), stderr=stderr))


def player_page(game: GameData) -> str:
    return render("game.html", game=game)


def room_for(caption: Caption) -> int:
    """The bytes that the page of one game has for its data."""
    empty = player_page({"player": caption.player, "board": caption.board})
    return MOST_PAGE_BYTES - len(empty.encode(errors="backslashreplace"))


def size_of(data: object) -> int:
    return len(script_json(data))


def fitted_game_data(
    trace: Trace,
    caption: Caption,
    room: int,
    *,
    length: int | None = None,
    stderr: Mapping[int, str] | None = None,
    open_at: int | None = None,
    more_data: Callable[[Trace], GameData] = lambda _: {},
) -> GameData:
    """As many queries as fit in `room` bytes: round the one to open at, or else the last."""
    stderr = {at: plain_output(text) for at, text in (stderr or {}).items()}
    most = min(len(trace), max(_LEAST_QUERIES, room // _LEAST_BYTES_A_QUERY))
    while True:
        first = len(trace) - most
        if open_at is not None:
            first = max(0, min(first, open_at - most // 2))
        part = trace.part(first, first + most)
        written = {at: text for at, text in stderr.items() if first <= at <= first + most}
        written = _fitted_stderr(written, int(room * _STDERR_SHARE))
        data = game_data(part, caption, length or len(trace), written) | more_data(part)
        data["openAt"] = open_at
        size = size_of(data)
        if size <= room or most <= _LEAST_QUERIES:
            return data
        most = max(_LEAST_QUERIES, int(0.95 * most * room / size))


def _fitted_stderr(stderr: dict[int, str], room: int) -> dict[int, str]:
    """The start and the end, with a mark where queries' texts are left out."""
    queries = sorted(stderr)
    sizes = np.array([size_of({query: stderr[query]}) for query in queries])
    if sizes.sum() <= room:
        return stderr
    start = int(np.searchsorted(sizes.cumsum(), room / 2))
    end = len(queries) - max(1, int(np.searchsorted(sizes[::-1].cumsum(), room / 2)))
    mark = f"[standard error is left out from here to query {queries[end - 1] + 1}: no room]\n"
    kept = {query: stderr[query] for query in (*queries[:start], *queries[end:])}
    return {queries[start]: mark, **kept}


def game_data(
    trace: Trace,
    caption: Caption,
    length: int | None = None,
    stderr: Mapping[int, str] | None = None,
) -> GameData:
    """`length` is that of the whole game, if the trace may end before it does."""
    return {
        "player": caption.player,
        "board": caption.board,
        "ending": caption.ending,
        "dice": caption.dice,
        "outcome": caption.outcome or ("solved" if trace.won else "lost"),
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
