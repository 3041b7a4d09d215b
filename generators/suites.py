"""Named sets of boards."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import resources
from typing import NamedTuple

from mazekit.errors import InputError, unknown
from mazekit.game.board import Board
from mazekit.generators.kinds import KINDS, Kind

SIZES = (5, 10, 20, 40)
DENSITIES = (0.0, 0.1, 0.3, 0.5, 0.8)
DEFAULT_SUITE = "quick"
_FEWEST_FOR_A_SWEEP = 6
_GEN_DENSITY = re.compile(r"-n\d+-d([\d.]+)-s\d+-\d+$")


class Group(NamedTuple):
    size: int
    density: float
    family: str = ""
    """A kind, or the NAME of `--boards NAME=PATH`. Suites and unnamed files have none."""

    def __str__(self) -> str:
        shape = f"size {self.size}, density {self.density:g}"
        return f"{self.family}, {shape}" if self.family else shape


class NamedBoard(NamedTuple):
    name: str
    board: Board
    group: Group
    is_drawn: bool = False
    """Whether it is one of a fixed number drawn for its group, which is then a stratum."""
    optimum: float | None = None
    kind: Kind | None = None
    """What drew it, if `--kind` did."""

    @property
    def number(self) -> int:
        """Which board of its group it is, if it was drawn."""
        return int(self.name.rpartition("-")[2])


def named(name: str, board: Board, optimum: float | None = None, family: str = "") -> NamedBoard:
    """A board of unknown origin, grouped under the usual density nearest to its own."""
    own = board.density
    density = min((*DENSITIES, 1.0), key=lambda usual: abs(usual - own))
    return NamedBoard(name, board, Group(board.size, density, family), optimum=optimum)


def random_board(group: Group, seed: int, index: int) -> NamedBoard:
    name = f"n{group.size}-d{group.density:g}-{index:03}"
    board = KINDS["random"].board(group.size, group.density, seed, index)
    return NamedBoard(name, board, group, is_drawn=True)


def _random_groups(sizes: tuple[int, ...], each: int) -> Callable[[int], Iterator[NamedBoard]]:
    groups = [Group(size, density) for size in sizes for density in DENSITIES]
    return lambda seed: (random_board(g, seed, index) for g in groups for index in range(each))


def _shipped(suite: str) -> Callable[[int], Iterator[NamedBoard]]:
    def boards(_seed: int) -> Iterator[NamedBoard]:
        table = resources.files("mazekit.generators") / "data" / f"{suite}.tsv"
        header, *lines = (line.split("\t") for line in table.read_text("utf-8").splitlines())
        for index, line in enumerate(lines):
            fields = dict(zip(header, line, strict=True))
            optimum = float(fields["optimum"]) if "optimum" in fields else None
            # Every tournament reads `tiny`, and these lines need none of the reader's patience.
            _, *rows, target_row, target_column, start_row, start_column = fields["board"].split()
            ends = (int(target_row), int(target_column)), (int(start_row), int(start_column))
            yield named(f"{suite}-{index:03}", Board(tuple(rows), *ends), optimum)

    return boards


class Suite(NamedTuple):
    summary: str
    boards: Callable[[int], Iterator[NamedBoard]]


SUITES = {
    "quick": Suite("120 boards of standard, sizes 5 to 20", _random_groups(SIZES[:3], 8)),
    "standard": Suite("4,000 random boards: 4 sizes by 5 densities", _random_groups(SIZES, 200)),
    "contest": Suite("120 boards of standard, sizes 5 to 40", _random_groups(SIZES, 6)),
    "tiny": Suite("5 by 5 boards whose optimum is known", _shipped("tiny")),
    "hard": Suite("boards found by the adversarial search", _shipped("hard")),
}


def load_suite(name: str, seed: int = 0) -> list[NamedBoard]:
    """`tiny` and `hard` are fixed; the others draw their boards from the seed."""
    if name not in SUITES:
        raise unknown("suite", name, SUITES)
    return list(SUITES[name].boards(seed))


def sliced(
    boards: Sequence[NamedBoard], sizes: Sequence[range] | None, densities: Sequence[float] | None
) -> list[NamedBoard]:
    """The boards of the groups with these sizes and densities, each of which must match some."""
    groups = {entry.group for entry in boards}
    kept = {
        group
        for group in groups
        if (not sizes or any(group.size in span for span in sizes))
        and (not densities or group.density in densities)
    }
    lacking = [
        *(f"size {_span_text(s)}" for s in sizes or () if not any(g.size in s for g in kept)),
        *(f"density {d:g}" for d in densities or () if not any(g.density == d for g in kept)),
    ]
    if lacking:
        sizes_there = ", ".join(map(str, sorted({group.size for group in groups})))
        densities_there = ", ".join(f"{d:g}" for d in sorted({group.density for group in groups}))
        raise InputError(
            f"no board has {lacking[0] if kept else 'that size and density'}; these boards are "
            f"grouped under the sizes {sizes_there} and the densities {densities_there}. "
            "See `maze list` for other suites; --kind random draws any size and density"
        )
    return [entry for entry in boards if entry.group in kept]


def is_folded_sweep(boards: Sequence[NamedBoard]) -> bool:
    """Whether unnamed boards of several densities are grouped under others than their own."""
    boards = [entry for entry in boards if not entry.group.family]
    asked = [(_GEN_DENSITY.search(entry.name), entry.group.density) for entry in boards]
    if any(match and match[1] != f"{density:g}" for match, density in asked):
        return True
    groups = {entry.group for entry in boards}
    has_several = len(groups) > len({group.size for group in groups})
    far = sum(abs(entry.board.density - entry.group.density) > 0.05 for entry in boards)
    return has_several and len(boards) >= _FEWEST_FOR_A_SWEEP and 3 * far >= len(boards)


def _span_text(span: range) -> str:
    return str(span[0]) if len(span) == 1 else f"{span[0]}-{span[-1]}"


def suite_board(name: str, seed: int) -> Board | None:
    """The board that a suite lists under this id, if the name is one."""
    if match := re.fullmatch(r"n(\d{1,3})-d(0|0\.\d)-(\d{3,9})", name):
        return random_board(Group(int(match[1]), float(match[2])), seed, int(match[3])).board
    suite = name.rpartition("-")[0]
    listed = load_suite(suite, seed) if suite in SUITES else []
    return next((entry.board for entry in listed if entry.name == name), None)


@dataclass(frozen=True)
class BoardCopy(Board):
    """A board that is drawn a second time, as small empty ones soon are.

    Dice follow from a board's digest, so it has one of its own, or it would only repeat a game.
    """

    name: str

    @classmethod
    def of(cls, board: Board, name: str) -> "BoardCopy":
        return cls(board.rows, board.target, board.start, name)

    @cached_property
    def digest(self) -> str:
        return hashlib.blake2b(f"{self.text()}{self.name}".encode(), digest_size=8).hexdigest()


def with_own_dice(entry: NamedBoard) -> NamedBoard:
    """Renamed, as the name that it was drawn under stands for the board with its usual dice."""
    name = f"again-{entry.name}"
    return entry._replace(name=name, board=BoardCopy.of(entry.board, name))
