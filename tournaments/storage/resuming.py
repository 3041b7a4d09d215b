"""Taking a folder for a run; what a resume takes from the run there, and may not change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError, counted
from mazekit.generators.sampler import changed_generator
from mazekit.generators.suites import NamedBoard
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Progress
from mazekit.tournaments.setup.board_sources import boards_still_at, is_present, path_in
from mazekit.tournaments.setup.differences import listed, setting_differences
from mazekit.tournaments.setup.plan import ChosenBoards, Plan, chosen_boards, drawn_like, plan_of
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder, fresh_folder
from mazekit.tournaments.storage.manifest import COMMANDS, Manifest, RunKind, read_stored

_REDRAWN_BOARDS = 5


class FolderTaken(InputError):
    def __init__(self, path: Path, resume: str = "--resume", replace: str = "--overwrite") -> None:
        super().__init__(
            f"{path} already holds a run; continue it with {resume}, "
            f"replace it with {replace}, or choose another folder"
        )
        self.path = path


class Claim:
    """It touches nothing until `held`, so that a command can check all its input first."""

    def __init__(self, kind: RunKind, settings: Settings, *, says_what_to_play: bool) -> None:
        out, resume, overwrite = settings.out, settings.resume, settings.overwrite
        if resume and overwrite:
            raise InputError("--resume and --overwrite contradict each other")
        if resume and out is None:
            raise InputError("--resume needs --out, the folder of the run")
        self.kind, self._out, self._says_what_to_play = kind, out, says_what_to_play
        self._resume, self._overwrite = resume, overwrite
        self.earlier = self._stored_run()
        """What is to be resumed; None for a fresh start."""

    @contextmanager
    def held(self) -> Iterator[RunFolder]:
        """Lock the folder, and look again: another run may have come and gone meanwhile."""
        folder = RunFolder(self._out or fresh_folder())
        with folder.locked():
            latest = self._stored_run()
            if _what_was_checked(latest) != _what_was_checked(self.earlier):
                raise InputError(f"{folder.path} has just been changed by another run; try again")
            self.earlier = latest
            yield folder

    def _stored_run(self) -> Manifest | None:
        if self._out is None:
            return None
        folder = RunFolder(self._out)
        is_taken = any(file != folder.log for file in folder.own_files())
        # A command killed before its first write can be resumed too, if it says what to play.
        if self._resume and (is_taken or not self._says_what_to_play):
            return self._checked_kind(folder, folder.read_manifest())
        if is_taken and not self._overwrite:
            raise FolderTaken(folder.path, resume=self._way_to_resume(folder))
        return None

    def _checked_kind(self, folder: RunFolder, stored: Manifest) -> Manifest:
        """`maze tournament` may add games to a run of any kind, unless that is still searching."""
        if stored.kind == self.kind or (self.kind == "tournament" and not stored.is_searching):
            return stored
        raise InputError(
            f"{folder.path} holds no {self.kind}, but a {stored.kind}; "
            f"go on with `maze {COMMANDS[stored.kind]} --resume`, or choose another --out"
        )

    def _way_to_resume(self, folder: RunFolder) -> str:
        try:
            kind = read_stored(folder.manifest).kind
        except InputError:
            return "--resume"
        return "--resume" if kind == self.kind else f"`maze {COMMANDS[kind]} --resume`"


def _what_was_checked(stored: Manifest | None) -> object:
    return stored and (stored.plan.slot_of, stored.extras)


def resumed_plan(settings: Settings, earlier: Manifest, progress: Progress) -> Plan:
    """The stored plan, with what the command adds to it. No board's file need still exist."""
    settings = settings.over(earlier.plan.as_settings())
    return plan_of(settings, *_resumed_boards(settings, earlier, progress))


def known_entrants(settings: Settings) -> dict[str, Entrant]:
    """Those of a run that is to be resumed, by the names that are not their STRATEGY."""
    out = settings.out if settings.resume else None
    if out is None or (folder := RunFolder(out)).manifest not in folder.own_files():
        return {}
    return {each.name: each for each in folder.read_manifest().everyone if each.name != each.spec}


