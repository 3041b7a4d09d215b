"""The review of one entrant of a run: pick games, tally them on workers, and add up."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from mazekit.game.result import QUERY_LIMIT_CODE, SOLVED_CODE
from mazekit.progress import Progress
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, around
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.workers import Task, Workers, parallel_map
from mazekit.tournaments.luck import GameLuck, LuckMeter
from mazekit.tournaments.review.decisions import EVALUATOR
from mazekit.tournaments.review.findings import RunReview
from mazekit.tournaments.review.sampling import RUN_BUDGET, Pick, pick_games, work_of
from mazekit.tournaments.review.tally import KeptTallies, Tally, key_of, tally_games
from mazekit.tournaments.review.totals import Totals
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
    with LocalPool(jobs) as pool:
        tallies = _tallies(games, kept, pool, progress)
        reviewed = list(zip(picks, tallies, strict=True))
        unbiased = {(pick.row, pick.repeat): tally for pick, tally in reviewed if pick.is_unbiased}
        luck = {game: tally.luck for game, tally in unbiased.items()}
        adjusted = _adjusted(results, entrant, LuckMeter(pool, progress, keep=False), luck)
    totals = Totals(run, results, entrant, reviewed)
    kinds = totals.kinds()
    queries, outcomes = results.queries(entrant), results.outcomes(entrant)
    references = {game: tally.reference for game, tally in unbiased.items()}
    return RunReview(
        strategy=plan.names[entrant],
        games=queries.size,
        solved=int(np.count_nonzero(outcomes == SOLVED_CODE)),
        mean_queries=float(queries.mean()),
        adjusted=adjusted,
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
        measured_gap=_measured_gap(results, entrant, references),
        mistakes=kinds,
        loops=totals.loops(),
        runaways=totals.runaways(),
        faults=totals.faults(),
    )


def game_of(results: Results, entrant: int, row: int, repeat: int) -> StoredGame:
    game = stored_game(results, entrant, row, repeat)
    assert game, "only a run that has all its games is reviewed"
    return game


def _tallies(
    games: Sequence[StoredGame], kept: KeptTallies, workers: Workers, progress: Progress
) -> list[Tally]:
    keys, known = [key_of(game) for game in games], kept.read()
    tasks = list(_tasks(games, [at for at, key in enumerate(keys) if key not in known]))
    done = len(games) - sum(map(len, tasks))
    if tasks:
        from mazekit.strategies.evaluation.estimated import compiling_tasks  # loads numba

        progress.update(done, len(games))
        estimated = [game.board for game in games if not EVALUATOR.is_exact(game.board)]
        first = compiling_tasks(estimated[0]) if estimated else []
        work: list[Task] = [
            *first,
            *(partial(tally_games, [games[at] for at in task]) for task in tasks),
        ]
        for number, tallies in parallel_map(operator.call, work, workers):
            if number < len(first):
                continue
            task = tasks[number - len(first)]
            new = {keys[at]: tally for at, tally in zip(task, tallies, strict=True)}
            kept.add(new.items())
            known |= new
            done += len(new)
            progress.update(done, len(games))
    return [known[key] for key in keys]


def _tasks(games: Sequence[StoredGame], missing: list[int]) -> Iterator[list[int]]:
    task, work = [], 0.0
    for at in missing:
        task.append(at)
        work += float(work_of(games[at].result.queries, games[at].board.size))
        if work >= _WORK_PER_TASK or at == missing[-1]:
            yield task
            task, work = [], 0.0


def _count_games(results: Results, picks: list[Pick]) -> int:
    """A board that was entered twice is played once, but counts twice."""
    slots = results.plan.slots
    return int(np.bincount(slots)[slots[[pick.row for pick in picks]]].sum())


def _adjusted(
    results: Results, entrant: int, meter: LuckMeter, luck: Mapping[tuple[int, int], GameLuck]
) -> Estimate:
    """The other games count as they were played."""
    plan, limit = results.plan, results.plan.limits.max_queries
    wanted = np.zeros((len(plan.distinct), plan.games), bool)
    for row, repeat in luck:
        wanted[plan.slots[row], repeat] = True
    scores = meter.adjusted(results, entrant, wanted, known=luck).queries
    scores = np.where(wanted[plan.slots], scores, results.queries(entrant))
    return _clipped(SamplingDesign.of(plan).mean(scores), 0, limit)


def _measured_gap(
    results: Results, entrant: int, references: Mapping[tuple[int, int], float]
) -> Estimate:
    """The entrant's known mean less that of the reference, on the same games.

    `references` are by row and repeat, of games that were picked whatever their results.
    Only the reference's mean is estimated from them. Each departure from that mean is scaled up
    to the games that it stands for, so that the interval allows for the sampling.
    """
    plan, own = results.plan, results.queries(entrant)
    by_slot = np.full((len(plan.distinct), plan.games), np.nan)
    for (row, repeat), queries in references.items():
        by_slot[plan.slots[row], repeat] = queries
    sample = by_slot[plan.slots]
    mean, is_known = np.nanmean(sample), ~np.isnan(sample)
    gaps = own - mean - np.where(is_known, sample - mean, 0) / is_known.mean()
    noise = SamplingDesign.of(plan).noise(gaps)
    if noise and not is_known.all():
        noise = noise._replace(freedom=min(noise.freedom, len(references) - 1))
    limit = plan.limits.max_queries
    return _clipped(around(float(own.mean() - mean), noise), -limit, limit)


def _clipped(estimate: Estimate, least: float, most: float) -> Estimate:
    value, low, high = estimate

    def clip(figure: float) -> float:
        return float(min(most, max(least, figure)))

    if low is None or high is None:
        return Estimate(clip(value))
    return Estimate(clip(value), clip(low), clip(high))
