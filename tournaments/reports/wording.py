"""How figures are put to people, in the terminal and in the report alike."""

from collections.abc import Sequence

from mazekit.game.result import OUTCOMES
from mazekit.tournaments.analysis.figures import amount as amount
from mazekit.tournaments.analysis.figures import factor as factor
from mazekit.tournaments.analysis.figures import interval as interval
from mazekit.tournaments.analysis.leaderboard import Standing

_WIDEST_OPTIMUM_MARGIN = 0.25


def brief(value: float) -> str:
    """At most five characters, for narrow cells."""
    if value >= 999_500:
        return f"{value / 1e6:.3g}M"
    return f"{value / 1e3:.0f}k" if value >= 9999.5 else f"{value:,.0f}"


def optimum_margin(standing: Standing) -> float | None:
    """Half the interval's width over the ratio, if the ratio says something.

    It does not if the interval is wide, or if lost games make it a measure of the query limit.
    """
    ratio, low, high = standing.optimum_ratio, standing.optimum_low, standing.optimum_high
    if not (ratio and low and high) or standing.solved < standing.games:
        return None
    margin = (high - low) / 2 / ratio
    return margin if margin <= _WIDEST_OPTIMUM_MARGIN else None


def shows_optimum(standings: Sequence[Standing]) -> bool:
    """Whether most of those that lost no game have a ratio to the optimum that says something."""
    margins = [optimum_margin(s) for s in standings if s.solved == s.games]
    return 2 * margins.count(None) < len(margins)


def optimum_ratio(standing: Standing) -> str:
    margin = optimum_margin(standing)
    if margin is None:
        return "-"
    return f"{factor(standing.optimum_ratio)} ±{margin:.{int(margin < 0.02)}%}"


def rank(standing: Standing) -> str:
    return f"{'=' * standing.tied_with_above}{standing.rank}"


def failures(standing: Standing) -> str:
    counts = {outcome: getattr(standing, outcome.name.lower()) for outcome in OUTCOMES[1:]}
    return ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count)
