"""Playing a few stored games again, which shows a change in any repeatable player.

No list of a player's files is complete, so fingerprints alone cannot keep two versions apart.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from mazekit.errors import InputError, PlayerChanged
from mazekit.game.result import QUERY_LIMIT_CODE, SOLVED_CODE, TIMEOUT_CODE
from mazekit.progress import Progress
from mazekit.tournaments.execution.batches import FileChanged, GameRange
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.storage.resuming import cannot_resume

_SECONDS_ON_RESUME, _SECONDS_AT_END = 3.0, 0.3
_FEWEST_ON_RESUME, _FEWEST_AT_END, _MOST_GAMES = 6, 2, 300
_GAMES_WHEN_IN_DOUBT = 12
_LONG_QUANTILE = 0.95
# `srand(time(0))` repeats itself within one second.
_CLOCK_SEED_SECONDS = 1.1

Game = TypeVar("Game")
Ending = TypeVar("Ending")
RowAndRepeat = tuple[int, int]


class Recheck(ABC, Generic[Game, Ending]):
    """A subclass knows where the games are stored: in a run's journal, or in a tuning's search."""

    def __init__(self, name: str, progress: Progress) -> None:
        self.name, self._progress = name, progress

    @abstractmethod
    def _sample(self, count: int) -> list[Game]:
        """Spread over all stored games, but for those that ran out of time."""

    @abstractmethod
    def _seconds_a_game(self) -> float: ...

    @abstractmethod
    def _play(self, games: Sequence[Game]) -> dict[Game, Ending]: ...

    @abstractmethod
    def _differs(self, game: Game, ending: Ending) -> bool:
        """From the stored one. A time-out may be the machine's doing, and so proves nothing."""

    @abstractmethod
    def _name_of(self, game: Game) -> str: ...

    def before_resuming(self) -> None:
        """Refuse a player that has stored games, and now plays others."""
        games = self._affordable(_SECONDS_ON_RESUME, _FEWEST_ON_RESUME)
        try:
            changed = self._changed(games)
        except FileChanged as error:
            raise cannot_resume(
                [f"the strategy {self.name}: {error.args[0]} has changed"]
            ) from None
        if not games:
            self._cannot_tell("has only games that ran out of time")
        elif changed is None:
            self._cannot_tell("does not repeat its games")
        elif changed:
            raise InputError(
                f"cannot resume: {self.name} now plays other games than the stored ones, such as "
                f"{self._name_of(changed[0])}. It has changed, or a file that it reads has.\n"
                "Use a new --out. If only chance makes it differ, resume with --no-recheck."
            )

    def _affordable(self, seconds: float, fewest: int) -> list[Game]:
        count = np.clip(seconds / max(self._seconds_a_game(), 1e-6), fewest, _MOST_GAMES)
        return self._sample(int(count))

    def _changed(self, games: Sequence[Game]) -> list[Game] | None:
        """Games that now differ from the stored ones; None if they also differ from each other."""
        suspects = self._differing(games, self._play(games))
        if not suspects:
            return []
        some = suspects[:_FEWEST_ON_RESUME]
        witnesses = list(dict.fromkeys([*some, *self._sample(_GAMES_WHEN_IN_DOUBT)]))
        first = {game: self._play_alone(game) for game in witnesses}
        time.sleep(_CLOCK_SEED_SECONDS)
        is_repeatable = all(self._play_alone(game) == first[game] for game in witnesses)
        return self._differing(witnesses, first) if is_repeatable else None

    def _differing(self, games: Sequence[Game], endings: Mapping[Game, Ending]) -> list[Game]:
        return [game for game in games if self._differs(game, endings[game])]

    def _play_alone(self, game: Game) -> Ending:
        """So that no other game can disturb it."""
        return self._play([game])[game]

    def _cannot_tell(self, reason: str) -> None:
        self._progress.note(
            f"Note: {self.name} {reason}, so a change in it cannot be ruled out. "
            "The run holds the games as they were played."
        )


class _Ending(NamedTuple):
    outcome: int
    queries: int
    choices: bytes | None


