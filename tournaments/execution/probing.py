"""Checking entrants."""

from collections.abc import Sequence

from mazekit.game.board import Board
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Progress


def checked_apart(
    entrants: Sequence[Entrant], boards: Sequence[Board], progress: Progress, jobs: int | None = 1
) -> list[Entrant]:
    return [entrant.admitted(boards, progress) for entrant in entrants]
