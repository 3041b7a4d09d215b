"""An entrant's unplayed games, handed out in batches sized by how fast it plays."""

import logging
from collections import Counter, deque

from mazekit.errors import InternalError
from mazekit.game.result import GameResult, Outcome
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.tournaments.execution.batches import (
    BATCH_SECONDS,
    Batch,
    BatchResult,
    GameRange,
    lost_games,
)
from mazekit.tournaments.execution.workers import DEATHS_TO_BLAME_A_TASK

_MOST_GAMES = 200_000
_MOST_BOARDS = 1000
_MOST_GROWTH = 16
_log = logging.getLogger(__name__)


class Backlog:
    def __init__(self, entrant: Entrant) -> None:
        self.entrant = entrant
        self.ranges: deque[GameRange] = deque()
        self._quota = 1
        self._deaths: Counter[tuple[str, int]] = Counter()

    def take(self, most_games: int) -> list[GameRange]:
        taken: list[GameRange] = []
        room = min(self._quota, most_games, _MOST_GAMES)
        while room and self.ranges and len(taken) < _MOST_BOARDS:
            games = self.ranges.popleft()
            taken.append(games._replace(repeats=games.repeats[:room]))
            if games.repeats[room:]:
                self.ranges.appendleft(games._replace(repeats=games.repeats[room:]))
            room -= len(taken[-1].repeats)
        return taken

    def drop_after(self, slot: int, repeat: int) -> None:
        """Give up the ranges that start after this game."""
        self.ranges = deque(r for r in self.ranges if (r.slot, r.repeats.start) < (slot, repeat))

    def settle(self, batch: Batch, result: BatchResult | None) -> BatchResult:
        """Take back the games of a batch that were not played."""
        if result is None:
            result = self._after_death(batch)
        else:
            pace = result.games * BATCH_SECONDS / max(result.seconds, 1e-6)
            self._quota = max(1, int(min(pace, _MOST_GROWTH * self._quota)))
        played, unplayed = result.games, []
        for games in batch.ranges:
            if games.repeats[played:]:
                unplayed.append(games._replace(repeats=games.repeats[played:]))
            played = max(0, played - len(games.repeats))
        self.ranges.extendleft(reversed(unplayed))
        return result

    def _after_death(self, batch: Batch) -> BatchResult:
        """Try again one game at a time; only a game that keeps killing its worker is lost."""
        name = self.entrant.name
        _log.warning("a worker died while playing %s", name)
        self._quota = 1
        _, board, repeats = batch.ranges[0]
        game = board.digest, repeats.start
        is_alone = len(batch.ranges) == len(repeats) == 1
        if is_alone:
            self._deaths[game] += 1
        if not is_alone or self._deaths[game] < DEATHS_TO_BLAME_A_TASK:
            return BatchResult(name, [], 0)
        if isinstance(self.entrant, BuiltinEntrant):
            raise InternalError(f"worker processes keep dying in a game of the built-in {name}")
        fault = GameResult(0, Outcome.CRASHED, "it killed the process that was judging it")
        return BatchResult(name, [lost_games(batch.ranges[0], fault, batch.limits)], 0)
