"""The unit of work: some games of one entrant. This is the side that runs in a worker."""

import logging
import threading
import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError, PlayerChanged
from mazekit.game.board import Board
from mazekit.game.result import OUTCOMES, GameResult, GameResults, Limits, PackedChoices
from mazekit.players.digests import stamp
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.hosting.runner import GameRunner

BATCH_SECONDS = 0.25
"""A batch ends with the game that passes this, so little is lost when a run is cut short."""

_GAMES_THAT_TELL_OUTPUT = 2  # somebody else may save the file during one
_CLOCK_TICK_SECONDS = 0.02
_TIDY_SECONDS = 3.0
_RUNNERS_KEPT = 2  # a duel, or the search for regret, alternates between two entrants
_log = logging.getLogger(__name__)


class FileChanged(PlayerChanged):
    """Its arguments are the file's label and the entrant's name."""

    def __str__(self) -> str:
        return "{} changed while {} was playing".format(*self.args)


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


class _Player:
    """An entrant's runner, which never mixes the games of two versions of its files."""

    def __init__(self, entrant: Entrant, limits: Limits) -> None:
        self.entrant, self.runner = entrant, entrant.runner(limits)
        labels = filter(entrant.may_write, entrant.fingerprint)
        self._outputs = {label: path for label in labels if (path := entrant.file_of(label))}
        """The files in its arguments, less each that one of its first games did not write."""
        self._games_to_watch = _GAMES_THAT_TELL_OUTPUT

    def play(self, batch: Batch) -> BatchResult:
        started = time.monotonic()
        if self._outputs and self._games_to_watch:
            pieces = self._play_one_watched(batch)
        else:
            pieces = _play_until(self.runner, batch, started + BATCH_SECONDS)
        fingerprint = self.entrant.fingerprint
        inputs = {
            label: digest for label, digest in fingerprint.items() if label not in self._outputs
        }
        if changed := self.entrant.changes_since(inputs):
            raise FileChanged(changed[0], self.entrant.name)
        return BatchResult(self.entrant.name, pieces, time.monotonic() - started)

    def _play_one_watched(self, batch: Batch) -> list[RangeResults]:
        before = {label: stamp(path) for label, path in self._outputs.items()}
        time.sleep(_CLOCK_TICK_SECONDS)  # or a write might leave a file's times as they were
        pieces = _play_until(self.runner, batch, deadline=0)
        self._outputs = {
            label: path for label, path in self._outputs.items() if stamp(path) != before[label]
        }
        self._games_to_watch -= 1
        if self._outputs and self._games_to_watch:  # a class may write only as its host starts
            self.runner.close()
            self.runner = self.entrant.runner(batch.limits)
        return pieces


class _PlayerCache:
    """One thread's latest players, kept from batch to batch since starting one can be slow."""

    def __init__(self) -> None:
        self._players: list[_Player] = []
        self._tidied_at = time.monotonic()
        self.in_use = threading.Lock()

    def player_for(self, entrant: Entrant, limits: Limits) -> _Player:
        if time.monotonic() > self._tidied_at + _TIDY_SECONDS:
            for player in self._players:
                player.runner.tidy()
            self._tidied_at = time.monotonic()
        for player in self._players:
            if (player.entrant, player.runner.limits) == (entrant, limits):
                return player
        self.close(keep=_RUNNERS_KEPT - 1)
        self._players.append(_Player(entrant, limits))
        _log.info("playing %s", entrant.name)
        return self._players[-1]

    def close(self, keep: int = 0) -> None:
        while len(self._players) > keep:
            self._players.pop(0).runner.close()


_caches: dict[int, _PlayerCache] = {}


def _play_batch(batch: Batch) -> BatchResult:
    cache = _caches.setdefault(threading.get_ident(), _PlayerCache())
    try:
        with cache.in_use:
            result = cache.player_for(batch.entrant, batch.limits).play(batch)
    except InputError:
        # A program cannot start while it is being rebuilt.
        if changed := batch.entrant.sure_changes_since(batch.entrant.fingerprint):
            raise FileChanged(changed[0], batch.entrant.name) from None
        raise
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

    def close(cache: _PlayerCache) -> None:
        with cache.in_use:
            cache.close()

    for cache in list(_caches.values()):
        if cache.in_use.locked():
            threading.Thread(target=close, args=(cache,), daemon=True).start()
        else:
            close(cache)
