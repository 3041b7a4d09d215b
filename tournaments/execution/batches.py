"""The unit of work: some games of one entrant. This is the side that runs in a worker."""

import logging
import threading
import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import OUTCOMES, GameResult, GameResults, Limits, PackedChoices
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.hosting.runner import GameRunner

BATCH_SECONDS = 0.25
"""A batch ends with the game that passes this, so little is lost when a run is cut short."""

_TIDY_SECONDS = 3.0
_RUNNERS_KEPT = 2  # a duel, or the search for regret, alternates between two entrants
_log = logging.getLogger(__name__)


class GameRange(NamedTuple):
    """Consecutive repeats on one board."""

    slot: int
    """The caller's number for the board, which comes back with the results."""
    board: Board
    repeats: range


@dataclass(frozen=True)
class Batch:
    entrant: Entrant
    ranges: list[GameRange]
    seed: int
    limits: Limits

    def __call__(self) -> "BatchResult":
        return _play_batch(self)


class RangeResults(NamedTuple):
    slot: int
    first_repeat: int
    played: GameResults


def lost_games(games: GameRange, fault: GameResult, limits: Limits) -> RangeResults:
    """Games that ended by this fault before their first query."""
    count = len(games.repeats)
    played = GameResults(
        np.full(count, limits.max_queries, np.int32),
        np.full(count, OUTCOMES.index(fault.outcome), np.uint8),
        dict.fromkeys(games.repeats, fault),
        PackedChoices(np.zeros(count, np.int32), b""),
    )
    return RangeResults(games.slot, games.repeats.start, played)


class BatchResult(NamedTuple):
    """The results of the first games of a batch, in its order."""

    entrant_name: str
    pieces: list[RangeResults]
    seconds: float

    @property
    def games(self) -> int:
        return sum(len(piece.played.queries) for piece in self.pieces)


class _RunnerCache:
    """One thread's latest runners, kept from batch to batch since starting one can be slow."""

    def __init__(self) -> None:
        self._runners: list[tuple[Entrant, Limits, GameRunner]] = []
        self._tidied_at = time.monotonic()
        self.in_use = threading.Lock()

    def runner_for(self, entrant: Entrant, limits: Limits) -> GameRunner:
        if time.monotonic() > self._tidied_at + _TIDY_SECONDS:
            for *_, runner in self._runners:
                runner.tidy()
            self._tidied_at = time.monotonic()
        for *key, runner in self._runners:
            if key == [entrant, limits]:
                return runner
        self.close(keep=_RUNNERS_KEPT - 1)
        self._runners.append((entrant, limits, runner := entrant.runner(limits)))
        _log.info("playing %s", entrant.name)
        return runner

    def close(self, keep: int = 0) -> None:
        while len(self._runners) > keep:
            *_, runner = self._runners.pop(0)
            runner.close()


_caches: dict[int, _RunnerCache] = {}


def _play_batch(batch: Batch) -> BatchResult:
    cache = _caches.setdefault(threading.get_ident(), _RunnerCache())
    try:
        with cache.in_use:
            runner = cache.runner_for(batch.entrant, batch.limits)
            started = time.monotonic()
            pieces = _play_until(runner, batch, started + BATCH_SECONDS)
    except InputError:
        batch.entrant.check_unchanged()  # a program cannot start while it is being rebuilt
        raise
    result = BatchResult(batch.entrant.name, pieces, time.monotonic() - started)
    batch.entrant.check_unchanged()
    _log.info("%s: %d games in %.3f s", result.entrant_name, result.games, result.seconds)
    return result


def _play_until(runner: GameRunner, batch: Batch, deadline: float) -> list[RangeResults]:
    pieces = []
    for slot, board, repeats in batch.ranges:
        while repeats:
            played = runner.play_repeats(board, batch.seed, repeats, deadline)
            pieces.append(RangeResults(slot, repeats.start, played))
            repeats = repeats[len(played.queries) :]
            if time.monotonic() > deadline:
                return pieces
    return pieces


def close_runners() -> None:
    """On a shared cluster another run may be in the middle of a game, so each waits its turn."""

    def close(cache: _RunnerCache) -> None:
        with cache.in_use:
            cache.close()

    for cache in list(_caches.values()):
        if cache.in_use.locked():
            threading.Thread(target=close, args=(cache,), daemon=True).start()
        else:
            close(cache)
