"""Playing a stage of the search."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from mazekit.errors import InputError, printable
from mazekit.game.result import GameResult, Outcome
from mazekit.generators.suites import Group
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Progress
from mazekit.tournaments.analysis.metric import Metric, score
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds
from mazekit.tournaments.tuning.lineup import Game

_TAIL_LINES = 6


class StagePlayer:
    def __init__(self, rounds: Rounds, metric: Metric, progress: Progress) -> None:
        self._rounds, self._metric, self._progress = rounds, metric, progress
        self._shown: set[Outcome] = set()

    def play(
        self,
        entrants: Sequence[Entrant],
        games: Sequence[Game],
        is_first: bool,
        on_batch: Callable[[BatchResult], None],
    ) -> tuple[list[float | None], int]:
        """Each one's score, and the games that count as played.

        One that loses a game is dropped there and has no score, unless all of them lose one.
        """
        ranges = [(game.board, range(game.repeat, game.repeat + 1)) for game in games]
        self._rounds.workers.admit(entrants, [games[0].board])
        results = self._rounds.play(entrants, ranges, until_loss=True, on_batch=on_batch)
        queries = [np.concatenate(result.queries) for result in results]
        ends = [min(r.losses)[0] + 1 if r.losses else len(games) for r in results]
        losses = {at: r.losses[min(r.losses)] for at, r in enumerate(results) if r.losses}
        all_lost = len(losses) == len(entrants)
        is_broken = all(loss.outcome is not Outcome.QUERY_LIMIT for loss in losses.values())
        if is_first and all_lost and is_broken and max(ends) == 1:
            example = _describe(entrants[0], losses[0])
            raise InputError(f"every candidate lost its first game; for one, {example}")
        for at, loss in losses.items():
            if loss.outcome not in self._shown:
                self._shown.add(loss.outcome)
                self._progress.note(f"The candidate {_describe(entrants[at], loss)}")
            if all_lost and (rest := ranges[ends[at] :]):
                (result,) = self._rounds.play([entrants[at]], rest, on_batch=on_batch)
                queries[at][ends[at] :], ends[at] = np.concatenate(result.queries), len(games)
        groups: dict[Group, list[int]] = defaultdict(list)
        for row, game in enumerate(games):
            groups[game.group].append(row)
        rows = [np.array(members) for members in groups.values()]
        scores = [
            score(self._metric, rows, own[:, None]) if all_lost or at not in losses else None
            for at, own in enumerate(queries)
        ]
        return scores, sum(ends)


def _describe(entrant: Entrant, loss: GameResult) -> str:
    lines = [f"{entrant.spec} lost a game: {loss.outcome}", f"  {loss.message}"]
    if tail := "\n".join(loss.stderr.splitlines()[-_TAIL_LINES:]):
        lines += ["  its standard error ended with:", textwrap.indent(tail, "  | ")]
    return printable("\n".join(lines).rstrip())
