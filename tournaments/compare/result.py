"""Two entrants, compared game by game."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mazekit.errors import counted
from mazekit.tournaments.analysis.figures import (
    amount,
    amount_with_interval,
    html_table,
    ratio_with_interval,
)
from mazekit.tournaments.analysis.metric import METRICS, Metric, score, score_ratio
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, Values
from mazekit.tournaments.luck import LEAST_GAIN, Adjusted, are_possible
from mazekit.tournaments.setup.plan import Plan

ComparisonVerdict = Literal["a", "b", "undecided", "identical"]

_MOST_LISTED = 5
# A true gap this many standard errors wide is found 4 times in 5 at 95% confidence.
_DECISIVE_ERRORS = 1.96 + 0.84


class Scores(NamedTuple):
    """One entrant's games, by row and repeat."""

    strategy: str
    run: str
    queries: Values
    failed: int
    replay: Callable[[int, int], str]
    """The command that shows the game of a row and repeat."""
    seconds: float
    """What playing them took."""
    adjusted: Adjusted | None = None


class LuckGain(NamedTuple):
    """How many times as much the adjusted difference tells as the raw one."""

    per_game: float
    per_second: float
    """Of CPU, playing and adjusting together."""
    pays: bool
    """By the rule of `luck_pays`, in which no clock has a say."""


@dataclass(frozen=True)
class Side:
    strategy: str
    mean_queries: float
    failed: int
    run: str
    geomean_queries: float
    adjusted: Estimate | None
    """The mean with luck taken off, if that was asked for."""


@dataclass(frozen=True)
class GroupGap:
    size: int
    density: float
    mean_a: float
    mean_b: float
    difference: Estimate
    ratio: Estimate
    family: str = ""


@dataclass(frozen=True)
class BoardGap:
    board: str
    mean_a: float
    mean_b: float
    replay_a: str
    """Both commands play the repeat in which the gap was widest."""
    replay_b: str


@dataclass(frozen=True)
class PairedGap:
    """Differences are A minus B and ratios A over B, so lower favours A."""

    difference: Estimate
    ratio: Estimate
    geomean_ratio: Estimate
    """Over groups, so that every size and density counts alike."""
    verdicts: dict[Metric, ComparisonVerdict]
    """Who is better on boards like these, by each metric."""

    def figures(self) -> dict[str, str]:
        return {
            "difference A - B": amount_with_interval(self.difference),
            "ratio A / B": ratio_with_interval(self.ratio),
            "ratio of geomeans": ratio_with_interval(self.geomean_ratio),
        }


@dataclass(frozen=True, repr=False)
class Comparison(PairedGap):
    """The fields are the keys of `maze compare --json`, which scripts rely on.

    With luck taken off, all but the sides' own means are adjusted figures, and `raw` is set.
    """

    a: Side
    b: Side
    boards: int
    games: int
    metric: Metric
    verdict: ComparisonVerdict
    """By `metric`."""
    verdict_on_these_boards: ComparisonVerdict
    more_games: int | None
    """When undecided: about how many more games each, on new boards, would settle it."""
    groups: list[GroupGap]
    widest_boards: list[BoardGap]
    raw: PairedGap | None
    luck_gain: LuckGain | None
    duel_verdict: str | None = None
    """If the run is a duel. These figures do not allow for its early stop."""

    @property
    def is_all_lost(self) -> bool:
        return self.a.failed == self.b.failed == self.games

    def __repr__(self) -> str:
        a, b, ratio = self.a.strategy, self.b.strategy, ratio_with_interval(self.ratio)
        return f"<Comparison of {a!r} and {b!r}: verdict {self.verdict!r}, A / B {ratio}>"

    def _repr_html_(self) -> str:
        names = {"a": f"A, {self.a.strategy}, is better", "b": f"B, {self.b.strategy}, is better"}
        suffix = ", luck-adjusted" if self.raw else ""
        rows = [
            (f"A: {self.a.strategy}", amount(self.a.mean_queries)),
            (f"B: {self.b.strategy}", amount(self.b.mean_queries)),
            *((name + suffix, v) for name, v in self.figures().items()),
            *((f"by the {metric}", names.get(v, v)) for metric, v in self.verdicts.items()),
        ]
        return html_table(counted(self.games, "paired game"), ("", "queries (95% interval)"), rows)


def compare_scores(plan: Plan, a: Scores, b: Scores, metric: Metric = "mean") -> Comparison:
    """`plan` has the boards of the rows; its entrants play no part."""
    design = SamplingDesign.of(plan)
    foregone: ComparisonVerdict | None = None
    if a.failed == b.failed == a.queries.size:
        foregone = "undecided"
    elif np.array_equal(a.queries, b.queries):
        foregone = "identical"
    values, raw, gain = (a.queries, b.queries), None, None
    limit = plan.limits.max_queries
    if a.adjusted and b.adjusted and are_possible([a.adjusted.queries, b.adjusted.queries], limit):
        raw = _gap(plan, design, *values, foregone)
        values = a.adjusted.queries, b.adjusted.queries
        gain = _luck_gain(design, a, b)
    gap = _gap(plan, design, *values, foregone)
    verdict = gap.verdicts[metric]
    is_open = verdict == "undecided" and not foregone
    return Comparison(
        **vars(gap),
        a=_side(plan, design, a),
        b=_side(plan, design, b),
        boards=design.boards,
        games=a.queries.size,
        metric=metric,
        verdict=verdict,
        verdict_on_these_boards=(
            _gap(plan, design.on_these_boards(), *values, foregone).verdicts[metric]
        ),
        more_games=_more_games(metric, design, gap, *values) if is_open else None,
        groups=group_gaps(plan, *values),
        widest_boards=[] if foregone else _board_gaps(plan, a, b, values),
        raw=raw,
        luck_gain=gain,
    )


