"""The settings that say how users' players are built and run."""

from dataclasses import replace

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant, parse_entrant
from mazekit.players.entrants.program import ProgramEntrant
from mazekit.players.sources.languages import Languages
from mazekit.progress import Progress
from mazekit.tournaments.setup.settings import Settings

_BUILD_SECONDS, _BUILD_MEGABYTES = 3600, 16_384
_LAST_LINES_SHOWN = 200


def configured(entrant: Entrant, settings: Settings) -> Entrant:
    """With the config's languages, and in or out of the sandbox if that is said."""
    if settings.languages and not entrant.fingerprint:
        entrant = _in_languages(entrant, settings.languages)
    if settings.sandbox is None or isinstance(entrant, BuiltinEntrant):
        return entrant
    return replace(entrant, is_sandboxed=settings.sandbox)


def _in_languages(entrant: Entrant, languages: Languages) -> Entrant:
    from mazekit.players.entrants.source import SourceEntrant  # most single games need none

    if not isinstance(entrant, SourceEntrant | ProgramEntrant):
        return entrant
    anew = parse_entrant(entrant.spec, entrant.name, entrant.folder, languages)
    return anew.with_inputs(entrant.inputs)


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
