"""A tuning's result in words, for the terminal and the page alike."""

from mazekit.tournaments.analysis.figures import ratio_with_interval
from mazekit.tournaments.tuning.result import Tuning


def percent_more(factor: float) -> str:
    return f"+{factor - 1:,.0%}"


def measurement(tuning: Tuning) -> list[str]:
    where = "on fresh boards" if tuning.fresh_boards else "with fresh dice on the same boards"
    lines = [
        f"Tried {tuning.candidates:,} candidates in {tuning.search_games:,} games. "
        f"Then the winner and the start played {tuning.games:,} games each {where}.",
        f"Mean queries: {tuning.start_mean_queries:,.1f} at the start, "
        f"{tuning.mean_queries:,.1f} tuned.",
        _verdict(tuning),
    ]
    if tuning.lost or tuning.start_lost:
        lines.append(
            f"Lost games count as the query limit: the start lost {tuning.start_lost:,}, "
            f"and the winner {tuning.lost:,}."
        )
    return lines


def _verdict(tuning: Tuning) -> str:
    ratio = tuning.ratio
    if tuning.strategy == tuning.start_strategy:
        return "The search found nothing better than the start."
    figure = (
        f"Its {tuning.metric} over the start's, with a 95% interval: {ratio_with_interval(ratio)}."
    )
    if not ratio.excludes(1):
        return f"No gain is proven; a larger budget would tell more. {figure}"
    return f"The winner is {'better' if ratio.value < 1 else 'worse, so keep the start'}. {figure}"
