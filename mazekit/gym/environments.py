"""What `gymnasium.make("mazekit:Coins-v0")` and `gymnasium.make_vec` return."""

import operator
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.game.board import Board, index_of
from mazekit.game.state import State
from mazekit.gym.episodes import METADATA, Episodes
from mazekit.gym.games import Flags, step_games
from mazekit.gym.observations import Interface, Observation

Info = dict[str, Any]


class _PlaysEpisodes:
    """It stands before Gymnasium's class among an environment's bases."""

    episodes: Episodes

    @property
    def np_random(self) -> np.random.Generator:
        return super().np_random  # type: ignore[misc,no-any-return]

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        """Gives a copy of the environment a future of its own."""
        self._np_random: np.random.Generator | None = generator
        self._np_random_seed: int | None = -1
        self.episodes.draw_future(generator)

    @property
    def interface(self) -> Interface:
        return self.episodes.interface


class CoinsEnv(_PlaysEpisodes, gymnasium.Env[Observation, np.int64]):
    """One game at a time. docs/python.md has the arguments."""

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
        had_ended, _ = step_games(self.episodes.games, *self._arrays)
        if had_ended < 0:
            raise self.episodes.refusal(action)
        if had_ended:
            raise ResetNeeded("the episode has ended; call reset")
        return self._observe(), rewards.item(), terminated.item(), truncated.item(), {}

    def render(self) -> Any:
        self._require_reset()
        return self.episodes.render(0)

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


class CoinsVectorEnv(_PlaysEpisodes, VectorEnv[Observation, Any, NDArray[Any]]):
    """The same games as `num_envs` of `CoinsEnv`, stepped by one compiled loop."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        copy: bool = True,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        **arguments: Any,
    ) -> None:
        self.episodes = Episodes(num_envs, max_episode_steps, render_mode, **arguments)
        self.num_envs, self.render_mode, self._copies = len(self.episodes.seeds), render_mode, copy
        self._mode = AutoresetMode(autoreset_mode)
        self.metadata = {**METADATA, "autoreset_mode": self._mode}
        self.single_action_space = self.episodes.action_space
        self.single_observation_space = self.episodes.observation_space
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._ended, self._is_reset = np.empty(self.num_envs, np.int64), False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """One seed stands for `seed + i` in copy i."""
        options = dict(options or {})
        chosen = np.asarray(options.pop("reset_mask", [True] * self.num_envs), bool)
        seeds: Any = seed
        if np.ndim(seeds) == 0:
            super().reset(seed=None if seed is None else int(seeds))
            seeds = [None if seed is None else int(seeds) + i for i in range(self.num_envs)]
        if (len(seeds),) != chosen.shape or len(seeds) != self.num_envs:
            raise InputError(f"seeds and reset_mask need {self.num_envs} items, one for each copy")
        for copy, own in enumerate(seeds):
            is_new = self.episodes.seeds[copy] is None
            if chosen[copy] or is_new:
                own = int(self.np_random.integers(2**63)) if own is None and is_new else own
                self.episodes.reset(copy, own, options)
        self._is_reset = True
        return self._observe(), {}

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        episodes, count = self.episodes, self.num_envs
        if not self._is_reset or (
            self._mode is AutoresetMode.DISABLED and episodes.games.status["has_ended"].any()
        ):
            raise ResetNeeded("call reset first, for every copy that has no episode running")
        choices = np.asarray(actions)
        if choices.shape != (count,) or choices.dtype.kind not in "iub":
            raise episodes.refusal(actions)
        rewards = np.empty(count)
        terminated, truncated = np.empty(count, bool), np.empty(count, bool)
        ended_before, ended_now = step_games(
            episodes.games, choices.astype(np.int64), rewards, terminated, truncated, self._ended
        )
        if ended_before < 0:
            raise episodes.refusal(actions)
        info: Info = {}
        if ended_before:
            episodes.restart(self._ended[:ended_before])
        if ended_now and self._mode is AutoresetMode.SAME_STEP:
            info = self._restart_at_once(terminated | truncated)
        return self._observe(), rewards, terminated, truncated, info

    def render(self) -> Any:
        if not self._is_reset:
            raise ResetNeeded("call reset first")
        return tuple(self.episodes.render(copy) for copy in range(self.num_envs))

    @property
    def np_random_seed(self) -> tuple[int | None, ...]:  # type: ignore[override]
        """Each copy's, as `SyncVectorEnv` has it; None before the first reset."""
        return tuple(self.episodes.seeds)

    def _restart_at_once(self, has_ended: Flags) -> Info:
        copies, last = np.flatnonzero(has_ended), np.full(self.num_envs, None, object)
        observations = self.episodes.observations
        for copy in copies.tolist():
            last[copy] = observations[copy].copy()
        self.episodes.restart(copies)
        masks = {"_final_obs": has_ended, "_final_info": has_ended.copy()}
        return {"final_obs": last, "final_info": {}, **masks}

    def _observe(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        return self.episodes.observations.copy() if self._copies else self.episodes.observations
