"""The three simplest built-ins: `random`, `mover` and `greedy`."""

from mazekit.game.board import BLOCK, EMPTY, Grid
from mazekit.game.rules import (
    COIN1,
    COIN2,
    DICE1,
    DICE2,
    PLACE,
    RAM,
    ROW_STEPS,
    SLIDE,
    step_of,
    travel,
)
from mazekit.kernels.jit import no_alloc
from mazekit.strategies.compiled import (
    Cells,
    CompiledStrategy,
    Counts,
    Games,
    never_hopeless,
    play_games,
)


@no_alloc
def any_coin(grid: Grid, width: int, pawn: int, target: int, word: int) -> int:
    return word & 1


@no_alloc
def any_die(grid: Grid, width: int, pawn: int, target: int, action: int, word: int) -> int:
    return (word >> 1) & 1


@no_alloc
def _random_games(games: Games, counts: Counts) -> tuple[int, int]:
    return play_games(any_coin, any_die, never_hopeless, games, counts)


class Uniform(CompiledStrategy):
    """`random`: every coin and every die with equal chance."""

    coin_of = any_coin
    die_of = any_die
    play_games = _random_games


@no_alloc
def _first_coin(grid: Grid, width: int, pawn: int, target: int, word: int) -> int:
    return COIN1


@no_alloc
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


@no_alloc
def _mover_games(games: Games, counts: Counts) -> tuple[int, int]:
    return play_games(_first_coin, any_die, is_shut_out, games, counts)


class Mover(CompiledStrategy):
    """COIN1 and a random die. It never builds or digs, so many targets are out of reach."""

    coin_of = _first_coin
    die_of = any_die
    play_games = _mover_games


@no_alloc
def _explores(word: int) -> bool:
    return (word >> 2) & 7 == 0


@no_alloc
def _distance(width: int, cell: int, target: int) -> int:
    """Rows plus columns to the target; the target itself counts as a board's width better."""
    if cell == target:
        return -2 * width
    return abs(cell // width - target // width) + abs(cell % width - target % width)


@no_alloc
def _best_die(grid: Grid, width: int, pawn: int, target: int, action: int) -> tuple[int, int]:
    """The die with the larger expected gain, and eight times that gain.

    A move gains the distance that it saves. PLACE gains by closing a way that leads off, and
    REMOVE by opening one that leads nearer.
    """
    here = _distance(width, pawn, target)
    straight = diagonal = 0
    for direction in range(8):
        step = step_of(direction, width)
        gain = 0
        if action < PLACE:
            gain = here - _distance(width, travel(grid, pawn, action, step)[0], target)
        elif action == PLACE and grid[pawn + step] == EMPTY:
            gain = _distance(width, travel(grid, pawn, SLIDE, step)[0], target) - here
        elif action != PLACE and grid[pawn + step] == BLOCK:
            gain = here - _distance(width, travel(grid, pawn + step, SLIDE, step)[0], target)
        if direction < 4:
            straight += gain
        else:
            diagonal += gain
    return (DICE1, 2 * straight) if straight > diagonal else (DICE2, straight + diagonal)


@no_alloc
def greedy_coin(grid: Grid, width: int, pawn: int, target: int, word: int) -> int:
    if _explores(word):
        return any_coin(grid, width, pawn, target, word)
    gain = 0
    for action in range(SLIDE, RAM + 1):
        gain += _best_die(grid, width, pawn, target, action)[1]
    return COIN1 if gain > 0 else COIN2


@no_alloc
def greedy_die(grid: Grid, width: int, pawn: int, target: int, action: int, word: int) -> int:
    if _explores(word):
        return any_die(grid, width, pawn, target, action, word)
    return _best_die(grid, width, pawn, target, action)[0]


@no_alloc
def _greedy_games(games: Games, counts: Counts) -> tuple[int, int]:
    return play_games(greedy_coin, greedy_die, never_hopeless, games, counts)


class Greedy(CompiledStrategy):
    """Moves when one query is expected to bring the pawn nearer, else changes its neighbours.

    One query in eight is played at random. So every sequence of choices keeps a chance, and since
    every position can be won, it finishes with probability 1.
    """

    coin_of = greedy_coin
    die_of = greedy_die
    play_games = _greedy_games
