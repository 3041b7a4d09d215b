"""From the tallies of an entrant's games to its kinds of mistake and its loops."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from mazekit.tournaments.analysis.group_tables import size_bands
from mazekit.tournaments.review.costs import share_within
from mazekit.tournaments.review.decisions import DESCRIPTIONS, KINDS
from mazekit.tournaments.review.findings import Example, LoopExample, Loops, MistakeKind
from mazekit.tournaments.review.sampling import Pick
from mazekit.tournaments.review.situations import SPLITS, side_of
from mazekit.tournaments.review.tally import Tally
from mazekit.tournaments.setup.plan import Plan

Reviewed = Sequence[tuple[Pick, Tally]]
Item = TypeVar("Item")

_EXAMPLES_EACH = 3
_MOST_SIZE_BANDS = 4


class Totals:
    def __init__(self, plan: Plan, reviewed: Reviewed) -> None:
        self._plan, self._reviewed = plan, reviewed
        played = sum(pick.weight * tally.played for pick, tally in reviewed)
        cost = sum(
            pick.weight * (sum(tally.within_noise) + sum(part.cost for part in tally.subtotals))
            for pick, tally in reviewed
        )
        self._share = share_within(played, cost)
        """Below 1 only if a few short games were won by luck."""
        close = [pick.weight * np.array(tally.within_noise) for pick, tally in reviewed]
        self.within_noise = self._share * np.sum(close, axis=0)
        """By kind, for each game."""
        bands = size_bands((entry.board.size for entry in plan.boards), _MOST_SIZE_BANDS)
        self._size_labels = {size: f"at size {band}" for size, band in bands.items()}

    def kinds(self) -> list[MistakeKind]:
        kinds = [kind for number in range(len(KINDS)) if (kind := self._kind(number)).count]
        return sorted(kinds, key=lambda kind: -kind.queries_per_game)

    def loops(self) -> Loops:
        loops = [(pick, t.longest_loop) for pick, t in self._reviewed if t.longest_loop]
        loops.sort(key=lambda item: -item[1].queries)
        examples = [
            LoopExample(self._board(pick), pick.repeat, loop)
            for pick, loop in _on_different_boards(loops)
        ]
        in_loops = sum(pick.weight * tally.queries_in_loops for pick, tally in self._reviewed)
        return Loops(len(loops), in_loops, examples)

    def _kind(self, number: int) -> MistakeKind:
        kind = KINDS[number]
        splits = {split: dict.fromkeys(sides, 0.0) for split, sides in SPLITS.items()}
        splits["size"] = dict.fromkeys(self._size_labels.values(), 0.0)
        costs: dict[int, float] = defaultdict(float)
        count, times = 0, 0.0
        for pick, tally in self._reviewed:
            for part in (part for part in tally.subtotals if part.kind == number):
                count, times = count + part.found, times + pick.weight * part.times
                cost = self._share * pick.weight * part.cost
                costs[part.situation] += cost
                splits["size"][self._size_of(pick)] += cost
        for situation, cost in costs.items():
            for split in SPLITS:
                splits[split][side_of(situation, split)] += cost
        if kind.startswith("coin"):
            del splits["die"]
        dearest = {split: max(sides, key=sides.__getitem__) for split, sides in splits.items()}
        return MistakeKind(
            kind=kind,
            description=DESCRIPTIONS[kind],
            count=count,
            times_per_game=times,
            queries_per_game=sum(costs.values()),
            within_noise_per_game=float(self.within_noise[number]),
            splits=splits,
            examples=self._examples(kind, dearest["distance"], dearest["size"]),
        )

    def _examples(self, kind: str, distance: str, size: str) -> list[Example]:
        """The clearest, first of those at the distance and the size where this kind costs most."""
        found = [(p, c) for p, t in self._reviewed for c in t.candidates if c.mistake.kind == kind]
        found.sort(key=lambda item: -item[1].mistake.cost / item[1].mistake.expected)
        found.sort(key=lambda item: self._size_of(item[0]) != size)
        found.sort(key=lambda item: side_of(item[1].situation, "distance") != distance)
        return [
            Example(self._board(pick), pick.repeat, mistake, drawing)
            for pick, (mistake, _, drawing) in _on_different_boards(found)
        ]

    def _size_of(self, pick: Pick) -> str:
        return self._size_labels[self._plan.boards[pick.row].board.size]

    def _board(self, pick: Pick) -> str:
        return self._plan.boards[pick.row].name


def _on_different_boards(items: Iterable[tuple[Pick, Item]]) -> list[tuple[Pick, Item]]:
    firsts: dict[int, tuple[Pick, Item]] = {}
    for item in items:
        firsts.setdefault(item[0].row, item)
    return list(firsts.values())[:_EXAMPLES_EACH]
