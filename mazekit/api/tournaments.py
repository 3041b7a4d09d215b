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
from mazekit.tournaments.contest.contest import draft_tournament, play_contest
from mazekit.tournaments.contest.text import entry_list
from mazekit.tournaments.run import start_draft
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
    with run_call(options, entrants, games=games, submissions=submissions) as call:
        draft, roster = draft_tournament(*call)
        if roster:
            call.progress.note(entry_list(roster))
        with start_draft(draft, call.progress) as run:
            return (play_contest(run).summary if roster else run.run()).leaderboard
