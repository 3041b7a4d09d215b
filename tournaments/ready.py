"""The one way from a player as the user named it to one that can play, for every command."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import MEGABYTE, expand_home
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.seeds import derive
from mazekit.players.digests import still_matches
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.players.entrants.program import COMMAND_PREFIXES, ProgramEntrant, is_source
from mazekit.players.hosting.sandbox import Sandbox
from mazekit.players.sources.languages import extension_of
from mazekit.players.sources.mentions import is_file
from mazekit.progress import Progress
from mazekit.tournaments.setup.settings import PROJECT_FILE, Settings

_BUILD_LIMITS = Limits(seconds=3600, megabytes=16_384)
_LAST_LINES_SHOWN = 200


def ready(
    entrant: Entrant, settings: Settings, progress: Progress, boards: Sequence[Board] = ()
) -> Entrant:
    """With the project's inputs, languages and sandbox, its version fixed, and built.

    Raises `BuildError` if its own source is at fault, and else another `InputError`.
    """
    return _at_its_version(configured(entrant, settings), progress).ready(boards, progress)


def admitted(
    entrant: Entrant, settings: Settings, progress: Progress, boards: Sequence[Board]
) -> Entrant:
    """As `ready`, and loaded or compiled once."""
    return _at_its_version(configured(entrant, settings), progress).admitted(boards, progress)


def ready_for_many_games(
    entrants: Sequence[Entrant], settings: Settings, progress: Progress, boards: Sequence[Board]
) -> list[Entrant]:
    """For a command that keeps no run. The config's `build:` comes first."""
    if not all(isinstance(entrant, BuiltinEntrant) for entrant in entrants):
        run_build_step(settings, progress)
    return [admitted(each, settings, progress, boards) for each in entrants]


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
    entrants = [_as_before(configured(e, settings), before.get(e.name), progress) for e in named]
    edited = {e.file for e in entrants if is_source(e) and _is_edited(e)}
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
    if entrant.fingerprint or (is_source(entrant) and entrant.snapshot):  # it is stored, or ready
        return entrant
    is_command = entrant.spec.startswith(COMMAND_PREFIXES)
    if isinstance(entrant, ProgramEntrant) and settings.languages and not is_command:
        # They may turn ./sol.rb from a program into a source file.
        language = settings.languages.get(extension_of(entrant.file))
        entrant = replace(entrant, language=language, is_source=True) if language else entrant
    for listed in settings.with_inputs or ():
        if not entrant.inputs and listed.subject == entrant.subject:
            start = os.path.relpath(listed.folder, entrant.folder)
            inputs = [os.path.normpath(start / expand_home(each)) for each in listed.inputs]
            entrant = replace(entrant, inputs=tuple(inputs))
    return entrant


def _at_its_version(entrant: Entrant, progress: Progress) -> Entrant:
    if not is_source(entrant) or entrant.snapshot or not entrant.names_a_run:
        return entrant
    from mazekit.tournaments.project.versions import kept_snapshot  # one game must start at once

    return entrant.at_version(kept_snapshot(entrant, progress), ())


def _as_before(entrant: Entrant, before: Entrant | None, progress: Progress) -> Entrant:
    if before is None:
        return entrant
    entrant = entrant.resuming(before)
    if is_source(entrant):
        return _watching_again(entrant)
    if entrant.folder == before.folder:
        note_other_folder(entrant, progress)
    return entrant


def _watching_again(entrant: ProgramEntrant) -> ProgramEntrant:
    """A run does not store what was left out, so a resume looks around its file anew."""
    snapshot = entrant.snapshot
    if not snapshot or entrant.submission or entrant.names_a_run or not is_file(entrant.path):
        return entrant
    from mazekit.players.sources.gathering import watching_neighbours  # it needs Unix

    return replace(entrant, snapshot=watching_neighbours(snapshot, entrant.path, entrant.folder))


def note_other_folder(entrant: Entrant, progress: Progress) -> None:
    """In a copy of a project, a stored command or class still plays the original's files."""
    if not isinstance(entrant, BuiltinEntrant) and entrant.folder != Path.cwd():
        progress.note(f"{entrant.name} is played from {entrant.folder}, as in the run.")


def _is_edited(entrant: ProgramEntrant) -> bool:
    """Whether its files in the working tree are no longer those of its snapshot."""
    if not entrant.snapshot or entrant.version or entrant.submission:
        return False
    root = entrant.snapshot.root_around(entrant.path)
    files = {root / name: digest for name, digest in entrant.snapshot.digests.items()}
    return any(is_file(path) and not still_matches(path, files[path]) for path in files)


def run_build_step(settings: Settings, progress: Progress) -> None:
    """A config's `build:`, if it has one."""
    if not (step := settings.build):
        return
    from mazekit.players.hosting.launch import run_bounded

    progress.note(f"Building: {step.command}")
    folder = step.folder.absolute()
    sandbox = Sandbox(writable=(folder,)) if settings.sandbox else None
    shell = ["/bin/sh", "-c", step.command]
    ending, output = run_bounded(shell, folder, sandbox, _BUILD_LIMITS, 16 * MEGABYTE)
    if ending:
        cause = ending if isinstance(ending, str) else f"it exited with code {ending}"
        lines = output.splitlines()[-_LAST_LINES_SHOWN:]
        raise InputError("\n".join([f"the build failed: {cause}", *lines]))


def seed_of(players: Iterable[Entrant], *details: object) -> int:
    """The default seed of a duel or a tuning of these ready players, in any order.

    So the same question gets the same answer, and no version meets the boards it was mended on.
    """
    return derive("players", *sorted(player.digest for player in players), *details) % 10**9
