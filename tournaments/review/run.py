"""The review of one entrant of a run: pick games, tally them on workers, and add up."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from mazekit.errors import InputError
from mazekit.game.result import QUERY_LIMIT_CODE, SOLVED_CODE
from mazekit.progress import Progress
from mazekit.tournaments.analysis.group_tables import size_bands
from mazekit.tournaments.analysis.leaderboard import is_unbuilt
from mazekit.tournaments.analysis.losses import Cause, losses_of
from mazekit.tournaments.analysis.runaways import runaways_of
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, around
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.workers import Task, Workers, parallel_map
from mazekit.tournaments.luck import GameLuck, LuckMeter
from mazekit.tournaments.review.decisions import DESCRIPTIONS, EVALUATOR, KINDS, SPLITS
from mazekit.tournaments.review.findings import (
    FaultExample,
    FaultKind,
    LoopExample,
    Loops,
    MistakeExample,
    MistakeKind,
    RunawayExample,
    RunReview,
)
from mazekit.tournaments.review.loops import share_within
from mazekit.tournaments.review.sampling import RUN_BUDGET, Pick, pick_games, work_of
from mazekit.tournaments.review.tally import Candidate, KeptTallies, Tally, key_of, tally_games
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import StoredGame, stored_game
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.commands import replay_command

_WORK_PER_TASK = 4000
_EXAMPLES_EACH = 3
_MOST_SIZE_BANDS = 4

Reviewed = Sequence[tuple[Pick, Tally]]
Item = TypeVar("Item")


def review_run(
    run: Path,
    results: Results,
    entrant: int,
    progress: Progress,
    jobs: int | None = None,
    budget: int = RUN_BUDGET,
) -> RunReview:
    plan = results.plan
    if is_unbuilt(plan.entrants[entrant]):
        raise InputError(f"{plan.names[entrant]} did not build, so it has no games to review")
    picks = pick_games(results, entrant, budget)
    games = [game_of(results, entrant, pick.row, pick.repeat) for pick in picks]
    kept = KeptTallies(RunFolder(run), plan.names[entrant])
    with LocalPool(jobs) as pool:
        tallies = _tallies(games, kept, pool, progress)
        reviewed = list(zip(picks, tallies, strict=True))
        unbiased = {(pick.row, pick.repeat): tally for pick, tally in reviewed if pick.is_unbiased}
        luck = {game: tally.luck for game, tally in unbiased.items()}
        adjusted = _adjusted(results, entrant, LuckMeter(pool, progress, keep=False), luck)
    totals = _Totals(run, results, entrant, reviewed)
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
        within_noise_per_game=totals.within_noise,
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
    figures = [float(np.clip(figure, least, most)) for figure in estimate if figure is not None]
    return Estimate(*figures)


class _Totals:
    """From the tallies of the games to the kinds of mistake, the loops and the faults."""

    def __init__(self, run: Path, results: Results, entrant: int, reviewed: Reviewed) -> None:
        self._run, self._results, self._entrant = run, results, entrant
        self._plan, self._reviewed = results.plan, reviewed
        played = sum(pick.weight * tally.played for pick, tally in reviewed)
        parts = [(pick, part) for pick, tally in reviewed for part in tally.subtotals]
        close = sum(pick.weight * part.within_noise for pick, part in parts)
        cost = sum(pick.weight * part.cost for pick, part in parts)
        self._share = share_within(played, cost + close)
        """Below 1 only if a few short games were won by luck."""
        self.within_noise = self._share * close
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
                queries_in_loops=tally.queries_in_loops,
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
        by_side: dict[str, float] = defaultdict(float)
        count, times, cost, close = 0, 0.0, 0.0, 0.0
        for pick, tally in self._reviewed:
            part, weight = tally.subtotals[number], self._share * pick.weight
            count += part.found
            times += pick.weight * part.times
            cost += weight * part.cost
            close += weight * part.within_noise
            for side, on_side in [*part.by_side.items(), (self._size_of(pick), part.cost)]:
                by_side[side] += weight * on_side
        all_splits = {**SPLITS, "size": self._size_labels.values()}
        splits = {name: {side: by_side[side] for side in all_splits[name]} for name in all_splits}
        if kind.startswith("coin"):
            del splits["die"]
        dearest = {split: max(sides, key=sides.__getitem__) for split, sides in splits.items()}
        return MistakeKind(
            kind=kind,
            description=DESCRIPTIONS[kind],
            count=count,
            times_per_game=times,
            queries_per_game=cost,
            within_noise_per_game=close,
            splits=splits,
            examples=self._examples(kind, dearest["distance"], dearest["size"]),
        )

    def _examples(self, kind: str, distance: str, size: str) -> list[MistakeExample]:
        """The clearest, first of those at the distance and the size where this kind costs most."""

        def rank(found: tuple[Pick, Candidate]) -> tuple[bool, bool, float]:
            pick, (mistake, side, _) = found
            return side != distance, self._size_of(pick) != size, -mistake.cost / mistake.expected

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
        """The fields that every `ExampleGame` has."""
        name, board = self._plan.names[self._entrant], self._plan.boards[row].name
        command = replay_command(self._run, name, board, repeat, query)
        return {"board": board, "repeat": repeat, "command": command}


def _on_different_boards(items: Iterable[tuple[Pick, Item]]) -> list[tuple[Pick, Item]]:
    firsts: dict[int, tuple[Pick, Item]] = {}
    for item in items:
        firsts.setdefault(item[0].row, item)
    return list(firsts.values())[:_EXAMPLES_EACH]
