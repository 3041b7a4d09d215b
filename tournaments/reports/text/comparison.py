"""A comparison of two entrants, as the terminal shows it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from mazekit.errors import printable
from mazekit.terminal import styled, table
from mazekit.tournaments.analysis.comparison import (
    Comparison,
    LuckGain,
    Scores,
    Side,
    compare_scores,
)
from mazekit.tournaments.analysis.figures import amount, amount_with_interval, ratio_with_interval
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.analysis.statistics import SamplingDesign
from mazekit.tournaments.setup.plan import Plan

_GROUPS_SHOWN = 5
_METRIC_WORDS = {"mean": "the mean", "geomean": "the geomean, where every group counts alike"}


def comparison_text(comparison: Comparison) -> str:
    if comparison.verdict == "identical":
        same = "No difference: they took the same number of queries in every game."
        return f"{_sides(comparison)}\n\n{same}"
    parts = [_sides(comparison), _figures(comparison), "\n".join(_verdicts(comparison))]
    if comparison.luck_gain:
        parts.append(_luck_gain(comparison.luck_gain))
    return "\n\n".join([*parts, *_details(comparison)])


def luck_table(plan: Plan, ranked: Sequence[Scores]) -> str:
    """Each entrant's adjusted mean, and its comparison with the one above."""
    design = SamplingDesign.of(plan)
    gaps: list[Sequence[str]] = [[""] * 4]
    for above, scores in pairwise(ranked):
        comparison = compare_scores(plan, scores, above)
        raw, gain = comparison.raw or comparison, comparison.luck_gain
        gains = [f"{times:,.1f}" for times in gain] if gain else ["-", "-"]
        gaps.append((*(amount_with_interval(gap.difference) for gap in (comparison, raw)), *gains))
    rows = [
        (scores.strategy, amount_with_interval(design.mean(scores.adjusted.queries)), *gap)
        for scores, gap in zip(ranked, gaps, strict=True)
        if scores.adjusted
    ]
    header = "strategy", "mean", "gap to the line above", "raw gap", "gain a game", "a second"
    columns = len(header) if len(ranked) > 1 else 2
    notes = (
        "\n\ngain: how many times as much the gap tells with luck off, for each game and for each "
        "second of CPU.\nBelow 1 a second it does not pay: more raw games tell more."
    )
    lines = table([row[:columns] for row in (header, *rows)])
    return f"With luck taken off; 95% intervals in brackets\n\n{lines}{notes * (columns > 2)}"


def _label(comparison: Comparison, side: Side) -> str:
    return printable(side.strategy + f" in {side.run}" * (comparison.a.run != comparison.b.run))


def _sides(comparison: Comparison) -> str:
    lines = [
        f"{letter}: {_label(comparison, side)}, mean {amount(side.mean_queries)} queries"
        + f", geomean {amount(side.geomean_queries)}" * (len(comparison.groups) > 1)
        + f", {side.failed:,} games lost and counted at the limit" * bool(side.failed)
        + (f"; mean with luck off {amount_with_interval(side.adjusted)}" if side.adjusted else "")
        for letter, side in (("A", comparison.a), ("B", comparison.b))
    ]
    counts = f"Paired games: {comparison.games:,}; distinct boards: {comparison.boards:,}"
    return "\n".join([*lines, f"{counts}; 95% intervals in brackets"])


def _figures(comparison: Comparison) -> str:
    columns = {"luck off" if comparison.raw else "estimate": comparison.figures()}
    if comparison.raw:
        columns["raw"] = comparison.raw.figures()
    names = list(comparison.figures())[: 3 if len(comparison.groups) > 1 else 2]
    rows = [(name, *(figures[name] for figures in columns.values())) for name in names]
    return table([("", *columns), *rows], left={0, 1, 2})


def _verdicts(comparison: Comparison) -> Iterator[str]:
    verdicts, metric = comparison.verdicts, comparison.metric
    other: Metric = "geomean" if metric == "mean" else "mean"
    differ = verdicts[other] != verdicts[metric] and len(comparison.groups) > 1
    lead_in = f"By {_METRIC_WORDS[metric]}: " * (differ or metric != "mean")
    yield styled(lead_in + _verdict(comparison, metric), bold=True)
    if comparison.verdict == "undecided":
        if leader := {"a": comparison.a, "b": comparison.b}.get(comparison.verdict_on_these_boards):
            name = _label(comparison, leader)
            yield f"{name} leads on these very boards, but that may not hold on others."
        if comparison.more_games:
            where = ", on new boards," * (comparison.boards > 1)
            yield (
                f"If the gap is real, about {comparison.more_games:,} more games each{where} would "
                "settle it. `maze duel` plays until it knows."
            )
    if differ:
        yield f"By {_METRIC_WORDS[other]}: {_verdict(comparison, other)}"


def _verdict(comparison: Comparison, metric: Metric) -> str:
    ratio = comparison.ratio if metric == "mean" else comparison.geomean_ratio
    if comparison.verdicts[metric] == "undecided":
        cause = "the difference is within noise"
        return f"Undecided: {'the boards are too few' if ratio.low is None else cause}."
    winner = comparison.a if comparison.verdicts[metric] == "a" else comparison.b
    saving = 1 - (ratio.value if ratio.value < 1 else 1 / ratio.value)
    return f"{_label(comparison, winner)} is better: it needs {saving:.1%} fewer queries."


def _luck_gain(gain: LuckGain) -> str:
    worth = f"With luck off, a game tells as much as {gain.per_game:,.1f} raw ones"
    if gain.per_second >= 1:
        return f"{worth}, and a second of CPU as much as {gain.per_second:,.1f}."
    return f"{worth}. That does not pay here: in the same time, more raw games tell more."


def _details(comparison: Comparison) -> Iterator[str]:
    telling = [g for g in comparison.groups if g.ratio.is_bounded() or g.ratio.excludes(1)]
    rows = [
        (str(g.size), f"{g.density:g}", *map(amount, (g.mean_a, g.mean_b)), ratio)
        for g in telling[:_GROUPS_SHOWN]
        for ratio in [ratio_with_interval(g.ratio)]
    ]
    if rows and len(comparison.groups) > 1:
        groups = table([("size", "density", "A", "B", "A / B"), *rows], left={4})
        yield f"Groups where they differ most{', with luck off' * bool(comparison.raw)}:\n{groups}"
    boards = "\n".join(
        f"{g.board}: A {amount(g.mean_a)}, B {amount(g.mean_b)}\n  {g.replay_a}\n  {g.replay_b}"
        for g in comparison.widest_boards
    )
    caveat = (
        ", with luck off" if comparison.raw else " (with few games a board, luck picks them too)"
    )
    yield printable(f"Boards where they differ most{caveat}:\n{boards}")
