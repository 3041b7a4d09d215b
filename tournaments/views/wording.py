"""Phrases about games, losses and limits, which the terminal and the pages share."""

from collections.abc import Iterator

from mazekit.errors import counted
from mazekit.game.result import Limits, Outcome
from mazekit.tournaments.analysis.losses import Losses
from mazekit.tournaments.analysis.usage import EntrantUsage, Reading
from mazekit.tournaments.setup.plan import Plan

_UNBUILT, _FORFEITED = "did not build", "forfeited"

LOSS_MEANINGS = {
    Outcome.QUERY_LIMIT: "it had not reached the target when its queries ran out",
    Outcome.TIMEOUT: "it passed the time limit",
    Outcome.CRASHED: "it stopped in mid-game, or passed the memory limit",
    Outcome.PROTOCOL_ERROR: "it gave an answer that the rules do not allow",
    _FORFEITED: "not played, because its first games had all timed out",
    _UNBUILT: "it could not be compiled or started, and so lost every game",
}


def brief(value: float) -> str:
    """At most five characters, for narrow cells."""
    if value >= 999_500:
        return f"{value / 1e6:.3g}M"
    return f"{value / 1e3:.0f}k" if value >= 9999.5 else f"{value:,.0f}"


def change(mean: float, other: float) -> str:
    """Such as `28% fewer`, `93% more` or `7.6 times as many`."""
    if mean == other:
        return "as many"
    if not mean or not other:
        return "more" if mean else "fewer"
    ratio = mean / other
    if ratio >= 2:
        return f"{ratio:.1f} times as many" if ratio < 99.95 else f"{brief(ratio)} times as many"
    if ratio < 0.001:
        return "over 99.9% fewer"
    gap = abs(ratio - 1)
    decimals = 2 if gap < 0.001 else 1 if gap < 0.02 or ratio < 0.02 else 0
    return f"{gap:.{decimals}%} {'fewer' if ratio < 1 else 'more'}"


def games_played(plan: Plan) -> str:
    return f"{counted(len(plan.boards), 'board')}, {counted(plan.games, 'game')} on each"


def limits_of_a_game(limits: Limits) -> str:
    queries = counted(limits.max_queries, "query", "queries")
    return f"{queries}, {limits.seconds:g} s and {limits.megabytes:,} MB a game"


def loss_counts(losses: Losses) -> dict[str, int]:
    """By the keys of `LOSS_MEANINGS`."""
    if losses.is_unbuilt:
        return {_UNBUILT: losses.games}
    counts = [*losses.by_outcome.items(), (_FORFEITED, losses.forfeited)]
    return {str(way): count for way, count in counts if count}


def ways_lost(losses: Losses) -> str:
    if losses.is_unbuilt:
        return _UNBUILT
    return ", ".join(f"{count:,} {way}" for way, count in loss_counts(losses).items())


def seconds(value: float) -> str:
    return f"{value:,.2f} s" if value >= 0.1 else f"{value:.3f} s"


def time_used(reading: Reading) -> str:
    return f"{seconds(reading.value)} of CPU (limit {reading.limit:g} s)"


def memory_used(reading: Reading | None) -> str:
    return f"{reading.value:,.0f} MB (limit {reading.limit:,.0f} MB)" if reading else "unknown"


def game_name(plan: Plan, reading: Reading) -> str:
    return f"{plan.boards[reading.row].name}, repeat {reading.repeat}"


def usage_warnings(name: str, usage: EntrantUsage, plan: Plan) -> Iterator[str]:
    for limit, reading in (("time", usage.slowest[0]), ("memory", usage.peak)):
        if reading and reading.is_high:
            yield (
                f"Warning: {name} used {reading.share:.0%} of the {limit} limit "
                f"on {game_name(plan, reading)}."
            )
