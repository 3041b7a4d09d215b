"""The champion as a strategy. docs/champion.md explains how it thinks."""

import math

import numpy as np

from mazekit.errors import InputError
from mazekit.game.luck import draw, signed
from mazekit.game.state import State
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action, Coin, Die
from mazekit.strategies.champion.choices import CHOICES, coin_of, die_of
from mazekit.strategies.champion.mind import Habits, Mind, new_mind, think
from mazekit.strategies.champion.weights import expert_for, load_experts

LEAST_PROMISE = {10: 0.025, 20: 0.035, 40: 0.075}
"""By size: what a successor must promise to be examined. Large boards need their time to plan."""

OVERDUE = 20
"""Visits begin to cost a toll after this many queries for each row of the board."""

TOLL = 0.01
"""The toll grows by this share of the cost whenever as many queries pass again."""

PATIENCE = 100
"""The escape begins after this many queries for each row of the board."""

ESCAPE_ODDS = 8
"""From then on, one query in this many is random."""


class Champion:
    """Plays by a network's judgement of plans for the whole board, and looks ahead when in doubt.

    `effort` scales the look-ahead, and 0 turns it off. The switches show what each part is worth.
    """

    def __init__(
        self,
        effort: float = 1.0,
        plans: bool = True,
        network: bool = True,
        memory: bool = True,
        generation: int = 1,
    ) -> None:
        if generation != 1:
            raise InputError(f"there is no generation {generation}; the newest is 1")
        if not 0 <= effort < math.inf:
            raise InputError(f"effort {effort} is out of range; it must be 0 or more")
        self._effort, self._plans, self._network, self._memory = effort, plans, network, memory
        self._mind: Mind | None = None
        self._position = (0, b"")
        self._best = self._choice = 0

    def choose_coin(self, state: State) -> Coin:
        escape = _escape(state)
        self._choice = self._best_choice(state) if escape is None else escape
        return COINS[coin_of(self._choice)]

    def choose_die(self, state: State, action: Action) -> Die:
        return DICE[die_of(self._choice, ACTION_INDEX[action])]

    def _best_choice(self, state: State) -> int:
        """About half of all queries change nothing, and so need no new thought."""
        position = state.pawn_index, state.grid.tobytes()
        if position != self._position:
            self._mind = self._mind or self.mind_for(state)
            self._best = think(self._mind, state.grid, state.pawn_index, _toll(state))
            self._position = position
        return self._best

    def mind_for(self, state: State) -> Mind:
        """A fresh mind with this player's parameters."""
        _, prices, network = expert_for(state.size, load_experts())
        if not self._network:
            network = network._replace(last=np.zeros_like(network.last))
        least = LEAST_PROMISE[min(LEAST_PROMISE, key=lambda size: abs(size - state.size))]
        least = least / self._effort if self._effort else math.inf
        return new_mind(state, prices, network, Habits(self._plans, self._memory, least))


def _toll(state: State) -> float:
    """A game that drags on is probably going in circles."""
    return TOLL * max(0.0, min(state.queries / state.size, PATIENCE) / OVERDUE - 1)


def _escape(state: State) -> int | None:
    """Random queries can win from any position, so a steady share of them ends every game."""
    if state.queries < PATIENCE * state.size:
        return None
    lot, choice = divmod(draw(signed(state.seed), state.queries), CHOICES)
    return choice if lot % ESCAPE_ODDS == 0 else None
