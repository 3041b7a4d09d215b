"""How a tournament's result is put to people, in the terminal and on pages alike."""

from collections.abc import Iterator
from itertools import groupby

from mazekit.errors import counted
from mazekit.tournaments.analysis.figures import (
    amount,
    amount_with_interval,
    factor,
    interval,
)
from mazekit.tournaments.analysis.losses import Losses
from mazekit.tournaments.analysis.standing import (
    ShownColumn,
    Standing,
    optimum_margin,
    shown_columns,
)
from mazekit.tournaments.project.history import is_users_own
from mazekit.tournaments.project.text import retest_lines, title_lines
from mazekit.tournaments.ranking.summary import MOST_PAIRED, RunSummary
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage.games import place_of
from mazekit.tournaments.views.commands import replay_command
from mazekit.tournaments.views.wording import change, ways_lost

_MOST_NAMED = 3
_MOST_LEADING = 5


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


def where_it_stands(summary: RunSummary) -> list[str]:
    """Two lines on the user's own player among its versions, if it has any."""
    if not summary.challenge:
        return []
    subject = summary.challenge.strategy if len(summary.standings) > 1 else "It"
    verdict, figures = title_lines(summary.challenge, subject)
    retests = [each for each in summary.retests if each.strategy == summary.challenge.strategy]
    if retests and not any(retest.cause for retest in retests):
        figures += f" It passed {counted(len(retests), 'remembered game')}."
    return [verdict, figures.strip()]


def leading_failures(summary: RunSummary) -> list[list[str]]:
    """What comes before all figures, each as a heading and its details.

    That is the remembered games that were failed again, the runaways of the user's own players,
    and the losses of the one that has versions. Other losses have their table.
    """
    plan, challenger = summary.results.plan, summary.challenge and summary.challenge.strategy
    again = {(each.strategy, each.cause): each for each in reversed(summary.retests) if each.cause}
    found = [retest_lines(retest) for retest in reversed(again.values())]
    for name, cause, games, examples in summary.failures:
        is_own = is_users_own(plan.entrants[summary.entrants[name]])
        if name == challenger or (is_own and cause == "runaway"):
            row, repeat, message = examples[0]
            board, alike = plan.boards[row].name, f", as in {counted(games - 1, 'more game')}"
            place = place_of(summary.results, name, board, repeat)
            found.append(
                [
                    f"{name} on {board}, repeat {repeat}: {cause}{alike if games > 1 else ''}",
                    *(f"  {line}" for line in (message, place) if line),
                    f"  replay: {replay_command(summary.folder.path, name, board, repeat)}",
                ]
            )
    return found[:_MOST_LEADING]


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
        queries = counted(round(standing.mean_queries), "query", "queries")
        yield f"{name} won its one game in {queries}."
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
