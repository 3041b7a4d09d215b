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

LEAST_PROMISE = 0.04
"""What a successor must promise to be examined, at an effort of 1."""

PATIENCE = 100
"""The escape begins after this many queries for each row of the board."""

ESCAPE_ODDS = 8
"""From then on, one query in this many is random."""


class Champion:
    """Plays by a network's judgement of plans for the whole board, and looks ahead when in doubt.

    `effort` scales the look-ahead, and 0 turns it off. The switches show what each part is worth.
    """

    def __init__(
        self, effort: float = 1.0, plans: bool = True, network: bool = True, memory: bool = True
    ) -> None:
        if not 0 <= effort < math.inf:
            raise InputError(f"effort {effort} is out of range; it must be 0 or more")
        self._habits = Habits(plans, memory, LEAST_PROMISE / effort if effort else math.inf)
        self._uses_network = network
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
            self._mind = self._mind or self._new_mind(state)
            self._position, self._best = position, think(self._mind, state.grid, state.pawn_index)
        return self._best

    def _new_mind(self, state: State) -> Mind:
        _, prices, network = expert_for(state.size, load_experts())
        if not self._uses_network:
            network = network._replace(last=np.zeros_like(network.last))
        return new_mind(state, prices, network, self._habits)


def _escape(state: State) -> int | None:
    """Random queries can win from any position, so a steady share of them ends every game."""
    if state.queries < PATIENCE * state.size:
        return None
    lot, choice = divmod(draw(signed(state.seed), state.queries), CHOICES)
    return choice if lot % ESCAPE_ODDS == 0 else None
