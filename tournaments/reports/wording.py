"""How figures are put to people, in the terminal and in the report alike."""

from mazekit.game.result import OUTCOMES
from mazekit.tournaments.analysis.leaderboard import Standing


def amount(value: float) -> str:
    return f"{value:,.1f}" if abs(value) < 9999.95 else f"{value:,.0f}"


def brief(value: float) -> str:
    """At most five characters, for narrow cells."""
    if value >= 999_500:
        return f"{value / 1e6:.3g}M"
    return f"{value / 1e3:.0f}k" if value >= 9999.5 else f"{value:,.0f}"


def factor(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if value < 10 else amount(value)


def interval(low: float | None, high: float | None) -> str:
    return "none" if low is None or high is None else f"{amount(low)} to {amount(high)}"


def optimum_ratio(standing: Standing) -> str:
    """With half its interval's width, since it may rest on few boards."""
    ratio, low, high = standing.optimum_ratio, standing.optimum_low, standing.optimum_high
    return factor(ratio) + (f" ±{(high - low) / 2 / ratio:.0%}" if ratio and low and high else "")


def rank(standing: Standing) -> str:
    return f"{'=' * standing.tied_with_above}{standing.rank}"


def failures(standing: Standing) -> str:
    counts = {outcome: getattr(standing, outcome.name.lower()) for outcome in OUTCOMES[1:]}
    return ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count)
