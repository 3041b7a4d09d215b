"""Resuming: what a new command takes from a stored run, and what it may not change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mazekit.errors import InputError
from mazekit.generators.suites import NamedBoard
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.entrants.source import SourceEntrant
from mazekit.progress import Progress
from mazekit.tournaments.setup.board_sources import boards_still_at
from mazekit.tournaments.setup.differences import listed, setting_differences
from mazekit.tournaments.setup.plan import Plan, plan_of
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.resumed_boards import resumed_boards


def resumed_plan(settings: Settings, earlier: Manifest, progress: Progress) -> Plan:
    """The stored plan, with what the command adds to it. No board's file need still exist."""
    stored = earlier.plan
    known = {entrant.name: entrant for entrant in earlier.everyone}
    entrants = tuple(_as_before(e, known.get(e.name)) for e in settings.strategies or ())
    for entrant in entrants or stored.entrants:
        if isinstance(entrant, SourceEntrant) and entrant.is_outdated():
            progress.note(
                f"{entrant.file} has been edited; the run goes on with the version it kept."
            )
    settings = replace(settings, strategies=entrants or stored.entrants).over(stored.terms())
    return plan_of(settings, *resumed_boards(settings, earlier, progress))


def _as_before(entrant: Entrant, before: Entrant | None) -> Entrant:
    if before is None:
        return entrant
    entrant = entrant.resuming(before)
    return entrant.with_generation(before.generation) if before.generation else entrant


def continued(manifest: Manifest, earlier: Manifest, progress: Progress) -> Manifest:
    """`manifest` as the successor of `earlier`, unless their results would not mix."""
    at_paths = boards_still_at(earlier.board_paths)
    changes = [
        *setting_differences(earlier.terms, manifest.terms),
        *_changed_boards(at_paths, earlier.plan),
        *_changed_entrants(manifest.plan.entrants, earlier),
    ]
    if changes:
        lines = "".join(f"\n  {change}" for change in changes)
        raise InputError(f"cannot resume; use a new --out, or undo what changed:{lines}")
    if unseen := [e.name for e in at_paths if e.board.digest not in manifest.plan.slot_of]:
        progress.note(f"Not in this run until --boards names them: {listed(unseen)}")
    retired = tuple(e for e in earlier.everyone if e.name not in manifest.plan.names)
    if retired:
        left_out = ", ".join(entrant.name for entrant in retired)
        progress.note(f"Kept in the journal, but not entered this time: {left_out}")
    return replace(
        manifest,
        origin=earlier.origin._replace(label=manifest.origin.label or earlier.origin.label),
        board_paths=tuple(dict.fromkeys((*earlier.board_paths, *manifest.board_paths))),
        retired=retired,
        extras=earlier.extras,
        format_1_boards=earlier.format_1_boards,
    )


def _changed_boards(at_paths: Sequence[NamedBoard], stored: Plan) -> Iterator[str]:
    """A file that was edited since: its name in the results would mean two boards."""
    present = {entry.board.digest for entry in at_paths}
    gone = {entry.name for entry in stored.boards if entry.board.digest not in present}
    changed = [e.name for e in at_paths if e.name in gone and e.board.digest not in stored.slot_of]
    if changed:
        yield f"boards changed: {listed(changed)} (a new board needs a new file name)"


def _changed_entrants(entrants: Sequence[Entrant], earlier: Manifest) -> Iterator[str]:
    known = {entrant.name: entrant for entrant in earlier.everyone}
    for now in entrants:
        before = known.get(now.name, now)
        if before.spec != now.spec:
            yield f"the strategy {now.name} was {before.spec} and is now {now.spec}"
            continue
        for label in now.changes_since(before.fingerprint):
            yield f"the strategy {now.name}: {label} has changed"
