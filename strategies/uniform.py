"""`random`: every coin and every die with equal chance."""

from mazekit.game.grid import Grid
from mazekit.kernels.jit import lean
from mazekit.strategies.compiled import CompiledStrategy, Counts, Games, never_hopeless, play_games


@lean
def any_coin(grid: Grid, width: int, pawn: int, target: int, word: int) -> int:
    return word & 1


@lean
def any_die(grid: Grid, width: int, pawn: int, target: int, action: int, word: int) -> int:
    return (word >> 1) & 1


@lean
def _play_games(games: Games, counts: Counts) -> tuple[int, int]:
    return play_games(any_coin, any_die, never_hopeless, games, counts)


class Uniform(CompiledStrategy):
    coin_of = any_coin
    die_of = any_die
    play_games = _play_games
