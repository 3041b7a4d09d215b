"""Working out the luck in a run's games: in parallel, and only once, as the journal keeps it."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from mazekit.game.result_arrays import QUERY_LIMIT_CODE
from mazekit.progress import Progress
from mazekit.strategies.evaluation.evaluator import Evaluator
from mazekit.tournaments.analysis.luck import (
    MOST_QUERIES,
    Adjusted,
    adjusted_scores,
    countable_luck,
)
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.execution.workers import Workers, parallel_map
from mazekit.tournaments.storage.games import StoredGame, stored_game
from mazekit.tournaments.storage.results import Results

_QUERIES_PER_TASK = 2000
_GAMES_IN_MEMORY = 20_000
_FIGURES = "coin_luck", "die_luck", "expected", "seconds"

Game = tuple[int, int]
"""(row, repeat)"""


class LuckMeter:
    def __init__(
        self, workers: Workers, progress: Progress, exact: bool = True, keep: bool = True
    ) -> None:
        """With `exact`, solved tables judge the boards that they cover.

        With `keep`, the run's journal stores what is worked out, so its folder must be locked.
        """
        self._workers, self._progress, self._exact, self._keep = workers, progress, exact, keep

    def adjusted(self, results: Results, entrant: int, wanted: Values | None = None) -> Adjusted:
        """`wanted` marks played games by slot and repeat; by default, all games."""
        plan, figures = results.plan, self.figures(results, entrant, wanted)
        if wanted is None:
            wanted = np.ones(figures.shape[1:], bool)
        coin_luck, die_luck, expected, seconds = figures[:, wanted]
        is_fault = results.outcomes(entrant)[plan.first_rows][wanted] > QUERY_LIMIT_CODE
        luck = countable_luck(coin_luck, die_luck, is_fault)
        queries = results.queries(entrant)[plan.first_rows][wanted]
        scores = np.full(wanted.shape, np.nan)
        scores[wanted] = adjusted_scores(queries, luck, expected)
        return Adjusted(scores[plan.slots], float(seconds.sum()))

    def figures(self, results: Results, entrant: int, wanted: Values | None = None) -> Values:
        """Coin and die luck, the queries expected at the start, and seconds; by slot and repeat."""
        evaluator, chosen = Evaluator(self._exact), True if wanted is None else wanted
        is_exact = np.array([[evaluator.is_exact(board)] for board in results.plan.distinct])
        return np.where(
            is_exact,
            self._figures(results, entrant, chosen & is_exact, exact=True),
            self._figures(results, entrant, chosen & ~is_exact, exact=False),
        )

    def _figures(self, results: Results, entrant: int, wanted: Values, exact: bool) -> Values:
        """Another evaluator's stored figures are not used."""
        plan, judge = results.plan, "exact" if exact else Evaluator().identity
        names = [f"{figure}/{judge}/{MOST_QUERIES}" for figure in _FIGURES]
        figures = np.stack([results.column(name, entrant)[plan.first_rows] for name in names])
        missing = np.argwhere(wanted & np.isnan(figures).any(axis=0)).tolist()
        games = [(int(plan.first_rows[slot]), repeat) for slot, repeat in missing]
        for done, found in self._measured(results, entrant, games, exact) if games else ():
            rows, repeats = np.transpose(done)
            figures[:, plan.slots[rows], repeats] = found
            if self._keep:
                for name, column in zip(names, found.tolist(), strict=True):
                    results.add_column(name, entrant, dict(zip(done, column, strict=True)))
        return figures

    def _measured(
        self, results: Results, entrant: int, games: list[Game], exact: bool
    ) -> Iterator[tuple[list[Game], Values]]:
        # Compiled once here, and not in every worker.
        Evaluator(exact).recorded(results.plan.boards[games[0][0]].board, 0, b"")
        self._progress.update(done := 0, len(games))
        unread = iter(games)
        while part := list(islice(unread, _GAMES_IN_MEMORY)):
            stored = {game: stored_game(results, entrant, *game) for game in part}
            tasks = list(_shared_out({game: s for game, s in stored.items() if s}))
            items = (list(task.values()) for task in tasks)
            for at, found in parallel_map(partial(_measure, exact), items, self._workers):
                yield list(tasks[at]), found
                self._progress.update(done := done + len(tasks[at]), len(games))


def _shared_out(games: dict[Game, StoredGame]) -> Iterator[dict[Game, StoredGame]]:
    task, queries = {}, 0
    for game, stored in games.items():
        choices = stored.stored_choices and stored.stored_choices[:MOST_QUERIES]
        task[game] = stored._replace(stored_choices=choices)
        if (queries := queries + 1 + stored.result.queries) >= _QUERIES_PER_TASK:
            yield task
            task, queries = {}, 0
    if task:
        yield task


def _measure(exact: bool, games: Sequence[StoredGame]) -> Values:
    """By figure and game."""
    evaluator, found = Evaluator(exact), []
    evaluator.recorded(games[0].board, 0, b"")  # loading the kernels is not the games' time
    for game in games:
        started = time.perf_counter()
        account = evaluator.recorded(game.board, game.seeds.dice_key, game.choices(MOST_QUERIES))
        luck = account.coin_luck.sum(), account.die_luck.sum()
        found.append((*luck, account.start, time.perf_counter() - started))
    return np.transpose(found)
