"""From named boards to a package's secret tests."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mazekit.errors import InputError
from mazekit.export.problem.package import SIZES, sample_board
from mazekit.game.board import Board
from mazekit.generators.suites import Group, NamedBoard
from mazekit.progress import Progress

_LONGEST_NAME = 60


def spread(boards: Sequence[NamedBoard], count: int) -> list[NamedBoard]:
    """At most `count`, in their order: one of each group, then a second of each, and so on."""
    groups: dict[Group, list[int]] = defaultdict(list)
    for position, entry in enumerate(boards):
        groups[entry.group].append(position)
    kept: list[int] = []
    while len(kept) < min(count, len(boards)):
        left = [groups[group] for group in sorted(groups, reverse=True) if groups[group]]
        room = min(count - len(kept), len(left))
        kept += [left[at * len(left) // room].pop(0) for at in range(room)]
    return [boards[position] for position in sorted(kept)]


def check_allowed(boards: Sequence[NamedBoard]) -> None:
    """Refuse what the statement rules out."""
    for entry in boards:
        if entry.board.size not in SIZES:
            raise InputError(
                f"{entry.name}: its size is {entry.board.size}, but the problem has sizes "
                f"{SIZES[0]} to {SIZES[-1]}"
            )
        if entry.board.start == entry.board.target:
            raise InputError(f"{entry.name}: the start is the target, so any program would win")


def secret_tests(boards: Sequence[NamedBoard], progress: Progress) -> dict[str, Board]:
    """By stems that sort in this order and that every judge accepts."""
    check_allowed(boards)
    names: dict[Board, str] = {}
    for entry in boards:
        names.setdefault(entry.board, entry.name)
    names.pop(sample_board(), None)
    if not names:
        raise InputError("the sample is a test already; the package needs another board too")
    if copies := len(boards) - len(names):
        # The dice depend on the board, so a copy would be the very same game.
        progress.note(f"Boards left out as copies of another or of the sample: {copies:,}")
    digits = max(2, len(str(len(names))))
    return {
        f"{number:0{digits}}-{_plain(name)}".rstrip("-"): board
        for number, (board, name) in enumerate(names.items(), 1)
    }


def _plain(name: str) -> str:
    """Without dots too, as tools take what follows one for an extension."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", name.replace(".", "_")).strip("-")[:_LONGEST_NAME]
