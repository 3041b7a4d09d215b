"""`gymnasium.make("mazekit:Coins-v0")`"""

import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from mazekit.game.board import Board
from mazekit.game.grid import index_of
from mazekit.game.state import State
from mazekit.gym.episodes import METADATA, Episodes
from mazekit.gym.games import step_games
from mazekit.gym.observations import Interface, Observation


class CoinsEnv(gymnasium.Env[Observation, np.int64]):
    """One game at a time. docs/environment.md has the arguments."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, copy: bool = True, **arguments: Any) -> None:
        self.episodes = Episodes(1, None, render_mode, **arguments)
        self.render_mode, self._copies = render_mode, copy
        self.action_space = self.episodes.action_space
        self.observation_space = self.episodes.observation_space
        self._arrays = [np.zeros(1, kind) for kind in (np.int64, float, bool, bool, np.int64)]
        self._opening: Any = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is None and self._opening is None:
            seed = int(self.np_random.integers(2**63))
        if not self._copies:  # a vector environment keeps the last observation across a reset
            self.episodes.leave_observations()
        self.episodes.reset(0, seed, options or {})
        self._opening = self.episodes.position(0)
        return self._observe(), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._require_reset()
        choices, rewards, terminated, truncated, _ = self._arrays
        try:
            choices[0] = operator.index(action)
        except (TypeError, OverflowError):
            raise self.episodes.refusal(action) from None
        if had_ended := step_games(self.episodes.games, *self._arrays)[0]:
            if had_ended < 0:
                raise self.episodes.refusal(action)
            raise ResetNeeded("the episode has ended; call reset")
        return self._observe(), rewards.item(), terminated.item(), truncated.item(), {}

    def render(self) -> Any:
        self._require_reset()
        return self.episodes.render(0)

    @property
    def np_random(self) -> np.random.Generator:
        return super().np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        """Gives a copy of the environment a future of its own."""
        self._np_random, self._np_random_seed = generator, -1
        self.episodes.draw_future(generator)

    @property
    def interface(self) -> Interface:
        return self.episodes.interface

    @property
    def board(self) -> Board:
        """The board on which this episode started."""
        self._require_reset()
        return Board(*self._opening)

    @property
    def state(self) -> State:
        """The position now, as a strategy would see it."""
        board, (blocks, _, pawn) = self.board, self.episodes.position(0)
        state = State(board)
        state.grid.reshape(state.width, -1)[1:-1, 1:-1] = blocks
        state.pawn_index = index_of(pawn, state.width)
        state.queries = int(self.episodes.games.status["queries"][0])
        return state

    def _observe(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        observation: Observation = self.episodes.observations[0]
        return observation.copy() if self._copies else observation

    def _require_reset(self) -> None:
        if self._opening is None:
            raise ResetNeeded("call reset first")
