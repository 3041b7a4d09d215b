"""`mover`: COIN1 and a random die. It never builds or digs, so many targets are out of reach."""

from mazekit.game.grid import Grid
from mazekit.game.rules import COIN1, RAM, ROW_STEPS, step_of, travel
from mazekit.kernels.jit import lean
from mazekit.strategies.compiled import Cells, CompiledStrategy, Counts, Games, play_games
from mazekit.strategies.uniform import any_die


@lean
def _first_coin(grid: Grid, width: int, pawn: int, target: int, word: int) -> int:
    return COIN1


@lean
def is_shut_out(grid: Grid, width: int, pawn: int, target: int, scratch: Cells) -> bool:
    """Whether no moves lead to the target, nor to a cell from which a block can be pushed."""
    stops, is_stop = scratch[: len(grid)], scratch[len(grid) :]
    for cell in range(len(grid)):
        is_stop[cell] = False
    stops[0], is_stop[pawn] = pawn, True
    explored, found = 0, 1
    while explored < found:
        for direction in range(len(ROW_STEPS)):
            stop, hit, pushed = travel(grid, stops[explored], RAM, step_of(direction, width))
            if pushed != hit or stop == target:
                return False
            if not is_stop[stop]:
                stops[found], is_stop[stop] = stop, True
                found += 1
        explored += 1
    return True


@lean
def _play_games(games: Games, counts: Counts) -> tuple[int, int]:
    return play_games(_first_coin, any_die, is_shut_out, games, counts)


class Mover(CompiledStrategy):
    coin_of = _first_coin
    die_of = any_die
    play_games = _play_games
