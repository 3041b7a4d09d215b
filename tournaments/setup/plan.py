"""A tournament with nothing left to decide: who plays which games, under which limits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.errors import InputError, unknown
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.generators.kinds import KINDS
from mazekit.generators.sampler import Sampler, drawn_boards
from mazekit.generators.suites import (
    DEFAULT_SUITE,
    Group,
    NamedBoard,
    is_folded_sweep,
    load_suite,
    sliced,
)
from mazekit.players.entrants.entrant import Entrant, parse_entrant
from mazekit.progress import Progress
from mazekit.strategies.builtins import BUILTINS
from mazekit.tournaments.setup.board_sources import load_boards
from mazekit.tournaments.setup.settings import (
    DEFAULT_COUNT,
    DEFAULT_GAMES,
    DEFAULT_SIZES,
    PROJECT_SUITE,
    Settings,
)

MOST_GAMES = 200_000_000

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Plan:
    """A *row* is a position in `boards`. A *slot* is one in `distinct`: copies are played once."""

    entrants: tuple[Entrant, ...]
    boards: tuple[NamedBoard, ...]
    games: int
    seed: int
    limits: Limits
    suite: str | None = None
    suite_size: int = 0
    """How many of the first boards are the suite's."""

    @cached_property
    def distinct(self) -> list[Board]:
        """Ordered by content, so that neither names nor order matter to a baseline."""
        by_digest = {entry.board.digest: entry.board for entry in self.boards}
        return [by_digest[digest] for digest in sorted(by_digest)]

    @cached_property
    def slot_of(self) -> dict[str, int]:
        """By a board's digest."""
        return {board.digest: slot for slot, board in enumerate(self.distinct)}

    @cached_property
    def slots(self) -> Indices:
        """The slot of each row."""
        return np.array([self.slot_of[entry.board.digest] for entry in self.boards])

    @cached_property
    def first_rows(self) -> Indices:
        """The first row of each slot."""
        return np.unique(self.slots, return_index=True)[1]

    @cached_property
    def groups(self) -> dict[Group, Indices]:
        """The rows of each group, by family, size and density."""
        rows: dict[Group, list[int]] = {}
        for row, entry in enumerate(self.boards):
            rows.setdefault(entry.group, []).append(row)
        return {group: np.array(rows[group]) for group in sorted(rows, key=lambda g: (g.family, g))}

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    def as_settings(self) -> Settings:
        """What a resumed run or a replayed game takes from it wherever the command is silent."""
        return Settings(
            games=self.games,
            seed=self.seed,
            max_queries=self.limits.max_queries,
            time_limit=self.limits.seconds,
            memory_limit=self.limits.megabytes,
        )

    def entrant_index(self, name: str) -> int:
        return _index_of("strategy of this run", name, self.names)

    def row_of(self, board_name: str) -> int:
        return _index_of("board of this run", board_name, [entry.name for entry in self.boards])


def _index_of(what: str, name: str, names: list[str]) -> int:
    for candidate in (name, name.removeprefix("'")):  # as a CSV file shows it
        if candidate in names:
            return names.index(candidate)
    raise unknown(what, name, names)


def make_plan(settings: Settings, progress: Progress) -> Plan:
    """Fill in the defaults and read the boards. The entrants are not yet ready."""
    chosen = chosen_boards(settings, progress)
    if settings.board_paths and is_folded_sweep(chosen.boards[chosen.suite_size :]):
        progress.note(
            "Boards from files are grouped under the nearest of the densities 0, 0.1, 0.3, 0.5, "
            "0.8 and 1. For a row a density, draw them with --kind and --density, "
            "or give each set as --boards NAME=PATH."
        )
    return plan_of(settings, *chosen)


class ChosenBoards(NamedTuple):
    boards: tuple[NamedBoard, ...]
    suite: str | None
    suite_size: int
    """How many of the first boards are the suite's."""


def chosen_boards(settings: Settings, progress: Progress) -> ChosenBoards:
    """Those of the suite, then those of files, then those drawn from kinds."""
    seed, kinds = settings.seed or 0, settings.kinds or ()
    if settings.count and not kinds:
        if settings.names_boards:
            raise InputError("--count goes with --kind; a suite and files have their own counts")
        kinds = (KINDS["random"],)
    usual = PROJECT_SUITE if settings.solution else DEFAULT_SUITE
    suite = settings.suite or (None if settings.boards or kinds else usual)
    of_suite = load_suite(suite, seed) if suite else []
    if boards := [*of_suite, *load_boards(settings.boards or (), progress)]:
        _refuse_twins("board", [entry.name for entry in boards])
        boards = sliced(boards, settings.sizes, settings.densities)
    if kinds:
        families = {entry.group.family for entry in boards}
        _refuse_twins("family", [*families, *(kind.name for kind in kinds)])
        sizes = settings.sizes or DEFAULT_SIZES
        count = settings.count or DEFAULT_COUNT
        boards += drawn_boards(kinds, sizes, settings.densities, count, seed)
    names = {entry.name for entry in of_suite}
    return ChosenBoards(tuple(boards), suite, sum(entry.name in names for entry in boards))


def drawn_like(settings: Settings, earlier: Sequence[NamedBoard | Sampler]) -> Settings:
    """For a resume that draws from kinds: what it leaves out is as in the earlier boards."""
    drawn = [(entry.kind, entry.group) for entry in earlier if entry.kind]
    if not drawn or not settings.chooses_boards or settings.suite or settings.boards:
        return settings
    kinds = settings.kinds or tuple({kind.name: kind for kind, _ in drawn}.values())
    densities = sorted({group.density for kind, group in drawn if kind.takes_density})
    if not any(kind.takes_density for kind in kinds):
        densities = []
    sizes = sorted({group.size for _, group in drawn})
    return replace(
        settings,
        kinds=kinds,
        sizes=settings.sizes or tuple(range(size, size + 1) for size in sizes),
        densities=settings.densities or tuple(densities) or None,
        count=settings.count or max(Counter(group for _, group in drawn).values()),
    )


def plan_of(
    settings: Settings, boards: Sequence[NamedBoard], suite: str | None, suite_size: int
) -> Plan:
    defaults = (parse_entrant(name) for name, b in BUILTINS.items() if b.in_default_tournament)
    entrants = settings.strategies or tuple(defaults)
    _refuse_twins("strategy", [entrant.name for entrant in entrants])
    empty = Plan(entrants, (), 0, settings.seed or 0, settings.limits, suite, suite_size)
    return with_boards(empty, boards, settings.games or DEFAULT_GAMES)


def with_boards(plan: Plan, more: Sequence[NamedBoard], games: int) -> Plan:
    boards = (*plan.boards, *more)
    _refuse_twins("board", [entry.name for entry in boards])
    if (total := games * len(boards) * len(plan.entrants)) > MOST_GAMES:
        raise InputError(f"that is {total:,} games; a run holds at most {MOST_GAMES:,}")
    return replace(plan, boards=boards, games=games)


def _refuse_twins(what: str, names: list[str]) -> None:
    name, uses = Counter(names).most_common(1)[0]
    if uses > 1:
        raise InputError(f"the {what} {name!r} is entered twice; each needs a name of its own")
