"""The review of one entrant of a run: pick games, tally them on workers, and add up."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from mazekit.game.result_arrays import QUERY_LIMIT_CODE, SOLVED_CODE
from mazekit.progress import Progress
from mazekit.tournaments.analysis.luck import adjusted_scores, countable_luck
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.workers import parallel_map
from mazekit.tournaments.review.findings import RunReview
from mazekit.tournaments.review.kept import KeptTallies, key_of
from mazekit.tournaments.review.sampling import RUN_BUDGET, Pick, pick_games, work_of
from mazekit.tournaments.review.tally import Tally, tally_games
from mazekit.tournaments.review.totals import Reviewed, Totals
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import StoredGame, stored_game
from mazekit.tournaments.storage.results import Results

_WORK_PER_TASK = 4000


def review_run(
    run: Path,
    results: Results,
    entrant: int,
    progress: Progress,
    jobs: int | None = None,
    budget: int = RUN_BUDGET,
) -> RunReview:
    plan, picks = results.plan, pick_games(results, entrant, budget)
    games = [game_of(results, entrant, pick.row, pick.repeat) for pick in picks]
    kept = KeptTallies(RunFolder(run), plan.names[entrant])
    tallies = _tallies(games, kept, jobs, progress)
    reviewed = list(zip(picks, tallies, strict=True))
    totals = Totals(run, plan, plan.names[entrant], reviewed)
    queries, outcomes, kinds = results.queries(entrant), results.outcomes(entrant), totals.kinds()
    return RunReview(
        strategy=plan.names[entrant],
        games=queries.size,
        solved=int(np.count_nonzero(outcomes == SOLVED_CODE)),
        mean_queries=float(queries.mean()),
        adjusted=_adjusted(results, entrant, reviewed),
        charged_per_game=sum(
            pick.weight * (plan.limits.max_queries - tally.played)
            for pick, tally in reviewed
            if outcomes[pick.row, pick.repeat] > QUERY_LIMIT_CODE
        ),
        reviewed_games=_count_games(results, picks),
        exact_games=_count_games(results, [pick for pick, tally in reviewed if tally.exact]),
        played_queries=sum(tally.played for tally in tallies),
        reviewed_queries=sum(tally.judged for tally in tallies),
        mistakes_per_game=sum(kind.queries_per_game for kind in kinds),
        within_noise_per_game=float(totals.within_noise.sum()),
        measured_gap=_measured_gap(results, entrant, reviewed),
        mistakes=kinds,
        loops=totals.loops(),
    )


def game_of(results: Results, entrant: int, row: int, repeat: int) -> StoredGame:
    game = stored_game(results, entrant, row, repeat)
    assert game, "only a run that has all its games is reviewed"
    return game


def _tallies(
    games: Sequence[StoredGame], kept: KeptTallies, jobs: int | None, progress: Progress
) -> list[Tally]:
    keys, known = [key_of(game) for game in games], kept.read()
    tasks = list(_tasks(games, [at for at, key in enumerate(keys) if key not in known]))
    done = len(games) - sum(map(len, tasks))
    if tasks:
        progress.update(done, len(games))
        with LocalPool(jobs) as pool:
            work = ([games[at] for at in task] for task in tasks)
            for number, tallies in parallel_map(tally_games, work, pool):
                new = {keys[at]: tally for at, tally in zip(tasks[number], tallies, strict=True)}
                kept.add(new.items())
                known |= new
                progress.update(done := done + len(new), len(games))
    return [known[key] for key in keys]


def _tasks(games: Sequence[StoredGame], missing: list[int]) -> Iterator[list[int]]:
    task, work = [], 0.0
    for at in missing:
        task.append(at)
        work += work_of(games[at].result.queries, games[at].board.size)
        if work >= _WORK_PER_TASK or at == missing[-1]:
            yield task
            task, work = [], 0.0


def _count_games(results: Results, picks: list[Pick]) -> int:
    """A board that was entered twice is played once, but counts twice."""
    slots = results.plan.slots
    return int(np.bincount(slots)[slots[[pick.row for pick in picks]]].sum())


def _adjusted(results: Results, entrant: int, reviewed: Reviewed) -> Estimate:
    plan, blind = results.plan, [(pick, tally) for pick, tally in reviewed if pick.is_blind]
    rows, repeats = np.transpose([(pick.row, pick.repeat) for pick, _ in blind])
    coin_luck, die_luck, expected = np.transpose([(*t.luck, t.expected) for _, t in blind])
    is_fault = results.outcomes(entrant)[rows, repeats] > QUERY_LIMIT_CODE
    luck = countable_luck(coin_luck, die_luck, is_fault)
    scores = results.queries(entrant).astype(float)
    scores[rows, repeats] = adjusted_scores(scores[rows, repeats], luck, expected)
    return SamplingDesign.of(plan).mean(scores[plan.first_rows[plan.slots]])


def _measured_gap(results: Results, entrant: int, reviewed: Reviewed) -> Estimate:
    """Board by board, on those that were picked whatever their results."""
    plan = results.plan
    totals, counts = np.zeros((2, len(plan.distinct)))
    for pick, tally in reviewed:
        totals[plan.slots[pick.row]] += tally.reference * pick.is_blind
        counts[plan.slots[pick.row]] += pick.is_blind
    rows = np.flatnonzero(counts[plan.slots])
    references = totals[plan.slots[rows]] / counts[plan.slots[rows]]
    own = results.queries(entrant)[rows].mean(axis=1)
    return SamplingDesign.of(plan, rows).difference(own[:, None], references[:, None])
