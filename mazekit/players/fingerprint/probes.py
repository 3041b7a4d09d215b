"""The short games that show which files a player reads. Their results count for nothing."""

from collections.abc import Sequence

from mazekit.game.board import Board
from mazekit.game.result import Limits, Outcome
from mazekit.game.seeds import GameSeeds
from mazekit.players.hosting.runner import GameRunner

PROBE_LIMITS = Limits(max_queries=100, seconds=2, megabytes=8192)
EASY_BOARD = Board(("...",) * 3, (1, 1), (1, 2))
"""Nearly any player wins here, and so shows what it writes at the end of a game."""


def largest(boards: Sequence[Board]) -> Board:
    return max(boards, key=lambda board: board.size)


def answers_in_time(runner: GameRunner, board: Board) -> bool:
    return runner.play(board, GameSeeds(0, 0)).outcome is not Outcome.TIMEOUT
