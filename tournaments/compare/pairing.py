"""Finding two entrants in one run or two, and pairing the games that they share."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mazekit.errors import InputError, counted
from mazekit.game.result import OUTCOMES, SOLVED_CODE, Outcome
from mazekit.game.seeds import shown_seed
from mazekit.progress import Progress
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.compare.result import Comparison, Scores, compare_scores
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.luck import NOT_KEPT, LuckMeter
from mazekit.tournaments.setup.differences import listed
from mazekit.tournaments.setup.plan import Indices, Plan
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.commands import replay_command

_LOSSES_BY_LIMIT = {
    "max_queries": OUTCOMES[1:],  # it is what any lost game is charged
    "time_limit": (Outcome.TIMEOUT,),
    "memory_limit": (Outcome.CRASHED,),
}


class Entry(NamedTuple):
    """An entrant of a run."""

    run: Path
    name: str


def find_entries(run: Path, words: Sequence[str]) -> tuple[Entry, Entry]:
    """`words` are `[A B]` for one run, or `RUN_B [A [B]]` for two."""
    first = RunFolder(run).read_manifest()
    are_names = len(words) == 2 and _has(first, words[0]) and _has(first, words[1])
    if are_names or (len(words) == 2 and not RunFolder(Path(words[0])).manifest.exists()):
        if not _has(first, words[0]) and "/" in words[0] and ":" not in words[0]:
            RunFolder(Path(words[0])).read_manifest()  # more likely a mistyped folder than a name
        return Entry(run, words[0]), Entry(run, words[1])
    if not words and len(first.plan.names) == 2:
        return Entry(run, first.plan.names[0]), Entry(run, first.plan.names[1])
    other = Path(words[0] if words else run)
    if not words or (_has(first, words[0]) and not RunFolder(other).manifest.exists()):
        raise InputError(f"name two strategies of {run}, or a second run: {_known(first)}")
    if len(words) > 3:
        raise InputError("expected RUN A B, or RUN_A RUN_B [A [B]]")
    if len(words) == 3:
        return Entry(run, words[1]), Entry(other, words[2])
    second, given = RunFolder(other).read_manifest(), "".join(words[1:])
    if given and not _has(first, given) and not _has(second, given):
        return Entry(run, given), Entry(other, given)  # which says what is wrong with the name
    return _entry_of(run, first, given, second), _entry_of(other, second, given, first)


def _entry_of(run: Path, manifest: Manifest, given: str, other: Manifest) -> Entry:
    """The one named, or else the only one, or else the namesake of the other run's only one."""
    for names in ([given], manifest.plan.names, [] if given else other.plan.names):
        if len(names) == 1 and _has(manifest, names[0]):
            return Entry(run, names[0])
    raise InputError(f"{run} has several strategies; name one of {_known(manifest)}")


def _has(manifest: Manifest, name: str) -> bool:
    return any(entrant.name in (name, name.removeprefix("'")) for entrant in manifest.everyone)


def _known(manifest: Manifest) -> str:
    return listed([entrant.name for entrant in manifest.everyone])


class _Opened(NamedTuple):
    """One side of a comparison, with the results of its run."""

    run: Path
    results: Results
    entrant: int
    keeps_luck: bool
    """Whether luck can be added to the journal."""


def compare_entries(
    a: Entry, b: Entry, metric: Metric, luck: bool, jobs: int | None, progress: Progress
) -> Comparison:
    first, second = RunFolder(a.run).read_manifest(), RunFolder(b.run).read_manifest()
    differences = _differences(a.run, first, b.run, second)
    if unpaired := differences.get("rules_version") or differences.get("seed"):
        raise InputError(f"games pair only under the same rules and seed: {unpaired}")
    is_one_run = a.run.samefile(b.run)
    with ExitStack() as stack:
        runs = [[a, b]] if is_one_run else [[a], [b]]
        sides = [side for entries in runs for side in _open(entries, luck, stack, progress)]
        if is_one_run:
            _check_one_run(sides[0], first, a.name)
        plan, rows = _shared_games(sides, progress)
        for limit, difference in differences.items():
            if _was_reached(limit, sides, rows, plan.games):
                raise InputError(
                    f"{difference}, and some games may have reached that limit; "
                    "play both under the same"
                )
            progress.note(f"{difference}, but no game that they share was stopped by it.")
        pool, scores = stack.enter_context(LocalPool(jobs)) if luck else None, []
        for (run, results, entrant, keeps_luck), own in zip(sides, rows, strict=True):
            meter = LuckMeter(pool, progress, keep=keeps_luck) if pool else None
            scores.append(scores_of(run, results, entrant, meter, own, plan.games))
    comparison = compare_scores(plan, scores[0], scores[1], metric)
    if is_one_run and first.kind == "duel":
        return replace(comparison, duel_verdict=first.verdict)
    return comparison


