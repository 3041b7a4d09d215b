"""From the tallies of an entrant's games to its kinds of mistake, loops and faults."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from mazekit.tournaments.analysis.group_tables import size_bands
from mazekit.tournaments.analysis.losses import Cause, losses_of
from mazekit.tournaments.analysis.runaways import runaways_of
from mazekit.tournaments.review.decisions import DESCRIPTIONS, KINDS, SPLITS, side_of
from mazekit.tournaments.review.findings import (
    FaultExample,
    FaultKind,
    LoopExample,
    Loops,
    MistakeExample,
    MistakeKind,
    RunawayExample,
)
from mazekit.tournaments.review.loops import share_within
from mazekit.tournaments.review.sampling import Pick
from mazekit.tournaments.review.tally import Candidate, Tally
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.commands import replay_command

Reviewed = Sequence[tuple[Pick, Tally]]
Item = TypeVar("Item")

_EXAMPLES_EACH = 3
_MOST_SIZE_BANDS = 4


class Totals:
    def __init__(self, run: Path, results: Results, entrant: int, reviewed: Reviewed) -> None:
        self._run, self._results, self._entrant = run, results, entrant
        self._plan, self._reviewed = results.plan, reviewed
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
        bands = size_bands((entry.board.size for entry in self._plan.boards), _MOST_SIZE_BANDS)
        self._size_labels = {size: f"at size {band}" for size, band in bands.items()}

    def kinds(self) -> list[MistakeKind]:
        kinds = [kind for kind in map(self._kind, range(len(KINDS))) if kind.count]
        return sorted(kinds, key=lambda kind: -kind.queries_per_game)

    def loops(self) -> Loops:
        """The examples are from the games that spent most in loops."""
        looping = [(pick, tally) for pick, tally in self._reviewed if tally.longest_loop]
        looping.sort(key=lambda game: -game[1].queries_in_loops)
        examples = [
            LoopExample(
                **self._place(pick.row, pick.repeat, loop.query),
                **vars(loop),
                game_queries=tally.played,
            )
            for pick, tally in _on_different_boards(looping)
            if (loop := tally.longest_loop)
        ]
        in_loops = sum(pick.weight * tally.queries_in_loops for pick, tally in looping)
        return Loops(len(looping), in_loops, examples)

    def runaways(self) -> list[RunawayExample]:
        tallies = {(pick.row, pick.repeat): tally for pick, tally in self._reviewed}
        examples = []
        for row, repeat, queries, _ in runaways_of(self._results, self._entrant):
            tally = tallies.get((row, repeat))
            if tally and tally.queries_in_loops < queries / 2:
                examples.append(RunawayExample(**self._place(row, repeat), queries=queries))
        return examples[:_EXAMPLES_EACH]

    def faults(self) -> list[FaultKind]:
        """The commonest first, each with an example of its commonest causes."""
        losses = losses_of(self._results, self._entrant)
        if not losses:
            return []
        by_outcome = defaultdict(list)
        for cause in losses.faults:
            by_outcome[cause.outcome].append(cause)
        kinds = [
            FaultKind(
                outcome, losses.by_outcome[outcome], list(map(self._fault, causes[:_EXAMPLES_EACH]))
            )
            for outcome, causes in by_outcome.items()
        ]
        return sorted(kinds, key=lambda kind: -kind.games)

    def _fault(self, cause: Cause) -> FaultExample:
        row, repeat = cause.games[0].tolist()
        loss = self._results.loss(self._entrant, row, repeat)
        return FaultExample(
            **self._place(row, repeat),
            cause=cause.text,
            games=len(cause.games),
            message=loss.message,
            stderr=loss.stderr,
        )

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

    def _examples(self, kind: str, distance: str, size: str) -> list[MistakeExample]:
        """The clearest, first of those at the distance and the size where this kind costs most."""

        def rank(found: tuple[Pick, Candidate]) -> tuple[bool, bool, float]:
            pick, (mistake, situation, _) = found
            is_elsewhere = side_of(situation, "distance") != distance
            return is_elsewhere, self._size_of(pick) != size, -mistake.cost / mistake.expected

        candidates = [
            (pick, candidate)
            for pick, tally in self._reviewed
            for candidate in tally.candidates
            if candidate.mistake.kind == kind
        ]
        return [
            MistakeExample(
                **self._place(pick.row, pick.repeat, mistake.query),
                **vars(mistake),
                drawing=drawing,
            )
            for pick, (mistake, _, drawing) in _on_different_boards(sorted(candidates, key=rank))
        ]

    def _size_of(self, pick: Pick) -> str:
        return self._size_labels[self._plan.boards[pick.row].board.size]

    def _place(self, row: int, repeat: int, query: int | None = None) -> dict[str, Any]:
        """The fields that every `Example` has."""
        name, board = self._plan.names[self._entrant], self._plan.boards[row].name
        command = replay_command(self._run, name, board, repeat, query)
        return {"board": board, "repeat": repeat, "command": command}


def _on_different_boards(items: Iterable[tuple[Pick, Item]]) -> list[tuple[Pick, Item]]:
    firsts: dict[int, tuple[Pick, Item]] = {}
    for item in items:
        firsts.setdefault(item[0].row, item)
    return list(firsts.values())[:_EXAMPLES_EACH]
