"""From the tallies of an entrant's games to its kinds of mistake and its loops."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from mazekit.tournaments.analysis.group_tables import size_bands
from mazekit.tournaments.reports.commands import replay_command
from mazekit.tournaments.reports.text.review_wording import DESCRIPTIONS
from mazekit.tournaments.review.decisions import KINDS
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
    def __init__(self, run: Path, plan: Plan, name: str, reviewed: Reviewed) -> None:
        self._run, self._plan, self._name, self._reviewed = run, plan, name, reviewed
        self.within_noise = np.sum([p.weight * np.array(t.within_noise) for p, t in reviewed], 0)
        """By kind, for each game."""
        bands = size_bands((entry.board.size for entry in plan.boards), _MOST_SIZE_BANDS)
        self._size_labels = {size: f"at size {band}" for size, band in bands.items()}

    def kinds(self) -> list[MistakeKind]:
        kinds = [kind for number in range(len(KINDS)) if (kind := self._kind(number)).count]
        return sorted(kinds, key=lambda kind: -kind.queries_per_game)

    def loops(self) -> Loops:
        loops = [(pick, t.longest_loop) for pick, t in self._reviewed if t.longest_loop]
        loops.sort(key=lambda item: -item[1].queries)
        examples = []
        for pick, (first, queries, positions) in _on_different_boards(loops):
            place, command = self._place(pick, first + 1), self._command(pick, first + 1)
            examples.append(LoopExample(*place, queries, positions, command))
        in_loops = sum(pick.weight * tally.queries_in_loops for pick, tally in self._reviewed)
        return Loops(len(loops), in_loops, examples)

    def _kind(self, number: int) -> MistakeKind:
        kind = KINDS[number]
        splits = {split: dict.fromkeys(sides, 0.0) for split, sides in SPLITS.items()}
        splits["size"] = dict.fromkeys(self._size_labels.values(), 0.0)
        costs: dict[int, float] = defaultdict(float)
        count, times = 0, 0.0
        for pick, tally in self._reviewed:
            for cell in (cell for cell in tally.cells if cell.kind == number):
                count, times = count + cell.found, times + pick.weight * cell.times
                costs[cell.situation] += pick.weight * cell.cost
                splits["size"][self._size_of(pick)] += pick.weight * cell.cost
        for situation, cost in costs.items():
            for split in SPLITS:
                splits[split][side_of(situation, split)] += cost
        if kind.startswith("coin"):
            del splits["die"]
        dearest = {split: max(sides, key=sides.__getitem__) for split, sides in splits.items()}
        examples = self._examples(kind, dearest["distance"], dearest["size"])
        total, within_noise = sum(costs.values()), float(self.within_noise[number])
        return MistakeKind(
            kind, DESCRIPTIONS[kind], count, times, total, within_noise, splits, examples
        )

    def _examples(self, kind: str, distance: str, size: str) -> list[Example]:
        """The clearest, first of those at the distance and the size where this kind costs most."""
        found = [(p, c) for p, t in self._reviewed for c in t.candidates if c.mistake.kind == kind]
        found.sort(key=lambda item: -item[1].mistake.cost / item[1].mistake.expected)
        found.sort(key=lambda item: self._size_of(item[0]) != size)
        found.sort(key=lambda item: side_of(item[1].situation, "distance") != distance)
        return [
            Example(
                *self._place(pick, mistake.query),
                mistake.chosen,
                mistake.better,
                mistake.cost,
                mistake.expected,
                drawing,
                self._command(pick, mistake.query),
            )
            for pick, (mistake, _, drawing) in _on_different_boards(found)
        ]

    def _size_of(self, pick: Pick) -> str:
        return self._size_labels[self._plan.boards[pick.row].board.size]

    def _place(self, pick: Pick, query: int) -> tuple[str, int, int]:
        return self._plan.boards[pick.row].name, pick.repeat, query

    def _command(self, pick: Pick, query: int) -> str:
        board = self._plan.boards[pick.row].name
        command = replay_command(self._run, self._name, board, pick.repeat)
        if board.startswith("-"):  # it must stay last
            return command.replace("maze play", f"maze play --query {query}", 1)
        return f"{command} --query {query}"


def _on_different_boards(items: Iterable[tuple[Pick, Item]]) -> list[tuple[Pick, Item]]:
    firsts: dict[int, tuple[Pick, Item]] = {}
    for item in items:
        firsts.setdefault(item[0].row, item)
    return list(firsts.values())[:_EXAMPLES_EACH]
