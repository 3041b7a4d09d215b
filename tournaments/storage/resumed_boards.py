"""A resumed run's boards: the stored ones, and those that the command adds."""

from collections.abc import Sequence
from dataclasses import replace

from mazekit.generators.suites import NamedBoard
from mazekit.generators.supply import changed_generator
from mazekit.progress import Progress
from mazekit.tournaments.setup.board_settings import path_in
from mazekit.tournaments.setup.board_sources import is_present
from mazekit.tournaments.setup.plan import ChosenBoards, Plan, chosen_boards, drawn_like
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.manifest import Manifest

_REDRAWN_BOARDS = 5


def resumed_boards(settings: Settings, earlier: Manifest, progress: Progress) -> ChosenBoards:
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
    progress.note(f"The run keeps its {len(stored.boards):,} boards, and gains {len(added):,}.")
    return ChosenBoards((*stored.boards, *added), stored.suite, stored.suite_size)
