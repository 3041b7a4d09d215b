"""Tournaments."""

from collections.abc import Iterable, Mapping
from typing import Unpack

from mazekit.api.arguments import (
    PathLike,
    StrategyLike,
    entrants_of,
    path_of,
)
from mazekit.api.run_options import RunOptions, run_call
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.run import open_tournament
from mazekit.tournaments.storage.resuming import known_entrants


def run_tournament(
    strategies: Iterable[StrategyLike] | Mapping[str, StrategyLike] = (),
    *,
    games: int | None = None,
    submissions: PathLike | None = None,
    **options: Unpack[RunOptions],
) -> Leaderboard:
    """`maze tournament`, with its defaults. Without `out`, no files are kept."""
    out = options.get("out") if options.get("resume") else None
    known = known_entrants(path_of("out", out) if out else None)
    entrants = entrants_of(strategies, known) if strategies or not submissions else None
    with (
        run_call(options, entrants, games=games, submissions=submissions) as call,
        open_tournament(*call) as tournament,
    ):
        return tournament.run().leaderboard