class JournalRecheck(Recheck[RowAndRepeat, _Ending]):
    def __init__(self, results: Results, entrant: int, rounds: Rounds, progress: Progress) -> None:
        self._results, self._index, self._rounds = results, entrant, rounds
        self._entrant = results.plan.entrants[entrant]
        super().__init__(self._entrant.name, progress)

    def after_playing(self, was_parallel: bool) -> bool:
        """Whether it repeats its games. It refuses a run with an old and a new version's."""
        name, lost = self.name, self._sample(_FEWEST_AT_END, faults=True)
        for game in lost if was_parallel else ():
            if self._play_alone(game).outcome == SOLVED_CODE:
                self._progress.note(
                    f"Warning: {name} lost {self._name_of(game)}, but wins it when it is played "
                    "again alone. Games that run side by side may share a file in their folder; "
                    "for a program, exec-copy: in place of exec: gives each game its own."
                )
                return False
        games = self._affordable(_SECONDS_AT_END, _FEWEST_AT_END)
        games = sorted({*games, *self._long_win()}, key=self._place_in_play)
        changed = self._changed(games)
        if changed and len(changed) > 1 and games[-1] not in changed:
            raise PlayerChanged(
                f"{name} changed during the run, or a file that it reads did: it repeats its last "
                f"games, but not earlier ones, such as {self._name_of(changed[0])}.\n"
                "If only chance makes it differ, resume with --no-recheck."
            )
        if changed != []:
            self._cannot_tell("does not repeat its games")
        return changed == []

    def _seconds_a_game(self) -> float:
        played = int(self._results.is_played(self._index)[self._results.plan.first_rows].sum())
        return float(self._results.seconds[self._index] / max(1, played))

    def _sample(self, count: int, faults: bool = False) -> list[RowAndRepeat]:
        """Spread evenly from the first game played to the last; or over those lost by a fault."""
        plan = self._results.plan
        outcomes = self._results.outcomes(self._index)[plan.first_rows]
        is_fit = self._results.is_played(self._index)[plan.first_rows] & (outcomes != TIMEOUT_CODE)
        fit = np.flatnonzero(is_fit & (outcomes > QUERY_LIMIT_CODE) if faults else is_fit)
        picked = fit[np.linspace(0, len(fit) - 1, min(count, len(fit))).astype(int)].tolist()
        return [(int(plan.first_rows[game // plan.games]), game % plan.games) for game in picked]

    def _long_win(self) -> list[RowAndRepeat]:
        """A player that searches by the clock may well repeat its short games."""
        wins = np.argwhere(self._results.outcomes(self._index) == SOLVED_CODE)
        if not len(wins):
            return []
        by_length = wins[np.argsort(self._results.queries(self._index)[*wins.T], kind="stable")]
        row, repeat = by_length[int(_LONG_QUANTILE * len(wins))].tolist()
        return [(row, repeat)]

    def _place_in_play(self, game: RowAndRepeat) -> tuple[int, int]:
        return int(self._results.plan.slots[game[0]]), game[1]

    def _play(self, games: Sequence[RowAndRepeat]) -> dict[RowAndRepeat, _Ending]:
        boards, endings = self._results.plan.boards, {}
        ranges = [GameRange(row, boards[row].board, range(at, at + 1)) for row, at in games]
        for batch in self._rounds.stream([(self._entrant, ranges)]):
            for row, repeat, played in batch.pieces:
                moves = played.choices.of_game(0) if played.choices else None
                ending = _Ending(int(played.outcomes[0]), int(played.queries[0]), moves)
                endings[row, repeat] = ending
        return endings

    def _differs(self, game: RowAndRepeat, ending: _Ending) -> bool:
        results, index = self._results, self._index
        moves = results.choices(index, *game) or ending.choices
        stored = _Ending(results.outcomes(index)[game], results.queries(index)[game], moves)
        return ending.outcome != TIMEOUT_CODE and ending != stored

    def _name_of(self, game: RowAndRepeat) -> str:
        return f"{self._results.plan.boards[game[0]].name}, repeat {game[1]}"
