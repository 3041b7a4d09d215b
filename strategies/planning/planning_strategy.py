"""From a plan's values to a coin and dice, for `dijkstra` and `markov`.

The pawn either leaves now, or first changes a neighbour to open a good exit or close a bad one.
One query in 256 is played at random. So every sequence of choices keeps a chance, and since every
position can be won, the game ends with probability 1.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from mazekit.errors import InputError
from mazekit.game.dice import draw, signed
from mazekit.game.grid import BLOCK, EDGE, Grid
from mazekit.game.rules import COIN1, COIN2, RAM, SLIDE, last_free, step_of
from mazekit.game.state import State
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action, Coin, Die
from mazekit.kernels.jit import lean
from mazekit.strategies.planning.best_dice import (
    DIRECTIONS,
    Choice,
    best_dice,
    empty_face,
    with_outcome,
)
from mazekit.strategies.planning.frozen_board import (
    PAWN,
    FrozenBoard,
    Guess,
    new_frozen_board,
    squared_distance,
    survey,
)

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


@lean
def _leaving(board: FrozenBoard, blocked: int) -> Choice:
    """COIN1, with these neighbours blocked: a bit for each direction."""
    slide = ram = empty_face()
    for direction in range(DIRECTIONS):
        exits = board.exits[blocked >> direction & 1]
        slid, rammed = exits[2 * direction + SLIDE], exits[2 * direction + RAM]
        slide = with_outcome(slide, direction, board.values[slid], slid != PAWN)
        ram = with_outcome(ram, direction, board.values[rammed], rammed != PAWN)
    return best_dice(slide, ram)


@lean
def _room_behind(grid: Grid, width: int, pawn: int, target: int, step: int) -> int:
    """The free cells behind a neighbour, if that is nearer to the target than the pawn."""
    if squared_distance(width, pawn + step, target) >= squared_distance(width, pawn, target):
        return 0
    return (last_free(grid, pawn + step, step) - pawn) // step - 1


@lean
def choose(
    board: FrozenBoard, grid: Grid, width: int, pawn: int, target: int, reward: float
) -> tuple[int, int, int]:
    """The coin, and a die for each of its faces."""
    blocked = 0
    for direction in range(DIRECTIONS):
        blocked |= int(grid[pawn + step_of(direction, width)] == BLOCK) << direction
    leaving = _leaving(board, blocked)
    place = remove = empty_face()
    for direction in range(DIRECTIONS):
        step = step_of(direction, width)
        if grid[pawn + step] != EDGE:
            changed = _leaving(board, blocked ^ 1 << direction).queries
            changed = min(changed, leaving.queries + _UNDO_QUERIES)
            earned = reward * _room_behind(grid, width, pawn, target, step)
            is_block = grid[pawn + step] == BLOCK
            place = with_outcome(place, direction, changed - earned, not is_block)
            remove = with_outcome(remove, direction, changed + earned, is_block)
    building = best_dice(place, remove)
    if leaving.queries <= building.queries:
        return COIN1, leaving.first_die, leaving.second_die
    return COIN2, building.first_die, building.second_die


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
        position = state.grid, state.width, state.pawn_index, state.target_index
        if self._planned_at is None:
            self._board = new_frozen_board(len(state.grid), self._horizon)
        if self._planned_at != state.pawn_index:
            self._planned_at = state.pawn_index
            self._plan_up_to(survey(self._board, *position, self.guess))
        bits, chance = divmod(draw(signed(state.seed), state.queries), _ONE_RANDOM_IN)
        if chance == 0:
            coin, self._dice = bits & 1, [bits >> 1 & 1] * 2
        else:
            coin, *self._dice = choose(self._board, *position, self._reward_here)
        return COINS[coin]

    def choose_die(self, state: State, action: Action) -> Die:
        return DICE[self._dice[ACTION_INDEX[action] % 2]]

    def _plan_up_to(self, end: int) -> None:
        guessed = float(self._board.values[PAWN])
        self.plan(self._board, end)
        gain = guessed - float(self._board.values[PAWN])
        self._reward_here = self.reward.per_cell * max(0.0, 1 - gain / self.reward.fades_over)
