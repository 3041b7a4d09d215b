"""Checking entrants, with the probe games of users' code played in workers like any other game."""

from collections.abc import Sequence
from functools import partial

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.fingerprint.probes import largest
from mazekit.progress import Progress, Silent
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.workers import parallel_map


def checked_apart(
    entrants: Sequence[Entrant], boards: Sequence[Board], progress: Progress, jobs: int | None = 1
) -> list[Entrant]:
    """Each one `checked`; or the `InputError` of the first that cannot play."""
    ready, places = list(entrants), []
    for at, entrant in enumerate(entrants):
        if entrant.plays_probe_games:
            entrant.prepare(boards, progress)
            places.append(at)
        else:
            ready[at] = entrant.checked(boards, progress)
    if not places:
        return ready
    with LocalPool(jobs) as pool:
        probed = _in_workers([ready[at] for at in places], [largest(boards)], pool)
        for at, checked in zip(places, probed, strict=True):
            # A player that kills its worker is checked without games, and loses them later.
            checked = checked or _in_workers([ready[at]], [], pool)[0]
            if isinstance(checked, str):
                raise InputError(checked)
            if checked is None:
                raise InputError(f"{ready[at].name} kills the process that loads it")
            ready[at] = checked
    return ready


def _in_workers(
    entrants: list[Entrant], boards: list[Board], pool: LocalPool
) -> list[Entrant | str | None]:
    results = dict(parallel_map(partial(_checked, boards), entrants, pool, skip_deadly=True))
    return [results.get(at) for at in range(len(entrants))]


def _checked(boards: list[Board], entrant: Entrant) -> Entrant | str:
    """A refusal is returned, so that the first entrant's is told, whichever worker is quickest."""
    try:
        return entrant.checked(boards, Silent())
    except InputError as error:
        return str(error)
