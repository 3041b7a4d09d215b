"""Whatever plays an entrant's games in this process or from it."""

import time
from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from mazekit.game.board import Board
from mazekit.game.recording import Recording, pack_choices
from mazekit.game.result import OUTCOMES, GameResult, Limits, Outcome
from mazekit.game.result_arrays import GameResults, PackedChoices
from mazekit.game.seeds import GameSeeds, board_seeds, draws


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
            result = self.play(board, GameSeeds(dice_key, own), recording := Recording())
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
