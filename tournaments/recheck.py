"""Playing a few stored games again, which shows a change in any repeatable player.

No list of a player's files is complete, so fingerprints alone cannot keep two versions apart.
"""

import time
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError, PlayerChanged
from mazekit.game.result import QUERY_LIMIT_CODE, SOLVED_CODE, TIMEOUT_CODE
from mazekit.progress import Progress
from mazekit.tournaments.execution.batches import GameRange
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.storage.results import Results

_SECONDS_ON_RESUME, _SECONDS_AT_END = 2.0, 0.2
_FEWEST_GAMES, _MOST_GAMES = 2, 24
_GAMES_WHEN_IN_DOUBT = 12
# `srand(time(0))` repeats itself within one second.
CLOCK_SEED_SECONDS = 1.1

RowAndRepeat = tuple[int, int]


class _Ending(NamedTuple):
    outcome: int
    queries: int
    choices: bytes | None

    def matches(self, stored: "_Ending") -> bool:
        """A time-out may be the machine's doing, and so proves nothing."""
        if self.outcome == TIMEOUT_CODE:
            return True
        return self[:2] == stored[:2] and stored.choices in (None, self.choices)


class Recheck:
    def __init__(self, results: Results, entrant: int, rounds: Rounds, progress: Progress) -> None:
        self._results, self._index, self._rounds = results, entrant, rounds
        self._entrant, self._progress = results.plan.entrants[entrant], progress

    def before_resuming(self) -> None:
        """Refuse an entrant that now plays other games than the stored ones."""
        name, games = self._entrant.name, self._sample(self._affordable(_SECONDS_ON_RESUME))
        if not games:
            if self._results.is_played(self._index).any():
                self._cannot_tell("has only games that ran out of time")
            return
        if not (differing := self._differing(self._play(games))):
            return
        if self._repeatable_differences(games) is None:
            self._cannot_tell("does not repeat its games")
            return
        raise InputError(
            f"cannot resume: {name} now plays other games than the stored ones, such as "
            f"{self._name_of(differing[0])}. It has changed, or a file that it reads has.\n"
            "Use a new --out. If only chance makes it differ, resume with --no-recheck."
        )

    def after_playing(self, was_parallel: bool) -> None:
        """Refuse games that are an old and a new version's, and explain other differences."""
        name, games = self._entrant.name, self._sample(self._affordable(_SECONDS_AT_END))
        lost = [game for game in self._sample(_FEWEST_GAMES, faults=True) if game not in games]
        # A game that was lost through another's doing is won only alone.
        endings = self._play([*lost, *filter(self._is_fault, games)])
        others = [game for game in games if game not in endings]
        if not self._differing(endings | self._play_together(others)):
            return
        endings = self._play(others) | endings
        if not (differing := self._differing(endings)):
            return
        recovered = [
            g for g in differing if self._is_fault(g) and endings[g].outcome == SOLVED_CODE
        ]
        games = [game for game in self._sample(_GAMES_WHEN_IN_DOUBT) if game not in recovered]
        changed = self._repeatable_differences(games or recovered)
        if changed and len(changed) > 1 and games and games[-1] not in changed and not recovered:
            raise PlayerChanged(
                f"{name} changed during the run, or a file that it reads did: it repeats its last "
                f"games, but not earlier ones, such as {self._name_of(changed[0])}.\n"
                "If only chance makes it differ, resume with --no-recheck."
            )
        if changed is None and not (recovered and was_parallel):
            self._cannot_tell("does not repeat its games")
        elif recovered:
            cause = (
                "Games that run side by side may share a file, such as a temporary one in their "
                "folder; for a program, exec-copy: in place of exec: gives each game its own."
                if was_parallel
                else "It depends on more than the game, or it changed during the run."
            )
            self._progress.note(
                f"Warning: {name} lost {self._name_of(recovered[0])}, "
                f"but wins it when it is played again alone. {cause}"
            )
        else:
            self._progress.note(
                f"Warning: {name} now plays another game on {self._name_of(differing[0])}. It may "
                "have changed during the run, or depend on time or on other games."
            )

    def _cannot_tell(self, reason: str) -> None:
        self._progress.note(
            f"Note: {self._entrant.name} {reason}, so a change in it cannot be ruled out. "
            "The run holds the games as they were played."
        )

    def _affordable(self, seconds: float) -> int:
        played = int(self._results.is_played(self._index)[self._results.plan.first_rows].sum())
        each = self._results.seconds[self._index] / max(1, played)
        return int(np.clip(seconds / max(each, 1e-6), _FEWEST_GAMES, _MOST_GAMES))

    def _sample(self, count: int, faults: bool = False) -> list[RowAndRepeat]:
        """Spread evenly from the first game played to the last; or over those lost by a fault."""
        plan = self._results.plan
        outcomes = self._results.outcomes(self._index)[plan.first_rows]
        is_fit = self._results.is_played(self._index)[plan.first_rows] & (outcomes != TIMEOUT_CODE)
        fit = np.flatnonzero(is_fit & (outcomes > QUERY_LIMIT_CODE) if faults else is_fit)
        picked = fit[np.linspace(0, len(fit) - 1, min(count, len(fit))).astype(int)].tolist()
        return [(int(plan.first_rows[game // plan.games]), game % plan.games) for game in picked]

    def _play(self, games: list[RowAndRepeat]) -> dict[RowAndRepeat, _Ending]:
        """One at a time, so that no game can disturb another."""
        return {game: self._play_together([game])[game] for game in games}

    def _play_together(self, games: list[RowAndRepeat]) -> dict[RowAndRepeat, _Ending]:
        boards, endings = self._results.plan.boards, {}
        ranges = [GameRange(row, boards[row].board, range(at, at + 1)) for row, at in games]
        for batch in self._rounds.stream([(self._entrant, ranges)]):
            for row, repeat, played in batch.pieces:
                moves = played.choices.of_game(0) if played.choices else None
                ending = _Ending(int(played.outcomes[0]), int(played.queries[0]), moves)
                endings[row, repeat] = ending
        return endings

    def _differing(self, endings: dict[RowAndRepeat, _Ending]) -> list[RowAndRepeat]:
        results, index = self._results, self._index
        outcomes, queries = results.outcomes(index), results.queries(index)
        return [
            game
            for game, ending in endings.items()
            if not ending.matches(
                _Ending(int(outcomes[game]), int(queries[game]), results.choices(index, *game))
            )
        ]

    def _repeatable_differences(self, games: list[RowAndRepeat]) -> list[RowAndRepeat] | None:
        """Those that differ from the stored ones; None if they also differ from each other."""
        first = self._play(games)
        time.sleep(CLOCK_SEED_SECONDS)
        return self._differing(first) if self._play(games) == first else None

    def _is_fault(self, game: RowAndRepeat) -> bool:
        return bool(self._results.outcomes(self._index)[game] > QUERY_LIMIT_CODE)

    def _name_of(self, game: RowAndRepeat) -> str:
        return f"{self._results.plan.boards[game[0]].name}, repeat {game[1]}"
