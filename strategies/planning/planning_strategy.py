"""From a plan's values to a coin and dice, for `dijkstra` and `markov`.

The pawn either leaves now, or first changes a neighbour to open a good exit or close a bad one.
One query in 256 is played at random. So every sequence of choices keeps a chance, and since every
position can be won, the game ends with probability 1.
"""

import math
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from mazekit.errors import InputError
from mazekit.game.board import BLOCK, EDGE, Grid
from mazekit.game.dice import draw, signed
from mazekit.game.rules import COIN1, COIN2, DICE1, DICE2, RAM, SLIDE, last_free, step_of
from mazekit.game.state import State
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action, Coin, Die
from mazekit.kernels.jit import native, no_alloc
from mazekit.kernels.vectors import unchecked, with_fixed_types
from mazekit.strategies.planning.frozen_board import (
    DIRECTIONS,
    MOVES,
    PAWN,
    STRAIGHT,
    FrozenBoard,
    Guess,
    new_frozen_board,
    survey,
)


class Outcomes(NamedTuple):
    """The values that some directions of one action lead to."""

    total: float
    changes: int
    """Directions that change nothing are left out."""


class Face(NamedTuple):
    straight: Outcomes
    diagonal: Outcomes


class BestDice(NamedTuple):
    queries: float
    first_die: int
    second_die: int


@no_alloc
def empty_face() -> Face:
    return Face(Outcomes(0.0, 0), Outcomes(0.0, 0))


@no_alloc
def with_outcome(face: Face, direction: int, value: float, changes: bool) -> Face:
    old = face.straight if direction < STRAIGHT else face.diagonal
    new = Outcomes(old.total + (value if changes else 0.0), old.changes + int(changes))
    return Face(new, face.diagonal) if direction < STRAIGHT else Face(face.straight, new)


@no_alloc
def sixteenths(die: int, direction: int) -> int:
    """The chance that a coin shows a given face and this die then shows the direction."""
    if die == DICE2:
        return 1
    return 2 if direction < STRAIGHT else 0


@no_alloc
def best_dice(first: Face, second: Face) -> BestDice:
    """For a coin that is tossed until it changes something.

    Its queries are the tosses plus the value that they lead to; infinite if none ever does.
    """
    best = BestDice(math.inf, DICE1, DICE1)
    for first_die in range(2):
        for second_die in range(2):
            one, other = _in_sixteenths(first, first_die), _in_sixteenths(second, second_die)
            queries = (16 + one.total + other.total) / (one.changes + other.changes)
            if queries < best.queries:
                best = BestDice(queries, first_die, second_die)
    return best


@no_alloc
def _in_sixteenths(face: Face, die: int) -> Outcomes:
    more = face.straight if die == DICE1 else face.diagonal
    return Outcomes(face.straight.total + more.total, face.straight.changes + more.changes)


MAX_HORIZON = 2000
_ONE_RANDOM_IN = 256
_UNDO_QUERIES = 12.0
"""About what it takes to change a neighbour back, which limits the harm of a change."""


class Reward(NamedTuple):
    """For leaving a block on the target's side of the pawn, where it makes new stops."""

    per_cell: float
    """In queries, for each free cell behind the block."""
    fades_over: float
    """There is none where the plan gains this many queries by moving on."""


@no_alloc
def _leaving(board: FrozenBoard, blocked: int) -> BestDice:
    """COIN1, with these neighbours blocked: a bit for each direction."""
    slide = ram = empty_face()
    for direction in range(DIRECTIONS):
        at = (blocked >> direction & 1) * MOVES + 2 * direction
        slid, rammed = board.exits[at + SLIDE], board.exits[at + RAM]
        slide = with_outcome(slide, direction, board.values[slid], slid != PAWN)
        ram = with_outcome(ram, direction, board.values[rammed], rammed != PAWN)
    return best_dice(slide, ram)


@no_alloc
def _room_behind(board: FrozenBoard, grid: Grid, pawn: int, step: int) -> int:
    """The free cells behind a neighbour, if that is nearer to the target than the pawn."""
    if board.distances[pawn + step] >= board.distances[pawn]:
        return 0
    return (last_free(grid, pawn + step, step) - pawn) // step - 1


@no_alloc
def choose(
    frozen: FrozenBoard, grid: Grid, pawn: int, reward: float
) -> tuple[int, tuple[int, int, int, int]]:
    """The coin, and a die for each action."""
    board, width, blocked = unchecked(frozen), frozen.width, 0
    for direction in range(DIRECTIONS):
        blocked |= int(grid[pawn + step_of(direction, width)] == BLOCK) << direction
    leaving = _leaving(board, blocked)
    place = remove = empty_face()
    for direction in range(DIRECTIONS):
        step = step_of(direction, width)
        if grid[pawn + step] != EDGE:
            changed = _leaving(board, blocked ^ 1 << direction).queries
            changed = min(changed, leaving.queries + _UNDO_QUERIES)
            earned = reward * _room_behind(board, grid, pawn, step)
            is_block = grid[pawn + step] == BLOCK
            place = with_outcome(place, direction, changed - earned, not is_block)
            remove = with_outcome(remove, direction, changed + earned, is_block)
    building = best_dice(place, remove)
    dice = leaving.first_die, leaving.second_die, building.first_die, building.second_die
    return COIN1 if leaving.queries <= building.queries else COIN2, dice


_survey, _choose = with_fixed_types(survey), with_fixed_types(choose)


def check_parameter(name: str, value: float, least: int, most: int) -> None:
    if not least <= value <= most:
        raise InputError(f"{name}={value} is out of range; it must be {least} to {most}")


class PlanningStrategy(ABC):
    """A subclass makes the plan, anew whenever the pawn has moved."""

    guess: ClassVar[Guess]
    reward: ClassVar[Reward]

    def __init__(self, horizon: int) -> None:
        check_parameter("horizon", horizon, 1, MAX_HORIZON)
        self._horizon = horizon
        self._planned_at: int | None = None

    @abstractmethod
    def plan(self, board: FrozenBoard, end: int) -> None:
        """Lower `board.values` for the stops from PAWN up to `end`."""

    def choose_coin(self, state: State) -> Coin:
        grid, pawn = state.grid, state.pawn_index
        if self._planned_at is None:
            self._board = new_frozen_board(grid, state.width, state.target_index, self._horizon)
            self._draw, self._seed = native(draw), signed(state.seed)
        if self._planned_at != pawn:
            self._planned_at = pawn
            self._plan_up_to(_survey(self._board, grid, pawn, self.guess))
        bits, chance = divmod(self._draw(self._seed, state.queries), _ONE_RANDOM_IN)
        if chance == 0:
            coin, self._dice = bits & 1, (bits >> 1 & 1,) * 4
        else:
            coin, self._dice = _choose(self._board, grid, pawn, self._reward_here)
        return COINS[coin]

    def choose_die(self, state: State, action: Action) -> Die:
        return DICE[self._dice[ACTION_INDEX[action]]]

    def _plan_up_to(self, end: int) -> None:
        guessed = float(self._board.values[PAWN])
        self.plan(self._board, end)
        gain = guessed - float(self._board.values[PAWN])
        self._reward_here = self.reward.per_cell * max(0.0, 1 - gain / self.reward.fades_over)
