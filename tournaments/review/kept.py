"""Tallies kept in the run's folder, so that a review goes on where it stopped."""

import contextlib
import json
import zlib
from collections.abc import Iterable

from mazekit.game.seeds import derive
from mazekit.tournaments.review import decisions
from mazekit.tournaments.review.tally import Tally
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import StoredGame

_FORMAT = 2
"""Raise it when a tally's fields or their meaning change."""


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
                    tallies[key] = Tally.from_json(fields)
        return tallies

    def add(self, tallies: Iterable[tuple[int, Tally]]) -> None:
        """A run that cannot be written to is reviewed all the same."""
        texts = [json.dumps(item, separators=(",", ":")).encode() for item in tallies]
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(exist_ok=True)
            with self._path.open("ab") as file:
                file.write(b"".join(b"\n%s %s" % (_checksum(text), text) for text in texts))


def key_of(game: StoredGame) -> int:
    """It changes with the game, and when a table is solved for its board."""
    moves = zlib.crc32(game.stored_choices or b"")
    is_exact = decisions.EVALUATOR.is_exact(game.board)
    return derive(game.seeds, game.limits.max_queries, game.result.queries, moves, is_exact)


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)