def continued(manifest: Manifest, earlier: Manifest, progress: Progress) -> Manifest:
    """`manifest` as the successor of `earlier`, unless their results would not mix."""
    at_paths = boards_still_at(earlier.board_paths)
    changes = [
        *setting_differences(earlier.terms, manifest.terms),
        *_changed_boards(at_paths, earlier.plan),
        *_changed_entrants(manifest.plan.entrants, earlier),
    ]
    refuse_changes(changes)
    if unseen := [e.name for e in at_paths if e.board.digest not in manifest.plan.slot_of]:
        progress.note(f"Not in this run until --boards names them: {listed(unseen)}")
    taken_up = {entrant.name for entrant in manifest.everyone}
    left_out = [entrant for entrant in earlier.everyone if entrant.name not in taken_up]
    if left_out:
        names = ", ".join(entrant.name for entrant in left_out)
        progress.note(f"Kept in the journal, but not entered this time: {names}")
    return replace(
        manifest,
        origin=replace(earlier.origin, label=manifest.origin.label or earlier.origin.label),
        kind=earlier.kind,
        verdict=earlier.verdict,
        board_paths=tuple(dict.fromkeys((*earlier.board_paths, *manifest.board_paths))),
        retired=(*manifest.retired, *left_out),
        extras={**earlier.extras, **manifest.extras},
        format_1_boards=earlier.format_1_boards,
    )


def refuse_changes(changes: Sequence[str]) -> None:
    if changes:
        raise cannot_resume(changes)


def cannot_resume(changes: Sequence[str]) -> InputError:
    lines = "".join(f"\n  {change}" for change in changes)
    return InputError(f"cannot resume; use a new --out, or undo what changed:{lines}")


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
        for label in now.sure_changes_since(before.fingerprint):
            yield f"the strategy {now.name}: {label} has changed"


def _resumed_boards(settings: Settings, earlier: Manifest, progress: Progress) -> ChosenBoards:
    """No board's file need still exist, nor a generator unless more is asked of it."""
    stored = earlier.plan

    def is_gone(source: object) -> bool:
        path = path_in(source)
        return bool(path and path.absolute() in earlier.board_paths and not is_present(path))

    drawn = [entry for entry in stored.boards if entry.kind]
    if settings.chooses_boards and not settings.names_boards and not drawn:
        settings = replace(settings, suite=stored.suite)
    settings = drawn_like(settings, drawn)
    settings = replace(settings, boards=tuple(s for s in settings.boards or () if not is_gone(s)))
    if not (settings.names_boards or settings.count) or settings.seed != stored.seed:
        return ChosenBoards(stored.boards, stored.suite, stored.suite_size)
    given = chosen_boards(settings, progress)
    _check_generators(stored, given.boards)
    return _joined(stored, given, progress)


def _check_generators(stored: Plan, given: Sequence[NamedBoard]) -> None:
    """One family must not mix the boards of two generators, even in different groups."""
    kinds = {entry.group.family: entry.kind for entry in given if entry.kind}
    now = {entry.name: entry.board for entry in given if entry.kind}
    for group, rows in stored.groups.items():
        if not (kind := kinds.get(group.family)):
            continue
        for position, entry in enumerate(stored.boards[row] for row in rows):
            board = now.get(entry.name)
            if board is None and entry.kind and position < _REDRAWN_BOARDS:
                density = group.density if kind.takes_density else None
                board = kind.board(group.size, density, stored.seed, entry.number)
            if board not in (None, entry.board):
                raise changed_generator(group)


def _joined(stored: Plan, given: ChosenBoards, progress: Progress) -> ChosenBoards:
    """A list that has all the stored boards stands as given; any other adds to them."""
    if stored.slot_of.keys() <= {entry.board.digest for entry in given.boards}:
        return given
    taken = {entry.name for entry in stored.boards}

    def is_new(entry: NamedBoard) -> bool:
        """A kind's copy of a board counts again, or its group's mean would be off."""
        return entry.name not in taken if entry.kind else entry.board.digest not in stored.slot_of

    added = [
        entry._replace(name=f"{entry.name}-{entry.board.digest[:6]}")
        if entry.name in taken
        else entry
        for entry in filter(is_new, given.boards)
    ]
    kept = counted(len(stored.boards), "board")
    progress.note(f"The run keeps its {kept}, and gains {len(added):,}.")
    return ChosenBoards((*stored.boards, *added), stored.suite, stored.suite_size)
