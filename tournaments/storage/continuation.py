"""Resuming: what a new command takes from a stored run, and what it may not change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.generators.suites import NamedBoard
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Progress
from mazekit.tournaments.setup.board_sources import boards_still_at
from mazekit.tournaments.setup.differences import listed, setting_differences
from mazekit.tournaments.setup.plan import Plan, plan_of
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.resumed_boards import resumed_boards


def resumed_plan(settings: Settings, earlier: Manifest, progress: Progress) -> Plan:
    """The stored plan, with what the command adds to it. No board's file need still exist."""
    settings = settings.over(earlier.plan.terms())
    return plan_of(settings, *resumed_boards(settings, earlier, progress))


def known_entrants(out: Path | None) -> dict[str, Entrant]:
    """Those of a run that is to be resumed, by the names that are not their STRATEGY."""
    if out is None or (folder := RunFolder(out)).manifest not in folder.own_files():
        return {}
    return {each.name: each for each in folder.read_manifest().everyone if each.name != each.spec}


def resubmitted(plan: Plan, earlier: Manifest) -> list[str]:
    """The submissions whose stored games are those of another version."""
    before = {each.name: each.fingerprint for each in earlier.everyone if each.submission}
    submitted = (each for each in plan.entrants if each.submission)
    return [e.name for e in submitted if before.get(e.name, e.fingerprint) != e.fingerprint]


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
        if before.submission and now.submission:
            continue
        if before.spec != now.spec:
            yield f"the strategy {now.name} was {before.spec} and is now {now.spec}"
            continue
        for label in now.changes_since(before.fingerprint):
            yield f"the strategy {now.name}: {label} has changed"
