"""A policy, a function from observation to action, as a strategy."""

import contextlib
import operator
from collections.abc import Callable
from typing import Any

from mazekit.errors import InputError
from mazekit.game.board import MIN_SIZE, Board
from mazekit.game.state import State, Strategy
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action, Coin, Die
from mazekit.gym.games import die_in
from mazekit.gym.observations import (
    NO_ACTION,
    PLANES,
    Interface,
    Observation,
    View,
    fill_features,
    fill_planes,
)
from mazekit.kernels.jit import interpreted

Policy = Callable[[Observation], Any]

_die_in = interpreted(die_in)


def as_strategy(policy: Policy, env: Any = None) -> Strategy:
    """The policy as a player for `play` and `run_tournament`.

    It sees what it would see in `env`, a single or vector environment; without one, the planes of
    each board at its own size.
    """
    if not callable(policy):
        raise InputError(f"a policy is a function from observation to action, not {policy!r:.40}")
    if env is None:
        return PolicyStrategy(policy, View(PLANES, two_step=False, side=0))
    view, *own_spaces = _interface_of(env)
    spaces = [
        getattr(env, f"single_{name}", None) or getattr(env, name)
        for name in ("observation_space", "action_space")
    ]
    # Stable-Baselines3's VecNormalize changes the observations, but not their space.
    if spaces != own_spaces or getattr(env, "norm_obs", False):
        raise InputError(
            "a wrapper changes the observations or actions; "
            "make the same change inside the policy, and pass the environment without it"
        )
    return PolicyStrategy(policy, view)


def _interface_of(env: Any) -> Interface:
    """A vector of single environments, Gymnasium's or Stable-Baselines3's, has `get_attr`."""
    inner: Any = getattr(env, "unwrapped", None)
    with contextlib.suppress(AttributeError):
        found = inner.get_attr("interface")[0] if hasattr(inner, "get_attr") else inner.interface
        if isinstance(found, Interface):
            return found
    raise InputError(f"expected a Coins-v0 environment from make or make_vec, not {env!r:.60}")


class PolicyStrategy:
    def __init__(self, policy: Policy, view: View) -> None:
        self._policy, self._view, self._choice = policy, view, 0
        # Compiles now, so that no game is charged for it.
        self._observe(State(Board(("." * MIN_SIZE,) * MIN_SIZE, (1, 1), (2, 2))), NO_ACTION)

    def __reduce__(self) -> tuple[Any, ...]:
        return PolicyStrategy, (self._policy, self._view)

    def choose_coin(self, state: State) -> Coin:
        self._choice = self._ask(state, NO_ACTION)
        return COINS[self._choice if self._view.two_step else self._choice >> 2]

    def choose_die(self, state: State, action: Action) -> Die:
        if self._view.two_step:
            return DICE[self._ask(state, ACTION_INDEX[action])]
        return DICE[_die_in(self._choice, ACTION_INDEX[action])]

    def _ask(self, state: State, action: int) -> int:
        answer = self._policy(self._observe(state, action))
        choices = 2 if self._view.two_step else 8
        try:
            # Stable-Baselines3's `predict` returns the action and a hidden state.
            choice = operator.index(answer[0] if isinstance(answer, tuple) else answer)
        except (TypeError, IndexError):
            choice = -1
        if not 0 <= choice < choices:
            raise InputError(f"the policy must return 0 to {choices - 1}, not {answer!r:.60}")
        return choice

    def _observe(self, state: State, action: int) -> Observation:
        view = self._view if self._view.side else self._view._replace(side=state.size)
        if view.has_planes and state.size > view.side:
            raise InputError(
                f"the policy sees planes of size {view.side}; the board's is {state.size}"
            )
        observation, cells = view.blank(), (state.pawn_index, state.target_index)
        position = state.grid, state.width, state.size, *cells, action
        if view.has_planes:
            fill_planes(observation.ravel(), view.side, *position)
        else:
            fill_features(observation, *position)
        return view.shown(observation)
