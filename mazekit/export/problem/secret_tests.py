"""A package's secret tests: choosing the boards, and naming them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazekit.errors import InputError
from mazekit.export.problem.package import SIZES, sample_board
from mazekit.game.board import Board
from mazekit.game.seeds import derive
from mazekit.generators.suites import Group, NamedBoard, named
from mazekit.progress import Progress
from mazekit.tournaments.adversarial.finder import open_search
from mazekit.tournaments.setup.plan import chosen_boards
from mazekit.tournaments.setup.settings import Settings

DEFAULT_SEARCHES = 3
DEFAULT_SUITE = "standard"
DEFAULT_SUITE_TESTS = 40


def requested_boards(settings: Settings, seed: int, progress: Progress) -> list[NamedBoard]:
    if not settings.against:
        if settings.searches or settings.budget:
            raise InputError("--searches and --budget need --against STRATEGY")
        suite = settings.suite or (None if settings.boards else DEFAULT_SUITE)
        return _listed(replace(settings, suite=suite, seed=seed), progress)
    if not settings.names_boards and (settings.tests or settings.densities):
        raise InputError("--tests and --density need --suite or --boards; see --searches")
    listed = _listed(replace(settings, seed=seed), progress) if settings.names_boards else []
    return [*listed, *_searched(settings, settings.against, seed, progress)]


def _listed(settings: Settings, progress: Progress) -> list[NamedBoard]:
    """`--tests` thins out the suite if there is one, and else the user's boards."""
    boards, suite, suite_size = chosen_boards(settings, progress)
    check_allowed(boards)
    if not suite:
        return spread(boards, settings.tests or len(boards))
    usual = DEFAULT_SUITE_TESTS if suite == DEFAULT_SUITE else suite_size
    return [*spread(boards[:suite_size], settings.tests or usual), *boards[suite_size:]]


def _searched(settings: Settings, against: str, seed: int, progress: Progress) -> list[NamedBoard]:
    """Their sizes are spread evenly, from the largest down."""
    sizes = [size for size in SIZES if any(size in span for span in settings.sizes or [SIZES])]
    if not sizes:
        raise InputError(f"--size leaves none of the problem's sizes, {SIZES[0]} to {SIZES[-1]}")
    count = settings.searches or DEFAULT_SEARCHES
    steps = np.linspace(sizes[-1], sizes[0], count, endpoint=False).round()
    chosen = [min(sizes, key=lambda size: abs(size - step)) for step in steps]
    # Not the dice that the package will judge with, nor its limits, nor its tests' densities.
    search = replace(settings, against=against, seed=derive("search", seed), densities=None)
    search = replace(search, max_queries=None, time_limit=None, memory_limit=None)
    with open_search(search, chosen, progress) as finder:
        found = [finder.find_next(size) for size in reversed(chosen)]
    return [named(f"adversarial-{number}", hard.board) for number, hard in enumerate(found, 1)]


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
