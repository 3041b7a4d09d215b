"""`mover`: COIN1 and a random die. It never builds or digs, so many targets are out of reach."""

from mazekit.game.grid import Grid
from mazekit.game.rules import COIN1
from mazekit.kernels.jit import lean
from mazekit.strategies.compiled import CompiledStrategy, Counts, Games, play_games
from mazekit.strategies.uniform import any_die


@lean
def _first_coin(grid: Grid, width: int, pawn: int, target: int, word: int) -> int:
    return COIN1


@lean
def _play_games(games: Games, counts: Counts) -> int:
    return play_games(_first_coin, any_die, games, counts)


class Mover(CompiledStrategy):
    coin_of = _first_coin
    die_of = any_die
    play_games = _play_games
