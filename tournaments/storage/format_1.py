"""Reading the runs of format 1, by putting them as format 2 has them.

Its journal is never rewritten: a resumed run appends records of the new kind to the old ones.
"""

from collections.abc import Sequence
from typing import Any

from mazekit.game.board import Board
from mazekit.tournaments.execution.admission import probe_boards


def manifest(stored: dict[str, Any]) -> dict[str, Any]:
    """Its journal numbers the distinct boards in the order of their digests."""
    boards = [Board(rows.split(), target, start) for _, rows, target, start, *_ in stored["boards"]]
    return {
        **stored,
        "origin": {},
        "means": None,
        "extras": {},
        "probe_boards": probe_boards(boards),
        "format_1_boards": sorted({board.digest for board in boards}),
    }


def journal_head(head: list[Any], digests: Sequence[str], terms: str) -> dict[str, Any] | None:
    """None if it names a board that the run does not have."""
    name, seconds, pieces = head
    if any(slot >= len(digests) for slot, *_ in pieces):
        return None
    return {
        "terms": terms,
        "entrant": name,
        "seconds": seconds,
        "games": [(digests[slot], first, count) for slot, first, count, _ in pieces],
        "columns": {"queries": "<i4", "outcome": "u1"},
        "faults": [(digests[slot], *fault) for slot, _, _, faults in pieces for fault in faults],
    }
