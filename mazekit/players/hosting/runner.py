"""Whatever plays an entrant's games in this process or from it."""

import time
from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from mazekit.game.board import Board
from mazekit.game.result import (
    OUTCOMES,
    GameResult,
    GameResults,
    Limits,
    Outcome,
    PackedChoices,
    Recording,
    pack_choices,
)
from mazekit.game.seeds import GameSeeds, board_seeds, draws
from mazekit.players.hosting import janitor
from mazekit.players.hosting.meter import Usage


class GameRunner(ABC):
    def __init__(self, limits: Limits) -> None:
        self.limits = limits

    @abstractmethod
    def play(
        self, board: Board, seeds: GameSeeds, recording: Recording | None = None
    ) -> GameResult:
        """One game. Whatever the player does wrong is in the result, not raised."""

    def play_repeats(self, board: Board, seed: int, repeats: range, deadline: float) -> GameResults:
        """At least the first of these games, and more until the `time.monotonic` deadline."""
        queries, outcomes, faults = [], [], {}
        counts, choices = [], bytearray()
        streams = (draws(key, repeats).tolist() for key in board_seeds(seed, board))
        for repeat, dice_key, own in zip(repeats, *streams, strict=True):
            recording = Recording()
            result = self.play(board, GameSeeds(dice_key, own), recording)
            counts.append(len(recording.choices))
            choices += recording.choices
            solved = result.outcome is Outcome.SOLVED
            queries.append(result.queries if solved else self.limits.max_queries)
            outcomes.append(OUTCOMES.index(result.outcome))
            if result.message:
                faults[repeat] = result
            if time.monotonic() > deadline:
                break
        packed = PackedChoices(np.array(counts, np.int32), pack_choices(choices))
        return GameResults(
            np.array(queries, np.int32), np.array(outcomes, np.uint8), faults, packed
        )

    def tidy(self) -> None:  # noqa: B027
        """Clear away what finished games left behind."""

    def close(self) -> None:  # noqa: B027
        """End every process that this player started."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Attempt(NamedTuple):
    result: GameResult
    usage: Usage
    is_doubtful: bool = False
    """It was lost in a way that need not be this game's fault."""


class ProcessRunner(GameRunner):
    """What the runners of programs and of classes have in common."""

    def __init__(self, limits: Limits, echo: bool) -> None:
        super().__init__(limits)
        self._echo = echo
        self._tag = janitor.player_tag()
        self._usages: list[Usage] = []

    @abstractmethod
    def _attempt(self, board: Board, seeds: GameSeeds, recording: Recording) -> Attempt:
        """After a doubtful attempt, the next one has a new process."""

    def play(
        self, board: Board, seeds: GameSeeds, recording: Recording | None = None
    ) -> GameResult:
        recording = recording or Recording()
        attempt = self._attempt(board, seeds, recording)
        if attempt.is_doubtful and not self._echo:  # whoever watches a game wants that very one
            recording.choices.clear()
            if recording.stderr:
                recording.stderr.clear()
            attempt = self._attempt(board, seeds, recording)
        self._usages.append(attempt.usage)
        return attempt.result

    def play_repeats(self, board: Board, seed: int, repeats: range, deadline: float) -> GameResults:
        self._usages.clear()
        played = super().play_repeats(board, seed, repeats, deadline)
        return played._replace(resources=np.array(self._usages, np.float32))
