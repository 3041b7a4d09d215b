"""The one way from a player as the user named it to one that can play, for every command."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import MEGABYTE, expand_home
from mazekit.game.board import Board
from mazekit.game.seeds import derive
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant, parse_entrant
from mazekit.players.entrants.program import ProgramEntrant
from mazekit.players.entrants.source import SourceEntrant
from mazekit.progress import Progress
from mazekit.tournaments.setup.settings import PROJECT_FILE, Settings

_BUILD_SECONDS, _BUILD_MEGABYTES = 3600, 16_384
_LAST_LINES_SHOWN = 200


def ready(
    entrant: Entrant, settings: Settings, progress: Progress, boards: Sequence[Board] = ()
) -> Entrant:
    """With the project's inputs, languages and sandbox, its version fixed, and built.

    Raises `BuildError` if its own source is at fault, and else another `InputError`.
    """
    return _at_its_version(configured(entrant, settings), progress).ready(boards, progress)


def ready_for_many_games(
    entrants: Sequence[Entrant], settings: Settings, progress: Progress, boards: Sequence[Board]
) -> list[Entrant]:
    """For a command that keeps no run. The config's `build:` comes first."""
    if not all(isinstance(entrant, BuiltinEntrant) for entrant in entrants):
        run_build_step(settings, progress)
    return [ready(each, settings, progress, boards).admitted(boards, progress) for each in entrants]


def as_in_project(settings: Settings) -> Settings:
    """For a command that takes nothing else from a project: how that builds and runs players."""
    if not Path(PROJECT_FILE).is_file():
        return settings
    from mazekit.tournaments.setup.config import read_config  # loads the YAML reader

    own = read_config(Path(PROJECT_FILE))
    if not own.solution:
        return settings
    return settings.over(
        Settings(
            with_inputs=own.with_inputs,
            languages=own.languages,
            build=own.build,
            sandbox=own.sandbox,
        )
    )


def with_entrants(
    settings: Settings, entered: Sequence[Entrant], known: Sequence[Entrant], progress: Progress
) -> Settings:
    """A run's players, not built yet. A resumed one had `entered`, and has games of all `known`."""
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
    entrants = [_at_its_version(entrant, progress) for entrant in entrants]
    return replace(settings, strategies=tuple(entrants) or None)


def configured(entrant: Entrant, settings: Settings) -> Entrant:
    """With the config's languages and inputs, and in or out of the sandbox if that is said."""
    if isinstance(entrant, BuiltinEntrant):
        return entrant
    if settings.sandbox is not None:
        entrant = replace(entrant, is_sandboxed=settings.sandbox)
    if entrant.fingerprint:  # it is stored, or ready
        return entrant
    if settings.languages and isinstance(entrant, SourceEntrant | ProgramEntrant):
        # They may turn ./sol.rb from a program into a source file.
        anew = parse_entrant(entrant.spec, entrant.name, entrant.folder, settings.languages)
        if isinstance(anew, SourceEntrant) and not getattr(entrant, "snapshot", None):
            entrant = replace(anew, inputs=entrant.inputs, is_sandboxed=entrant.is_sandboxed)
    for listed in settings.with_inputs or ():
        if not entrant.inputs and listed.subject == entrant.subject:
            start = os.path.relpath(listed.folder, entrant.folder)
            inputs = [os.path.normpath(start / expand_home(each)) for each in listed.inputs]
            entrant = entrant.with_inputs(inputs)
    return entrant


def _at_its_version(entrant: Entrant, progress: Progress) -> Entrant:
    if not isinstance(entrant, SourceEntrant) or entrant.snapshot or not entrant.names_a_run:
        return entrant
    from mazekit.tournaments.project.versions import kept_snapshot  # one game must start at once

    return entrant.at_version(kept_snapshot(entrant, progress), ())


def _as_before(entrant: Entrant, before: Entrant | None) -> Entrant:
    if before is None:
        return entrant
    entrant = entrant.resuming(before)
    if isinstance(entrant, SourceEntrant):
        return entrant.watching_again()
    return entrant.with_generation(before.generation) if before.generation else entrant


def run_build_step(settings: Settings, progress: Progress) -> None:
    """A config's `build:`, if it has one."""
    if not (step := settings.build):
        return
    from mazekit.players.hosting.bounded import run_bounded
    from mazekit.players.hosting.sandbox import Sandbox

    progress.note(f"Building: {step.command}")
    folder = step.folder.absolute()
    sandbox = Sandbox(writable=(folder,)) if settings.sandbox else None
    shell = ["/bin/sh", "-c", step.command]
    ending, output = run_bounded(
        shell, folder, sandbox, _BUILD_SECONDS, _BUILD_MEGABYTES, 16 * MEGABYTE
    )
    if ending:
        cause = ending if isinstance(ending, str) else f"it exited with code {ending}"
        lines = output.splitlines()[-_LAST_LINES_SHOWN:]
        raise InputError("\n".join([f"the build failed: {cause}", *lines]))


def seed_of(players: Iterable[Entrant], *details: object) -> int:
    """The default seed of a duel or a tuning of these ready players, in any order.

    So the same question gets the same answer, and no version meets the boards it was mended on.
    """
    return derive("players", *sorted(player.digest for player in players), *details) % 10**9
