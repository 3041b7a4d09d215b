"""Tallies kept in the run's folder, so that a review goes on where it stopped."""

import contextlib
import json
import zlib
from collections.abc import Iterable
from typing import Any

from mazekit.game.seeds import derive
from mazekit.tournaments.luck import GameLuck
from mazekit.tournaments.review import decisions
from mazekit.tournaments.review.decisions import Mistake
from mazekit.tournaments.review.loops import Loop
from mazekit.tournaments.review.tally import Candidate, Subtotal, Tally
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import StoredGame

_FORMAT = 3
"""Raise it when the rows or their meaning change. Tallies of another format are worked out anew."""


class KeptTallies:
    """A line for each game, with a checksum. One that is damaged or missing is worked out again."""

    def __init__(self, folder: RunFolder, entrant_name: str) -> None:
        terms = _FORMAT, decisions.EVALUATOR.identity, decisions.ESTIMATE_NOISE, ascii(entrant_name)
        self._path = folder.work / f"review-{derive(*terms):016x}.txt"

    def read(self) -> dict[int, Tally]:
        tallies = {}
        with contextlib.suppress(OSError):
            for line in self._path.read_bytes().splitlines():
                checksum, _, text = line.partition(b" ")
                if checksum == _checksum(text):
                    key, fields = json.loads(text)
                    tallies[key] = _from_json(fields)
        return tallies

    def add(self, tallies: Iterable[tuple[int, Tally]]) -> None:
        """A run that cannot be written to is reviewed all the same."""
        items = ([key, _as_json(tally)] for key, tally in tallies)
        texts = [json.dumps(item, separators=(",", ":")).encode() for item in items]
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(exist_ok=True)
            with self._path.open("ab") as file:
                file.write(b"".join(b"\n%s %s" % (_checksum(text), text) for text in texts))


def _as_json(tally: Tally) -> dict[str, object]:
    """Records of which a game has many are rows."""
    return {
        "exact": tally.exact,
        "played": tally.played,
        "judged": tally.judged,
        "luck": tally.luck,
        "reference": tally.reference,
        "within_noise": tally.within_noise,
        "subtotals": tally.subtotals,
        "candidates": tally.candidates,
        "queries_in_loops": tally.queries_in_loops,
        "longest_loop": tally.longest_loop,
    }


def _from_json(stored: dict[str, Any]) -> Tally:
    return Tally(
        exact=stored["exact"],
        played=stored["played"],
        judged=stored["judged"],
        luck=GameLuck(*stored["luck"]),
        reference=stored["reference"],
        within_noise=stored["within_noise"],
        subtotals=[Subtotal(*row) for row in stored["subtotals"]],
        candidates=[
            Candidate(Mistake(*mistake), situation, drawing)
            for mistake, situation, drawing in stored["candidates"]
        ],
        queries_in_loops=stored["queries_in_loops"],
        longest_loop=Loop(*stored["longest_loop"]) if stored["longest_loop"] else None,
    )


def key_of(game: StoredGame) -> int:
    """It changes with the game, and when a table is solved for its board."""
    moves = zlib.crc32(game.stored_choices or b"")
    is_exact = decisions.EVALUATOR.is_exact(game.board)
    return derive(game.seeds, game.limits.max_queries, game.result.queries, moves, is_exact)


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)
