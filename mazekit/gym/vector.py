"""`gymnasium.make_vec("mazekit:Coins-v0")`"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from mazekit.errors import InputError
from mazekit.gym.episodes import METADATA, Episodes
from mazekit.gym.games import Flags, step_games
from mazekit.gym.observations import Interface, Observation

Info = dict[str, Any]


class CoinsVectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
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
        rewards, terminated, truncated = (
            np.empty(count),
            np.empty(count, bool),
            np.empty(count, bool),
        )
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
    def np_random(self) -> np.random.Generator:
        return super().np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        """Gives a copy of the environment a future of its own."""
        self._np_random, self._np_random_seed = generator, -1
        self.episodes.draw_future(generator)

    @property
    def np_random_seed(self) -> tuple[int | None, ...]:  # type: ignore[override]
        """Each copy's, as `SyncVectorEnv` has it; None before the first reset."""
        return tuple(self.episodes.seeds)

    @property
    def interface(self) -> Interface:
        return self.episodes.interface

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
