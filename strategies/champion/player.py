"""The champion as a strategy, with its settings. docs/champion.md explains it."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mazekit.errors import InputError, unknown
from mazekit.game.dice import draw, signed
from mazekit.game.state import State
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action, Coin, Die
from mazekit.kernels.vectors import with_fixed_types
from mazekit.strategies.champion.network import packed
from mazekit.strategies.champion.node import TACTICS, UNCHANGED
from mazekit.strategies.champion.search import (
    MAX_LEVELS,
    PATIENCE,
    SearchOptions,
    SearchState,
    best_tactic,
    new_search_state,
)
from mazekit.strategies.champion.weights import load_models, model_for, shipped_path

NEWEST_GENERATION = 1
LARGE, COMPACT = "large", "compact"


class Defaults(NamedTuple):
    """A shipped model's search settings. With its weights file, they fix its games for good."""

    least_gains: Mapping[int, float]
    """At effort 1, for the boards that are nearest to each size."""
    options: SearchOptions


_LARGE = SearchOptions(
    least_gain=math.inf,
    levels=1,
    budget=math.inf,
    doubt=0.035,
    doubt_halving=math.inf,
    trust=0.85,
    adaptation=0.15,
    first_sweeps=24,
    sweeps=1,
    busy_sweeps=4,
    deep_sweeps=0,
)
_COMPACT = SearchOptions(
    least_gain=math.inf,
    levels=MAX_LEVELS,
    budget=25_000.0,
    doubt=0.09,
    doubt_halving=55.0,
    trust=0.85,
    adaptation=0.2,
    first_sweeps=12,
    sweeps=1,
    busy_sweeps=3,
    deep_sweeps=0,
)
DEFAULTS = {
    LARGE: Defaults({10: 0.025, 20: 0.035, 40: 0.075}, _LARGE),
    COMPACT: Defaults({5: 0.025, 10: 0.025, 20: 0.025, 40: 0.035}, _COMPACT),
}

_RANGES = {
    "budget": (0, 1e12),
    "levels": (1, MAX_LEVELS),
    "doubt": (0.001, 1),
    "doubt_halving": (1, math.inf),
    "trust": (0, 1),
    "adaptation": (0, 0.5),
    "first_sweeps": (0, 1000),
    "sweeps": (0, 100),
    "busy_sweeps": (0, 100),
    "deep_sweeps": (0, 100),
}


def checked_settings(**given: float | None) -> dict[str, Any]:
    """Those that are not None, each of the type that the kernels were compiled for."""
    settings = {}
    for name, value in given.items():
        if value is not None:
            (low, high), kind = _RANGES[name], type(getattr(_LARGE, name))
            if not low <= value <= high or kind(value) != value:
                span = f"{low:g} to {high:g}"
                what = f"a whole number from {span}" if kind is int else span
                raise InputError(f"{name} {value} is out of range; it must be {what}")
            settings[name] = kind(value)
    return settings


def options_for(model: str, size: int, effort: float, settings: Mapping[str, Any]) -> SearchOptions:
    least_gains, options = DEFAULTS[model]
    least = least_gains[min(least_gains, key=lambda usual: abs(usual - size))]
    return options._replace(least_gain=least / effort if effort else math.inf, **settings)


ESCAPE_ODDS = 8
"""After PATIENCE queries for each row of the board, one query in this many is random."""

search_position = with_fixed_types(best_tactic)


class Champion:
    """Plays by a learned value function, and looks ahead when in doubt.

    `effort` scales the look-ahead, and 0 turns it off. The switches show what each part is worth.
    A setting that is None has the model's own value.
    """

    def __init__(
        self,
        effort: float = 1.0,
        plans: bool = True,
        network: bool = True,
        memory: bool = True,
        generation: int = NEWEST_GENERATION,
        model: str | None = None,
        weights: str | None = None,
        budget: float | None = None,
        levels: int | None = None,
        doubt: float | None = None,
        doubt_halving: float | None = None,
        trust: float | None = None,
        adaptation: float | None = None,
        first_sweeps: int | None = None,
        sweeps: int | None = None,
        busy_sweeps: int | None = None,
        deep_sweeps: int | None = None,
    ) -> None:
        if not 0 <= effort < math.inf:
            raise InputError(f"effort {effort} is out of range; it must be 0 or more")
        if generation != NEWEST_GENERATION:
            raise InputError(
                f"there is no generation {generation}; the newest is {NEWEST_GENERATION}"
            )
        if model is not None and model not in DEFAULTS:
            raise unknown("model", model, DEFAULTS)
        settings = checked_settings(
            budget=budget,
            levels=levels,
            doubt=doubt,
            doubt_halving=doubt_halving,
            trust=trust,
            adaptation=adaptation,
            first_sweeps=first_sweeps,
            sweeps=sweeps,
            busy_sweeps=busy_sweeps,
            deep_sweeps=deep_sweeps,
        )
        if not plans:
            settings |= {"first_sweeps": 0, "sweeps": 0, "busy_sweeps": 0, "deep_sweeps": 0}
        self._effort, self._settings = effort, settings
        self._network, self._memory = network, memory
        path = shipped_path(model or LARGE) if weights is None else Path(weights).expanduser()
        self._models = load_models(path)
        self._defaults = model or (COMPACT if self._models[0].pricing.is_learned else LARGE)
        self._search: SearchState | None = None
        self._position = (0, b"")
        self._best = self._tactic = 0

    def choose_coin(self, state: State) -> Coin:
        escape = _escape(state)
        self._tactic = self._searched(state) if escape is None else escape
        return COINS[self._tactic >> 2]

    def choose_die(self, state: State, action: Action) -> Die:
        coin, face = divmod(ACTION_INDEX[action], 2)
        if coin != self._tactic >> 2:
            return self._better_die(state, ACTION_INDEX[action])
        return DICE[self._tactic >> face & 1]

    def _better_die(self, state: State, action: int) -> Die:
        """No game asks for the other coin's dice, but a user of `mazekit.strategy` may."""
        best = self._searched(state)
        assert self._search
        root = self._search.nodes[0]
        outcomes = root["outcome"][action]
        costs = np.where(
            outcomes == UNCHANGED, root["tactic_cost"][best], root["corrected"][outcomes]
        )
        return Die.DICE1 if costs[:4].mean() <= costs.mean() else Die.DICE2

    def _searched(self, state: State) -> int:
        """About half of all queries change nothing, and so need no new search."""
        position = state.pawn_index, state.grid.tobytes()
        if position != self._position:
            self._search = self._search or self.new_search(state)
            self._best = search_position(self._search, state.grid, state.pawn_index, state.queries)
            self._position = position
        return self._best

    def new_search(self, state: State) -> SearchState:
        """The start of a game with this player's parameters."""
        model = model_for(state.size, self._models)
        network = model.network
        if not self._network:
            network = packed([np.zeros((len(model.value_layers[0]), 1), np.float32)])
        options = options_for(self._defaults, state.size, self._effort, self._settings)
        return new_search_state(state, model.pricing, network, options, self._memory)


def _escape(state: State) -> int | None:
    """Random queries can win from any position, so a steady share of them ends every game."""
    if state.queries < PATIENCE * state.size:
        return None
    lot, tactic = divmod(draw(signed(state.seed), state.queries), TACTICS)
    return tactic if lot % ESCAPE_ODDS == 0 else None
