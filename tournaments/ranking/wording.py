"""How a tournament's result is put to people, in the terminal and on pages alike."""

from collections.abc import Iterator
from itertools import groupby

from mazekit.errors import counted
from mazekit.tournaments.analysis.figures import (
    amount,
    amount_with_interval,
    factor,
    interval,
    ratio_with_interval,
)
from mazekit.tournaments.analysis.losses import Losses
from mazekit.tournaments.analysis.standing import (
    ShownColumn,
    Standing,
    optimum_margin,
    shown_columns,
)
from mazekit.tournaments.ranking.summary import MOST_PAIRED, RunSummary, VersionGap
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.views.wording import change, ways_lost

_MOST_NAMED = 3


def answer(summary: RunSummary) -> list[str]:
    """The sentences that a run's output and its page begin with."""
    best, *others = summary.standings
    if others:
        return [_winner(summary)]
    return list(own_result(best, summary.losses.get(best.strategy), summary.results.plan))


def _winner(summary: RunSummary) -> str:
    best, second = summary.standings[:2]
    mean = f"{amount(best.mean_queries)} queries a game"
    if not any(standing.solved for standing in summary.standings):
        return "Nobody won a game."
    if close := [standing.strategy for standing in summary.too_close_to_call(best.strategy)]:
        if len(close) > _MOST_NAMED:
            close[_MOST_NAMED - 1 :] = [f"{len(close) - _MOST_NAMED + 1} more"]
        rivals = " and ".join(filter(None, [", ".join(close[:-1]), close[-1]]))
        return (
            f"No clear winner: {best.strategy} takes {mean}, "
            f"and these games cannot tell it apart from {rivals}."
        )
    saving = change(best.mean_queries, second.mean_queries)
    return f"{best.strategy} is best: it takes {mean}, {saving} than {second.strategy}."


def leaderboard_columns(summary: RunSummary) -> list[ShownColumn]:
    columns = shown_columns(summary.standings)
    close = [_close_ranks(summary, standing) for standing in summary.standings]
    if any(close):
        meaning = "the ranks that these games cannot tell it apart from"
        if len(close) > MOST_PAIRED:
            meaning += f"; past the first {MOST_PAIRED}, among its neighbours only"
        columns.append(ShownColumn("too close to call", close, meaning))
    return columns


def place(summary: RunSummary, standing: Standing) -> str:
    """It names nobody else."""
    sharing = sum(other.rank == standing.rank for other in summary.standings) - 1
    text = f"Rank {standing.rank} of {len(summary.standings):,}"
    text += f", shared with {counted(sharing, 'other')}." if sharing else "."
    if close := _close_ranks(summary, standing):
        ranks = f"rank {close}" if close.isdigit() else f"ranks {close}"
        text += f" On other boards and dice, it might well change places with {ranks}."
    return text


def _close_ranks(summary: RunSummary, standing: Standing) -> str:
    """Such as `3, 5-8`."""
    wanted = {s.rank for s in summary.too_close_to_call(standing.strategy)} - {standing.rank}
    ranks = sorted({s.rank for s in summary.standings})
    runs = [list(run) for is_wanted, run in groupby(ranks, wanted.__contains__) if is_wanted]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in runs)


def adjusted_columns(summary: RunSummary) -> list[ShownColumn]:
    """The table of `--luck`."""
    lines = summary.adjusted
    columns = [
        ShownColumn("strategy", [line.strategy for line in lines]),
        ShownColumn("mean", [amount_with_interval(line.mean) for line in lines]),
    ]
    gaps = [line.against_above for line in lines if line.against_above]
    about_gaps = [
        ShownColumn("gap to the line above", [amount_with_interval(g.difference) for g in gaps]),
        ShownColumn("raw gap", [amount_with_interval((g.raw or g).difference) for g in gaps]),
    ]
    return columns + [c._replace(cells=["", *c.cells]) for c in about_gaps if gaps]


def version_verdict(summary: RunSummary, gap: VersionGap) -> tuple[str, str]:
    """The verdict, and the figures behind it."""
    version, comparison = gap
    roles = {"last": version.is_last, "best": version.is_best}
    other = f"the {' and '.join(name for name, holds in roles.items() if holds)} version"
    subject = f"{comparison.a.strategy} is" if len(summary.standings) > 1 else "It is"
    queries = change(comparison.a.mean_queries, comparison.b.mean_queries)
    verdict = {
        "a": f"{subject} better than {other}: {queries} queries.",
        "b": f"{subject} worse than {other}: {queries} queries.",
        "undecided": f"{subject} too close to {other} to call.",
        "identical": f"{subject} the same as {other} in every game.",
    }[comparison.verdict]
    figures = f"That one, in {version.folder}, has a mean of {amount(comparison.b.mean_queries)}"
    if comparison.b.failed:
        figures += f" with {counted(comparison.b.failed, 'lost game')}"
    if comparison.verdict != "identical":
        figures += f"; paired ratio {ratio_with_interval(comparison.ratio)}"
    return verdict, f"{figures}."


def own_result(standing: Standing, losses: Losses | None, plan: Plan) -> Iterator[str]:
    name, mean = standing.strategy, amount(standing.mean_queries)
    limit = f"A lost game counts as {plan.limits.max_queries:,} queries"
    if standing.solved and standing.ci_low is not None:
        mean += f" (95% interval {interval(standing.ci_low, standing.ci_high)})"
    if losses and losses.is_unbuilt:
        yield f"{name} did not build, so it lost every game."
    elif losses:
        yield (
            f"{name} lost {losses.total:,} of {counted(standing.games, 'game')}: "
            f"{ways_lost(losses)}."
        )
        yield f"{limit}, which makes its mean {mean}."
        if losses.mean_of_wins is not None:
            yield f"The games that it won took {amount(losses.mean_of_wins)} on average."
    elif standing.games == 1:
        yield f"{name} won its one game in {standing.mean_queries:,.0f} queries."
    else:
        yield f"{name} won all {standing.games:,} games. Its mean number of queries is {mean}."
        yield (
            f"The median is {amount(standing.median_queries)}, "
            f"and the 95th percentile {amount(standing.p95_queries)}."
        )
    if (margin := optimum_margin(standing)) is not None:
        yield (
            f"Where perfect play is known, it takes {factor(standing.optimum_ratio)} times as many "
            f"queries, give or take {margin:.1%}."
        )
