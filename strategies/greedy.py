"""`greedy`: move when one query is expected to bring the pawn nearer, else change its neighbours.

One query in eight is played at random. So every sequence of choices keeps a chance, and since
every position can be won, it finishes with probability 1.
"""

from mazekit.game.grid import BLOCK, EMPTY, Grid
from mazekit.game.rules import COIN1, COIN2, DICE1, DICE2, PLACE, RAM, SLIDE, step_of, travel
from mazekit.kernels.jit import lean
from mazekit.strategies.compiled import CompiledStrategy, Counts, Games, never_hopeless, play_games
from mazekit.strategies.uniform import any_coin, any_die


@lean
def _explores(word: int) -> bool:
    return (word >> 2) & 7 == 0


@lean
def _distance(width: int, cell: int, target: int) -> int:
    """Rows plus columns to the target; the target itself counts as a board's width better."""
    if cell == target:
        return -2 * width
    return abs(cell // width - target // width) + abs(cell % width - target % width)


@lean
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


@lean
def _coin(grid: Grid, width: int, pawn: int, target: int, word: int) -> int:
    if _explores(word):
        return any_coin(grid, width, pawn, target, word)
    gain = 0
    for action in range(SLIDE, RAM + 1):
        gain += _best_die(grid, width, pawn, target, action)[1]
    return COIN1 if gain > 0 else COIN2


@lean
def _die(grid: Grid, width: int, pawn: int, target: int, action: int, word: int) -> int:
    if _explores(word):
        return any_die(grid, width, pawn, target, action, word)
    return _best_die(grid, width, pawn, target, action)[0]


@lean
def _play_games(games: Games, counts: Counts) -> tuple[int, int]:
    return play_games(_coin, _die, never_hopeless, games, counts)


class Greedy(CompiledStrategy):
    coin_of = _coin
    die_of = _die
    play_games = _play_games
