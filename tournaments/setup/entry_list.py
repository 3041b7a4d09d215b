"""Who plays a run: the strategies that are named, and a resumed run's own."""

from collections.abc import Sequence
from dataclasses import replace

from mazekit.players.entrants.entrant import Entrant
from mazekit.players.entrants.source import SourceEntrant
from mazekit.progress import Progress
from mazekit.tournaments.setup.entrant_settings import configured, run_build_step
from mazekit.tournaments.setup.settings import Settings


def with_entrants(
    settings: Settings, entered: Sequence[Entrant], known: Sequence[Entrant], progress: Progress
) -> Settings:
    """A resumed run had `entered` last time, and holds games of all that are `known`."""
    before = {entrant.name: entrant for entrant in known}
    named = settings.strategies or [entrant for entrant in entered if not entrant.submission]
    # On a resume, a build would change the very program whose games are stored.
    if not known or any(entrant.name not in before for entrant in named):
        run_build_step(settings, progress)
    if settings.sandbox is None and any(e.is_sandboxed and not e.submission for e in known):
        settings = replace(settings, sandbox=True)
    entrants = [_as_before(configured(e, settings), before.get(e.name)) for e in named]
    edited = {e.file for e in entrants if isinstance(e, SourceEntrant) and e.is_outdated()}
    for file in sorted(edited):
        progress.note(f"{file} has been edited; the run keeps to the version it has.")
    return replace(settings, strategies=tuple(entrants) or None)


def _as_before(entrant: Entrant, before: Entrant | None) -> Entrant:
    if before is None:
        return entrant
    entrant = entrant.resuming(before)
    return entrant.with_generation(before.generation) if before.generation else entrant
