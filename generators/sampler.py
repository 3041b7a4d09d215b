"""Boards drawn from kinds: a number of each group, or as many as a duel or a tuning needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from mazekit.errors import InputError
from mazekit.game.board import check_size
from mazekit.game.seeds import derive
from mazekit.generators.kinds import Kind, kind_from
from mazekit.generators.suites import Group, NamedBoard, random_board

MOST_BOARDS = 1_000_000
_SAMPLED_BOARDS = 5


@dataclass(frozen=True, order=True)
class Sampler:
    """Draws one group's boards, without end. Two are equal if they draw the same boards."""

    group: Group
    sample: int = 0
    """A digest of the kind's first boards, by which an edited generator is noticed."""
    kind: Kind | None = field(default=None, compare=False)
    """None for a group of a suite."""

    @classmethod
    def of(cls, group: Group, kind: Kind | None) -> Self:
        if kind is None:
            return cls(group)
        boards = (kind_board(kind, group, 0, index).board for index in range(_SAMPLED_BOARDS))
        return cls(group, derive(*(board.digest for board in boards)), kind)

    def board(self, seed: int, index: int) -> NamedBoard:
        if self.kind is None:
            return random_board(self.group, seed, index)
        return kind_board(self.kind, self.group, seed, index)

    def check_unchanged(self) -> None:
        """For one that was stored, before it draws again."""
        if self != self.of(self.group, self.kind):
            raise changed_generator(self.group)

    def stored(self) -> dict[str, object]:
        size, density, family = self.group
        stored: dict[str, object] = {"size": size, "density": density}
        if self.kind:
            stored |= {"family": family, "kind": self.kind.stored(), "sample": self.sample}
        return stored

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        group = Group(stored["size"], stored["density"], stored.get("family", ""))
        if "kind" not in stored:
            return cls(group)
        return cls(group, stored["sample"], kind_from(group.family, stored["kind"]))


def changed_generator(group: Group) -> InputError:
    return InputError(
        f"cannot resume: the generator {group.family} now draws other boards; "
        "undo the change, or use a new --out"
    )


def samplers_of(boards: Iterable[NamedBoard]) -> dict[Group, Sampler]:
    """For the groups of those boards that were drawn, in order."""
    kinds = {entry.group: entry.kind for entry in boards if entry.is_drawn}
    return {group: Sampler.of(group, kinds[group]) for group in sorted(kinds)}


def kind_board(kind: Kind, group: Group, seed: int, index: int) -> NamedBoard:
    """The board that `maze gen` makes of these, in the group of the density that was asked for."""
    density = group.density if kind.takes_density else None
    detail = "" if density is None else f"-d{density:g}"
    name = f"{kind.name}-n{group.size}{detail}-{index:03}"
    board = kind.board(group.size, density, seed, index)
    return NamedBoard(name, board, group, is_drawn=True, kind=kind)


def densities_for(kinds: Sequence[Kind], asked: Sequence[float] | None) -> list[Sequence[float]]:
    """For each kind. One that takes no density has only its usual one, beside kinds that do."""
    if asked and not any(kind.takes_density for kind in kinds):
        raise InputError(f"the kind {kinds[0].name!r} takes no density")
    return [asked if asked and kind.takes_density else [kind.usual_density] for kind in kinds]


def drawn_boards(
    kinds: Sequence[Kind],
    sizes: Sequence[range],
    densities: Sequence[float] | None,
    count: int,
    seed: int,
) -> Iterator[NamedBoard]:
    """`count` boards of each kind, size and density."""
    for span in sizes:
        check_size(span[0])
        check_size(span[-1])
    groups = [
        (kind, Group(size, density, kind.name))
        for kind, own in zip(kinds, densities_for(kinds, densities), strict=True)
        for size in sorted({size for span in sizes for size in span})
        for density in own
    ]
    total = count * len(groups)
    if total > MOST_BOARDS:
        raise InputError(f"that is {total:,} boards; a run holds at most {MOST_BOARDS:,}")
    for kind, group in groups:
        yield from (kind_board(kind, group, seed, index) for index in range(count))
