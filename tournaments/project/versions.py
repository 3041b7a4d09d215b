"""A player's stored versions: where one stands, and which is FILE@last, FILE@best or FILE@RUN."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import as_typed, expand_home
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.entrants.program import BEST, LAST, ProgramEntrant, is_source
from mazekit.players.sources.snapshot import Snapshot
from mazekit.progress import Progress, Silent
from mazekit.tournaments.project.history import (
    PastRun,
    history_in,
    player_in,
    player_of,
)
from mazekit.tournaments.project.project import Project, project_in
from mazekit.tournaments.project.regressions import read_regressions
from mazekit.tournaments.project.title import Appearance, Challenge, Title, Version
from mazekit.tournaments.storage.folder import RunFolder


def titles_in(runs: Sequence[PastRun], project: Project | None) -> list[Title]:
    """That of a project's solution. Outside a project, that of each of the user's own players."""
    if project is None:
        players = {player_in(run, entry): None for run in runs for entry in run.entries}
        return [Title(runs, player, None) for player in players]
    title = Title(runs, player_of(project.solution), project)
    for regression in read_regressions(project).values():
        title.add_failure(regression.version, regression.cause)
    return [title]


def title_of(entrant: Entrant) -> Title:
    return Title(_runs_beside(entrant), player_of(entrant), project_in(entrant.folder))


def _runs_beside(entrant: Entrant, current: PastRun | None = None) -> list[PastRun]:
    """Those that `maze runs` would find in the entrant's own folder."""
    return history_in(as_typed(entrant.folder), Silent(), current).sound_runs()


def challenge_in(run: PastRun, entrant: Entrant) -> tuple[Challenge, Title]:
    """What a finished tournament or duel means for one of its entrants."""
    runs, project = _runs_beside(entrant, current=run), project_in(entrant.folder)
    is_found = any(each is run for each in runs)
    title = Title(runs if is_found else [*runs, run], player_of(entrant), project)
    challenge = title.challenges.get((run.location, entrant.name))
    if challenge is None:
        raise InputError(f"{run.folder} lies in the folder of another {entrant.name}")
    if not is_found:  # no later command would know of it
        challenge = challenge._replace(status="side_run")
    elif challenge.is_best and title.holder is not challenge.version:
        challenge = challenge._replace(status="overtaken", holder=title.holder, gap=None)
    return challenge, title


def default_rival(solution: Entrant, progress: Progress) -> ProgramEntrant:
    """For a duel: the best version, or if that is the solution itself, the soundest other one."""
    if not is_source(solution):
        raise InputError(
            f"runs keep the old versions of a source file, but not of {solution.spec}; "
            "name a rival, as in `maze duel champion`"
        )
    from mazekit.players.sources.gathering import gather  # it needs Unix

    title, digest = title_of(solution), replace(solution, snapshot=gather(solution)[0]).digest
    others = [version for version in title.versions if version.digest != digest]
    if not others:
        raise InputError(
            f"{solution.file} has no other version to duel on the project's boards. Run "
            "`maze tournament`, edit the file, and duel then; or name a rival, "
            "as in `maze duel champion`"
        )
    rival = min(others, key=lambda each: (each is not title.holder, bool(each.causes), each.mean))
    which = "best version" if rival is title.holder else "best version besides this one"
    progress.note(f'Its rival is the {which}, "{rival.name}".')
    played = _newest(rival.played)
    run, kept = str(played.run.folder), _kept(played)
    suffix = f"@{BEST if rival is title.holder else run}"
    name = solution.name + suffix
    if kept.arguments != solution.arguments:  # the solution's name may show its own
        name = shlex.join([solution.file + suffix, *kept.arguments])
    return replace(
        solution,
        name=name,
        spec=shlex.join([f"{solution.file}@{run}", *kept.arguments]),
        version=run,
        arguments=kept.arguments,
        snapshot=kept.snapshot,
    )


def kept_snapshot(entrant: ProgramEntrant, progress: Progress) -> Snapshot:
    """What FILE@last, FILE@best or FILE@RUN stands for."""
    assert entrant.version
    if entrant.version not in (LAST, BEST):
        return _kept_by(entrant.folder / expand_home(entrant.version), entrant)
    holder = _holder(entrant) if entrant.version == BEST else None
    played = _newest(holder.played) if holder else _last(entrant)
    kept, run = _kept(played), str(played.run.folder)
    assert kept.snapshot
    named = f'"{holder.name}", ' if holder and holder.name != run else ""
    played_as = f", which played {kept.spec}" if kept.arguments != entrant.arguments else ""
    progress.note(f"{entrant.file}@{entrant.version} is {named}the version of {run}{played_as}.")
    return kept.snapshot


def with_winning_arguments(entrant: Entrant) -> Entrant:
    """FILE@best, if it is given none, with the arguments that it had when it was the best."""
    if not is_source(entrant) or entrant.version != BEST or entrant.arguments:
        return entrant
    return replace(entrant, arguments=_kept(_newest(_holder(entrant).played)).arguments)


def _holder(entrant: ProgramEntrant) -> Version:
    holder = title_of(entrant).holder
    if holder is None:
        raise InputError(
            f"{entrant.file}@{BEST}: no finished run in this folder, or two levels below it, has "
            f"scored {entrant.file} on the project's own boards; `maze tournament` makes one"
        )
    return holder


def _last(entrant: ProgramEntrant) -> Appearance:
    runs, player = _runs_beside(entrant), player_of(entrant)
    found = [Appearance(run, e) for run in runs for e in run.entries if player_in(run, e) == player]
    if not found:
        raise InputError(
            f"{entrant.file}@{LAST}: no run in this folder, or two levels below it, "
            f"has kept {entrant.file}; `maze tournament` makes one"
        )
    return _newest(found)


def _newest(played: Sequence[Appearance]) -> Appearance:
    """From the working tree, if any is."""
    return min(reversed(played), key=lambda each: each.entry.is_old)


def _kept(played: Appearance) -> ProgramEntrant:
    plan = RunFolder(played.run.folder).read_manifest().plan
    kept = plan.entrants[plan.entrant_index(played.entry.name)]
    assert is_source(kept)
    return kept


def _kept_by(run: Path, entrant: ProgramEntrant) -> Snapshot:
    """The user has named the run, so a file of the same name will do."""
    kept = [e for e in RunFolder(run).read_manifest().everyone if is_source(e)]
    found = [each for each in kept if each.path == entrant.path]
    found = found or [each for each in kept if Path(each.file) == Path(entrant.file)]
    found = found or [each for each in kept if each.path.name == entrant.path.name]
    found = [each for each in found if each.version is None] or found
    snapshots = {each.snapshot.digest: each.snapshot for each in found if each.snapshot}
    if len(snapshots) == 1:
        return snapshots.popitem()[1]
    listed = ", ".join(each.spec for each in found or kept) or "no source file"
    problem = "several versions of" if found else "no"
    raise InputError(f"{entrant.version} has kept {problem} {entrant.file}; it has {listed}")
