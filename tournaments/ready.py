"""The one way from a player as the user named it to one that can play, for every command."""

from collections.abc import Iterable, Sequence

from mazekit.game.board import Board
from mazekit.game.seeds import derive
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.progress import Progress
from mazekit.tournaments.setup.entrant_settings import configured
from mazekit.tournaments.setup.settings import Settings


def ready(
    entrant: Entrant, settings: Settings, progress: Progress, boards: Sequence[Board] = ()
) -> Entrant:
    """With the project's inputs, languages and sandbox, its version fixed, and built.

    Raises `BuildError` if its own source is at fault, and else another `InputError`.
    """
    entrant = configured(entrant, settings)
    if isinstance(entrant, BuiltinEntrant):
        entrant.prepare(boards, progress)
        return entrant
    return entrant.checked(boards, progress)


def seed_of(players: Iterable[Entrant], *details: object) -> int:
    """The default seed of a duel or a tuning of these ready players, in any order.

    So the same question gets the same answer, and no version meets the boards it was mended on.
    """
    return derive("players", *sorted(player.digest for player in players), *details) % 10**9
