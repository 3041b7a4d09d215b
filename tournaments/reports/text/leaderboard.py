"""A tournament's leaderboard, as the terminal shows it."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from mazekit.errors import printable
from mazekit.terminal import table
from mazekit.tournaments.analysis.leaderboard import Leaderboard, Standing
from mazekit.tournaments.analysis.pairs import beaten_by_each
from mazekit.tournaments.reports import wording
from mazekit.tournaments.storage.results import Results

_MOST_PAIRED = 40


def leaderboard_text(results: Results, leaderboard: Leaderboard) -> str:
    plan, standings = results.plan, leaderboard.standings
    columns = {
        "rank": [wording.rank(s) for s in standings],
        "strategy": [s.strategy for s in standings],
        "solved": [f"{s.solved:,}/{s.games:,}" for s in standings],
        "mean": [wording.amount(s.mean_queries) for s in standings],
        "95% interval": [wording.interval(s.ci_low, s.ci_high) for s in standings],
        "median": [wording.amount(s.median_queries) for s in standings],
        "p95": [wording.amount(s.p95_queries) for s in standings],
        "relative": [wording.factor(s.relative_score) for s in standings],
    }
    notes = ["relative: the geometric mean, over sizes and densities, of the ratio to the best"]
    known = leaderboard.boards_with_optimum
    if wording.shows_optimum(standings):
        columns["optimum"] = [wording.optimum_ratio(s) for s in standings]
        blanks = "; - after lost games, or where too noisy" * ("-" in columns["optimum"])
        notes.append(f"optimum: the ratio to perfect play, on {known:,} of the boards{blanks}")
    elif 2 * known >= len(plan.boards) and any(s.solved == s.games for s in standings):
        notes.append("With more --games, the table would show the ratio to perfect play.")
    if any(s.tied_with_above for s in standings):
        notes.append("=: cannot be told apart from the line above, on the same boards and dice")
        is_chain = any(a.tied_with_above and b.tied_with_above for a, b in pairwise(standings))
        if is_chain and len(standings) <= _MOST_PAIRED:
            columns["beats"] = _ranks_beaten(results, standings)
            notes.append("beats: the ranks that it beats beyond noise")
    notes += [
        f"{printable(s.strategy)} lost games, each counted as {plan.limits.max_queries:,} "
        f"queries: {lost}"
        for s in standings
        if (lost := wording.failures(s))
    ]
    return "\n".join(
        [
            f"Queries to the target. Boards: {len(plan.boards):,}; "
            f"games on each: {plan.games:,}; seed: {plan.seed}\n",
            table([list(columns), *zip(*columns.values(), strict=True)], left={1}),
            "",
            *notes,
        ]
    )


def _ranks_beaten(results: Results, standings: Sequence[Standing]) -> list[str]:
    """Such as `3,5-8`."""
    ranks = {standing.strategy: standing.rank for standing in standings}
    cells = []
    for beaten in beaten_by_each(results, list(ranks)).values():
        runs = [list(run) for is_beaten, run in groupby(ranks, beaten.__contains__) if is_beaten]
        ends = [sorted({ranks[run[0]], ranks[run[-1]]}) for run in runs]
        cells.append(",".join("-".join(map(str, pair)) for pair in ends) or "-")
    return cells
