"""Tournaments."""

from collections.abc import Iterable, Mapping
from typing import Unpack

from mazekit.api.arguments import (
    StrategyLike,
    entrants_of,
)
from mazekit.api.run_options import RunOptions, run_call
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.tournament import open_tournament


def run_tournament(
    strategies: Iterable[StrategyLike] | Mapping[str, StrategyLike],
    *,
    games: int | None = None,
    **options: Unpack[RunOptions],
) -> Leaderboard:
    """`maze tournament`, with its defaults. Without `out`, no files are kept."""
    with (
        run_call(options, entrants_of(strategies), games=games) as call,
        open_tournament(*call) as tournament,
    ):
        return tournament.run().leaderboard