def scores_of(
    run: Path,
    results: Results,
    entrant: int,
    meter: LuckMeter | None,
    rows: Indices | None = None,
    repeats: int | None = None,
) -> Scores:
    """The first `repeats` games of these rows; by default, all games."""
    plan, name = results.plan, results.plan.names[entrant]
    chosen = np.arange(len(plan.boards)) if rows is None else rows
    games, adjusted = (chosen, slice(repeats)), None
    wanted = np.zeros((len(plan.distinct), plan.games), bool)
    wanted[plan.slots[chosen], :repeats] = True
    if meter:
        adjusted = meter.adjusted(results, entrant, wanted)
        adjusted = adjusted._replace(queries=adjusted.queries[games])
    share = wanted.sum() / results.is_played(entrant)[plan.first_rows].sum()
    return Scores(
        name,
        str(run),
        results.queries(entrant)[games],
        int(np.count_nonzero(results.outcomes(entrant)[games] != SOLVED_CODE)),
        lambda row, repeat: replay_command(run, name, plan.boards[chosen[row]].name, repeat),
        results.seconds[entrant] * float(share),
        adjusted,
    )


def _differences(run_a: Path, a: Manifest, run_b: Path, b: Manifest) -> dict[str, str]:
    """A clause for each term on which the runs differ."""
    clauses = {}
    for key in ("rules_version", "seed", *_LOSSES_BY_LIMIT):
        if a.terms[key] != b.terms[key]:
            in_a, in_b = (
                shown_seed(run.plan.seed) if key == "seed" else run.terms[key] for run in (a, b)
            )
            clauses[key] = f"{key} is {in_a} in {run_a} and {in_b} in {run_b}"
    return clauses


def _was_reached(
    limit: str, sides: Sequence[_Opened], rows: Sequence[Indices], repeats: int
) -> bool:
    """Whether a shared game could count otherwise under the other run's value of this limit."""
    codes = [OUTCOMES.index(outcome) for outcome in _LOSSES_BY_LIMIT[limit]]
    most_queries = min(side.results.plan.limits.max_queries for side in sides)
    return any(
        np.isin(results.outcomes(entrant)[own, :repeats], codes).any()
        or results.queries(entrant)[own, :repeats].max() > most_queries
        for (_, results, entrant, _), own in zip(sides, rows, strict=True)
    )


def _open(
    entries: Sequence[Entry], luck: bool, stack: ExitStack, progress: Progress
) -> list[_Opened]:
    """The entries are of one run."""
    folder, names, locked = RunFolder(entries[0].run), [entry.name for entry in entries], None
    try:
        if luck:
            locked = stack.enter_context(folder.results_to_extend(names))
    except InputError as error:
        progress.note(f"{NOT_KEPT}: {error}")
    results = locked or folder.read_results(names, whole=False)
    return [
        _Opened(run, results, results.plan.entrant_index(name), bool(locked))
        for run, name in entries
    ]


def _check_one_run(side: _Opened, manifest: Manifest, name: str) -> None:
    names = side.results.plan.names
    if len(names) == 1:
        raise InputError(f"both strategies are {name!r}; name two different ones")
    if set(names) <= set(manifest.plan.names) and side.results.count_pending():
        RunFolder(side.run).read_results()  # which says how to finish the run


def _shared_games(sides: Sequence[_Opened], progress: Progress) -> tuple[Plan, list[Indices]]:
    """The most games that make equally many repeats on each board; and each side's rows."""
    plan, other = (side.results.plan for side in sides)
    played = [np.cumprod(s.results.is_played(s.entrant), axis=1).sum(axis=1) for s in sides]
    twins = np.array([other.slot_of.get(entry.board.digest, -1) for entry in plan.boards])
    other_rows = np.arange(len(twins)) if other is plan else other.first_rows[twins]
    shared = np.where(twins >= 0, np.minimum(played[0], played[1][other_rows]), 0)
    if not shared.any():
        names = (side.results.plan.names[side.entrant] for side in sides)
        raise InputError("{} and {} have played on no board in common".format(*names))
    repeats = int(max(np.unique(shared), key=lambda count: count * (shared >= count).sum()))
    rows = np.flatnonzero(shared >= repeats)
    if len(rows) * repeats < max(counts.sum() for counts in played):
        progress.note(
            f"Paired on the {counted(len(rows) * repeats, 'game')} that they share, "
            f"of A's {played[0].sum():,} and B's {played[1].sum():,}."
        )
    boards = tuple(plan.boards[row] for row in rows)
    return replace(plan, boards=boards, games=repeats), [rows, other_rows[rows]]
