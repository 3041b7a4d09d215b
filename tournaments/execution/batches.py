"""The unit of work: some games of one entrant. This is the side that runs in a worker."""

import logging
import threading
import time
from typing import NamedTuple

from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.result_arrays import GameResults
from mazekit.strategies.entrants.entrant import Entrant
from mazekit.strategies.runner import GameRunner

BATCH_SECONDS = 0.25
"""A batch ends with the game that passes this, so little is lost when a run is cut short."""

_TIDY_SECONDS = 3.0
_SEATS = 2  # the search for regret alternates between two entrants
_log = logging.getLogger(__name__)


class GameRange(NamedTuple):
    """Consecutive repeats on one board."""

    slot: int
    board: Board
    repeats: range


class Batch(NamedTuple):
    entrant: Entrant
    stretches: list[GameRange]
    seed: int
    limits: Limits


class RangeResults(NamedTuple):
    slot: int
    first_repeat: int
    played: GameResults


class BatchResult(NamedTuple):
    """The results of the first games of a batch, in its order."""

    entrant_name: str
    pieces: list[RangeResults]
    seconds: float

    @property
    def games(self) -> int:
        return sum(len(piece.played.queries) for piece in self.pieces)


class _RunnerCache:
    """One thread's latest players, kept from batch to batch since starting one can be slow."""

    def __init__(self) -> None:
        self._seated: list[tuple[Entrant, Limits, GameRunner]] = []
        self._tidied_at = time.monotonic()
        self.in_use = threading.Lock()

    def player_for(self, entrant: Entrant, limits: Limits) -> GameRunner:
        if time.monotonic() > self._tidied_at + _TIDY_SECONDS:
            for *_, player in self._seated:
                player.tidy()
            self._tidied_at = time.monotonic()
        for *occupant, player in self._seated:
            if occupant == [entrant, limits]:
                return player
        self.vacate(keep=_SEATS - 1)
        self._seated.append((entrant, limits, player := entrant.runner(limits)))
        _log.info("playing %s", entrant.name)
        return player

    def vacate(self, keep: int = 0) -> None:
        while len(self._seated) > keep:
            *_, player = self._seated.pop(0)
            player.close()


_benches: dict[int, _RunnerCache] = {}


def play_batch(batch: Batch) -> BatchResult:
    bench = _benches.setdefault(threading.get_ident(), _RunnerCache())
    with bench.in_use:
        player = bench.player_for(batch.entrant, batch.limits)
        started = time.monotonic()
        pieces = _play_until(player, batch, started + BATCH_SECONDS)
    report = BatchResult(batch.entrant.name, pieces, time.monotonic() - started)
    batch.entrant.check_unchanged()
    _log.info("%s: %d games in %.3f s", report.entrant_name, report.games, report.seconds)
    return report


def _play_until(player: GameRunner, batch: Batch, deadline: float) -> list[RangeResults]:
    pieces = []
    for slot, board, repeats in batch.stretches:
        while repeats:
            played = player.play_repeats(board, batch.seed, repeats, deadline)
            pieces.append(RangeResults(slot, repeats.start, played))
            repeats = repeats[len(played.queries) :]
            if time.monotonic() > deadline:
                return pieces
    return pieces


def close_players() -> None:
    """On a shared cluster another run may be in the middle of a game, so each waits its turn."""

    def close(bench: _RunnerCache) -> None:
        with bench.in_use:
            bench.vacate()

    for bench in list(_benches.values()):
        if bench.in_use.locked():
            threading.Thread(target=close, args=(bench,), daemon=True).start()
        else:
            close(bench)