def _luck_gain(design: SamplingDesign, a: Scores, b: Scores) -> LuckGain | None:
    assert a.adjusted and b.adjusted
    before = design.noise(a.queries - b.queries)
    after = design.noise(a.adjusted.queries - b.adjusted.queries)
    if not before or not after or not after.variance:
        return None
    gain, playing = before.variance / after.variance, a.seconds + b.seconds
    share = playing / (playing + a.adjusted.seconds + b.adjusted.seconds)
    pays = a.adjusted.is_worth_trying and b.adjusted.is_worth_trying and gain >= LEAST_GAIN
    return LuckGain(gain, gain * share, pays)


def _side(plan: Plan, design: SamplingDesign, scores: Scores) -> Side:
    mean, geomean = (score(metric, plan.groups.values(), scores.queries) for metric in METRICS)
    adjusted = None
    if scores.adjusted:
        adjusted = design.mean(scores.adjusted.queries).clipped(0, plan.limits.max_queries)
    return Side(
        strategy=scores.strategy,
        mean_queries=mean,
        failed=scores.failed,
        run=scores.run,
        geomean_queries=geomean,
        adjusted=adjusted,
    )


def _gap(
    plan: Plan, design: SamplingDesign, a: Values, b: Values, foregone: ComparisonVerdict | None
) -> PairedGap:
    """`foregone` is a verdict that needs no test."""

    def verdict(estimate: Estimate, even: float) -> ComparisonVerdict:
        if foregone or not estimate.excludes(even):
            return foregone or "undecided"
        return "a" if estimate.value < even else "b"

    difference = _difference(plan, design, a, b)
    ratio, geomean = (score_ratio(m, design, plan.groups.values(), a, b) for m in METRICS)
    verdicts: dict[Metric, ComparisonVerdict] = {
        "mean": verdict(difference, 0),
        "geomean": verdict(geomean, 1),
    }
    return PairedGap(difference, ratio, geomean, verdicts)


def _difference(plan: Plan, design: SamplingDesign, a: Values, b: Values) -> Estimate:
    limit = plan.limits.max_queries
    return design.difference(a, b).clipped(-limit, limit)


def _mean(plan: Plan, values: Values) -> float:
    """Luck can take the adjusted mean of a few games out of the range that games allow."""
    return float(np.clip(values.mean(), 0, plan.limits.max_queries))


def _more_games(
    metric: Metric, design: SamplingDesign, gap: PairedGap, a: Values, b: Values
) -> int | None:
    if metric == "mean":
        noise = design.noise(a - b)
        error, size = math.sqrt(noise.variance) if noise else 0, gap.difference.value
    else:
        ratio, _, high = gap.geomean_ratio
        error, size = math.log((high or ratio) / ratio) / 1.96, math.log(ratio)
    if not size or not 0 < error < math.inf:
        return None
    # With very few boards, more of them are needed to learn the spread, however wide the gap.
    growth = max(2.0, (_DECISIVE_ERRORS * error / size) ** 2)
    return int(float(f"{a.size * (growth - 1):.2g}"))


def group_gaps(plan: Plan, a: Values, b: Values, on_these_boards: bool = False) -> list[GroupGap]:
    """The most lopsided first."""
    gaps = []
    for group, rows in plan.groups.items():
        design = SamplingDesign.of(plan, rows)
        if on_these_boards:
            design = design.on_these_boards()
        gaps.append(
            GroupGap(
                size=group.size,
                density=group.density,
                mean_a=_mean(plan, a[rows]),
                mean_b=_mean(plan, b[rows]),
                difference=_difference(plan, design, a[rows], b[rows]),
                ratio=design.ratio(a[rows], b[rows]),
                family=group.family,
            )
        )
    return sorted(gaps, key=lambda gap: -abs(math.log((gap.mean_a + 1) / (gap.mean_b + 1))))


def _board_gaps(plan: Plan, a: Scores, b: Scores, values: tuple[Values, Values]) -> list[BoardGap]:
    differences = values[0] - values[1]
    gaps, rows = differences.mean(axis=1), plan.first_rows
    widest = []
    for row in sorted(rows[gaps[rows] != 0], key=lambda row: -abs(gaps[row]))[:_MOST_LISTED]:
        repeat = int(np.argmax(differences[row] * gaps[row]))
        means = _mean(plan, values[0][row]), _mean(plan, values[1][row])
        replays = a.replay(row, repeat), b.replay(row, repeat)
        widest.append(BoardGap(plan.boards[row].name, *means, *replays))
    return widest
