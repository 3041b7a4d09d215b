"""Games and tournaments from Python."""

import inspect
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mazekit.errors import InputError
from mazekit.game import simulate
from mazekit.game.board import Board
from mazekit.game.result import DEFAULT_MAX_QUERIES, GameResult, Limits, PlayerError
from mazekit.game.seeds import game_seeds
from mazekit.game.state import Strategy
from mazekit.progress import Silent
from mazekit.strategies.entrants.entrant import Entrant, parse_entrant
from mazekit.strategies.entrants.loading import PLAYER_MODULE
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.setup.settings import Settings, seconds, whole_number
from mazekit.tournaments.tournament import open_tournament

StrategyLike = str | type[Strategy]
BoardLike = Board | str | os.PathLike[str]


def play(
    board: Board,
    strategy: StrategyLike | Strategy,
    *,
    seed: int = 0,
    repeat: int = 0,
    max_queries: int = DEFAULT_MAX_QUERIES,
) -> GameResult:
    """One game. A class or an instance plays in this process, and what it raises reaches you."""
    _check_numbers(seed=seed, repeat=repeat, max_queries=max_queries)
    seeds = game_seeds(seed, board, repeat)
    if isinstance(strategy, str):
        entrant = parse_entrant(strategy)
        entrant.prepare([board], Silent())
        with entrant.runner(Limits(max_queries)) as player:
            return player.play(board, seeds)
    instance, choices = strategy() if isinstance(strategy, type) else strategy, bytearray()
    try:
        return simulate.play(board, instance, seeds, max_queries, choices.append)
    except PlayerError as error:
        return GameResult(len(choices), error.outcome, str(error))


def run_tournament(
    strategies: Iterable[StrategyLike] | Mapping[str, StrategyLike],
    *,
    suite: str | None = None,
    boards: Iterable[BoardLike] = (),
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    max_queries: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
) -> Leaderboard:
    """`maze tournament`, with its defaults. Without `out`, no files are kept."""
    if PLAYER_MODULE in sys.modules:
        raise InputError('a player\'s file must keep this call under `if __name__ == "__main__":`')
    numbers = _check_numbers(
        games=games, seed=seed, jobs=jobs, max_queries=max_queries, memory_limit=memory_limit
    )
    sources = [boards] if isinstance(boards, str | os.PathLike | Board) else boards
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(
            strategies=_entrants(strategies),
            suite=suite,
            boards=tuple(b if isinstance(b, Board) else Path(b) for b in sources) or None,
            time_limit=None if time_limit is None else seconds(time_limit),
            out=Path(out or scratch),
            report=out is not None,
            **numbers,
        )
        with open_tournament(settings, Silent(), resume) as tournament:
            return tournament.run()


def _check_numbers(**given: int | None) -> dict[str, Any]:
    numbers = {}
    for key, value in given.items():
        try:
            numbers[key] = None if value is None else whole_number(key, value)
        except InputError as error:
            raise InputError(f"{key} {error}") from None
    return numbers


def _entrants(
    strategies: Iterable[StrategyLike] | Mapping[str, StrategyLike],
) -> tuple[Entrant, ...]:
    if not isinstance(strategies, Mapping):
        listed = [strategies] if isinstance(strategies, str | type) else list(strategies)
        named = [(getattr(strategy, "__name__", None), strategy) for strategy in listed]
    else:
        named = list(strategies.items())
    if not named:
        raise InputError("no strategies were given")
    return tuple(parse_entrant(_spec_of(strategy), name) for name, strategy in named)


def _spec_of(strategy: StrategyLike) -> str:
    if isinstance(strategy, str):
        return strategy
    file = getattr(inspect.getmodule(strategy), "__file__", None) or ""
    if not isinstance(strategy, type) or "." in strategy.__qualname__ or not file.endswith(".py"):
        raise InputError(f"workers cannot load {strategy!r}; give a class at the top of a .py file")
    return f"{file}:{strategy.__name__}"
