"""`markov`: play by expected hitting times on the frozen board.

A policy says for each stop either "build here", which costs its guess, or which dice to use with
COIN1. Policy iteration starts from building everywhere, and alternates between switching stops to
their best dice and solving the linear system of the stops that move. Only a strict gain switches a
stop, so no policy can circle for ever and every system has a solution.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.rules import RAM, SLIDE
from mazekit.kernels.jit import no_alloc
from mazekit.kernels.linear_solver import Reals, factorise, substitute
from mazekit.kernels.vectors import unchecked, with_fixed_types
from mazekit.strategies.planning.frozen_board import DIRECTIONS, MOVES, PAWN, FrozenBoard, Guess
from mazekit.strategies.planning.planning_strategy import (
    BestDice,
    PlanningStrategy,
    Reward,
    best_dice,
    check_parameter,
    empty_face,
    sixteenths,
    with_outcome,
)

_BUILDS = -1
_LEAST_GAIN = 1e-6
"""Above the rounding error of a solve."""


class _Policy(NamedTuple):
    state_of: NDArray[np.int32]
    """[stop]: its row in the linear system, or _BUILDS."""
    stops: NDArray[np.int32]
    """[state]"""
    dice: NDArray[np.int32]
    """[2 * stop + action]"""
    matrix: Reals
    costs: Reals


@no_alloc
def hitting_times(frozen: FrozenBoard, end: int, rounds: int, room: _Policy) -> None:
    board, policy, states = unchecked(frozen), unchecked(room), 0
    for stop in range(end):
        policy.state_of[stop] = _BUILDS
    for _ in range(rounds):
        improved = False
        for stop in range(end - 1, PAWN - 1, -1):
            best = _best_move(board, stop)
            if best.queries < board.values[stop] - _LEAST_GAIN:
                improved = True
                board.values[stop] = best.queries
                policy.dice[2 * stop + SLIDE] = best.first_die
                policy.dice[2 * stop + RAM] = best.second_die
                if policy.state_of[stop] == _BUILDS:
                    policy.state_of[stop], policy.stops[states] = states, stop
                    states += 1
        if not improved:
            return
        _evaluate(board, end, policy, states)


@no_alloc
def _best_move(board: FrozenBoard, stop: int) -> BestDice:
    slide = ram = empty_face()
    for direction in range(DIRECTIONS):
        slid = board.successors[stop * MOVES + 2 * direction + SLIDE]
        rammed = board.successors[stop * MOVES + 2 * direction + RAM]
        slide = with_outcome(slide, direction, board.values[slid], slid != stop)
        ram = with_outcome(ram, direction, board.values[rammed], rammed != stop)
    return best_dice(slide, ram)


@no_alloc
def _evaluate(board: FrozenBoard, end: int, policy: _Policy, states: int) -> None:
    """Set the values of the stops that move to their hitting times. Chances are in sixteenths."""
    for state in range(states):
        stop, row = policy.stops[state], policy.matrix[state]
        for column in range(np.uint64(states)):
            row[column] = 0
        row[state] = policy.costs[state] = 16
        for move in range(MOVES):
            chance = sixteenths(policy.dice[2 * stop + move % 2], move // 2)
            successor = board.successors[stop * MOVES + move]
            if successor < end and policy.state_of[successor] != _BUILDS:
                row[policy.state_of[successor]] -= chance
            else:
                policy.costs[state] += chance * board.values[successor]
    factorise(policy.matrix, states)
    substitute(policy.matrix, states, policy.costs)
    for state in range(states):
        board.values[policy.stops[state]] = policy.costs[state]


_hitting_times = with_fixed_types(hitting_times)


class Markov(PlanningStrategy):
    guess = Guess(base=200.0, slope=6.0, room=0.4, wear=6.0, way_back=100.0)
    reward = Reward(per_cell=2.0, fades_over=35.0)

    def __init__(self, horizon: int = 120, rounds: int = 3) -> None:
        super().__init__(horizon)
        check_parameter("rounds", rounds, 1, 1000)
        self._rounds = rounds
        stops = PAWN + horizon
        self._policy = _Policy(
            np.empty(stops, np.int32),
            np.empty(horizon, np.int32),
            np.empty(2 * stops, np.int32),
            np.empty((horizon, horizon)),
            np.empty(horizon),
        )

    def plan(self, board: FrozenBoard, end: int) -> None:
        _hitting_times(board, end, self._rounds, self._policy)
