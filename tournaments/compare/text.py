"""A comparison of two entrants, as the terminal shows it."""

from collections.abc import Iterator, Sequence

from mazekit.errors import counted, printable
from mazekit.terminal import styled, table
from mazekit.tournaments.analysis.figures import (
    amount,
    amount_with_interval,
    ratio_with_interval,
    saving,
)
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.compare.result import (
    Comparison,
    GroupGap,
    LuckGain,
    Side,
)

_GROUPS_SHOWN = 5
_METRIC_WORDS = {"mean": "the mean", "geomean": "the geomean, where every group counts alike"}


def comparison_text(comparison: Comparison) -> str:
    parts = ["\n".join(_verdicts(comparison)), _sides(comparison)]
    if comparison.duel_verdict:
        caveat = "What follows is a single test, which does not allow for the duel's early stop."
        parts.insert(0, printable(f"This run is a duel: {comparison.duel_verdict}.\n{caveat}"))
    if comparison.verdict == "identical" or comparison.is_all_lost:
        return "\n\n".join(parts)
    parts.append(_figures(comparison))
    if comparison.luck_gain:
        parts.append(_luck_gain(comparison.luck_gain))
    return "\n\n".join([*parts, *_details(comparison)])


def _groups_table(groups: Sequence[GroupGap]) -> str:
    rows = [("family", "size", "density", "A", "B", "A / B")]
    for gap in groups:
        means = amount(gap.mean_a), amount(gap.mean_b)
        place = printable(gap.family), str(gap.size), f"{gap.density:g}"
        rows.append((*place, *means, ratio_with_interval(gap.ratio)))
    if any(gap.family for gap in groups):
        return table(rows, left={0, 5})
    return table([row[1:] for row in rows], left={4})


def _label(comparison: Comparison, side: Side) -> str:
    is_one_run = comparison.a.run == comparison.b.run
    return printable(side.strategy if is_one_run else f"{side.strategy} in {side.run}")


def _sides(comparison: Comparison) -> str:
    lines = []
    for letter, side in (("A", comparison.a), ("B", comparison.b)):
        facts = [_label(comparison, side), f"mean {amount(side.mean_queries)} queries"]
        if len(comparison.groups) > 1:
            facts.append(f"geomean {amount(side.geomean_queries)}")
        if side.adjusted:
            facts.append(f"luck-adjusted mean {amount_with_interval(side.adjusted)}")
        if side.failed:
            facts.append(f"{counted(side.failed, 'game')} lost and counted at the limit")
        lines.append(f"{letter}: {', '.join(facts)}")
    counts = f"Paired games: {comparison.games:,}; distinct boards: {comparison.boards:,}"
    return "\n".join([*lines, f"{counts}; 95% intervals in brackets"])


def _figures(comparison: Comparison) -> str:
    columns = {"luck-adjusted" if comparison.raw else "estimate": comparison.figures()}
    if comparison.raw:
        columns["raw"] = comparison.raw.figures()
    names = list(comparison.figures())[: 3 if len(comparison.groups) > 1 else 2]
    rows = [(name, *(figures[name] for figures in columns.values())) for name in names]
    return table([("", *columns), *rows], left={0, 1, 2})


def _verdicts(comparison: Comparison) -> Iterator[str]:
    verdicts, metric = comparison.verdicts, comparison.metric
    other: Metric = "geomean" if metric == "mean" else "mean"
    differ = verdicts[other] != verdicts[metric] and len(comparison.groups) > 1
    lead_in = f"By {_METRIC_WORDS[metric]}: " if differ or metric != "mean" else ""
    yield styled(lead_in + _verdict(comparison, metric), bold=True)
    if comparison.verdict == "undecided":
        leader = {"a": comparison.a, "b": comparison.b}.get(comparison.verdict_on_these_boards)
        if leader:
            name = _label(comparison, leader)
            yield f"{name} leads on these very boards, but that may not hold on others."
        if comparison.more_games:
            where = ", on new boards," if comparison.boards > 1 else ""
            yield (
                f"If the gap is real, about {counted(comparison.more_games, 'more game')} "
                f"each{where} would settle it. `maze duel` plays until it knows."
            )
    if differ:
        yield f"By {_METRIC_WORDS[other]}: {_verdict(comparison, other)}"


def _verdict(comparison: Comparison, metric: Metric) -> str:
    ratio = comparison.ratio if metric == "mean" else comparison.geomean_ratio
    if comparison.is_all_lost:
        return "Undecided: neither won a game."
    if comparison.verdicts[metric] == "identical":
        return "No difference: they took the same number of queries in every game."
    if comparison.verdicts[metric] == "undecided":
        cause = "the difference is within noise"
        return f"Undecided: {'the boards are too few' if ratio.low is None else cause}."
    winner = comparison.a if comparison.verdicts[metric] == "a" else comparison.b
    return f"{_label(comparison, winner)} is better: it needs {saving(ratio.value)} fewer queries."


def _luck_gain(gain: LuckGain) -> str:
    worth = f"With its luck taken off, a game tells as much as {gain.per_game:,.1f} raw ones"
    if gain.pays:
        return f"{worth}."
    return f"{worth}. That does not pay here: more raw games are cheaper."


def _details(comparison: Comparison) -> Iterator[str]:
    telling = [g for g in comparison.groups if g.ratio.is_bounded() or g.ratio.excludes(1)]
    if telling and len(comparison.groups) > 1:
        suffix = ", luck-adjusted" if comparison.raw else ""
        yield f"Groups where they differ most{suffix}:\n{_groups_table(telling[:_GROUPS_SHOWN])}"
    boards = "\n".join(
        f"{g.board}: A {amount(g.mean_a)}, B {amount(g.mean_b)}\n  {g.replay_a}\n  {g.replay_b}"
        for g in comparison.widest_boards
    )
    caveat = " (with few games a board, luck picks them too)"
    if boards:
        suffix = ", luck-adjusted" if comparison.raw else caveat
        yield printable(f"Boards where they differ most{suffix}:\n{boards}")
