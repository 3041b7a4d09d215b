"""Resuming: what a new command takes from a stored run, and what it may not change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.generators.suites import NamedBoard
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Progress
from mazekit.tournaments.setup.board_sources import boards_still_at, is_present
from mazekit.tournaments.setup.differences import listed, setting_differences
from mazekit.tournaments.setup.plan import Plan, chosen_boards, plan_of
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.manifest import Manifest


def resumed_plan(settings: Settings, earlier: Manifest, progress: Progress) -> Plan:
    """The stored plan, with what the command adds to it. No board's file need still exist."""
    stored = earlier.plan
    known = {entrant.name: entrant for entrant in earlier.everyone}
    entrants = tuple(_as_before(e, known.get(e.name)) for e in settings.strategies or ())
    settings = replace(settings, strategies=entrants or stored.entrants).over(stored.terms())
    is_gone = [
        isinstance(source, Path)
        and source.absolute() in earlier.board_paths
        and not is_present(source)
        for source in settings.boards or ()
    ]
    sources = tuple(s for s, gone in zip(settings.boards or (), is_gone, strict=True) if not gone)
    is_slice = not settings.boards and (settings.sizes or settings.density is not None)
    suite = settings.suite or (stored.suite if is_slice else None)
    boards = stored.boards, stored.suite, stored.suite_size
    if (suite or sources) and settings.seed == stored.seed:
        given = chosen_boards(replace(settings, suite=suite, boards=sources), progress)
        boards = _joined(stored, *given, progress)
    return plan_of(settings, *boards)


def _as_before(entrant: Entrant, before: Entrant | None) -> Entrant:
    if before is None:
        return entrant
    entrant = entrant.resuming(before)
    return entrant.with_generation(before.generation) if before.generation else entrant


def _joined(
    stored: Plan,
    given: Sequence[NamedBoard],
    suite: str | None,
    suite_size: int,
    progress: Progress,
) -> tuple[tuple[NamedBoard, ...], str | None, int]:
    """A list that has all the stored boards stands as given; any other adds to them."""
    if stored.slot_of.keys() <= {entry.board.digest for entry in given}:
        return tuple(given), suite, suite_size
    taken = {entry.name for entry in stored.boards}
    added = [
        entry._replace(name=f"{entry.name}-{entry.board.digest[:6]}")
        if entry.name in taken
        else entry
        for entry in given
        if entry.board.digest not in stored.slot_of
    ]
    progress.note(f"The run keeps its {len(stored.boards):,} boards, and gains {len(added):,}.")
    return (*stored.boards, *added), stored.suite, stored.suite_size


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
