"""The environment under Stable-Baselines3's PPO, whose agent then enters a tournament.

python benchmarks/outside_learner.py [features|image [STEPS]]

It needs `pip install stable-baselines3`, which is not among the project's dependencies.
"""

import sys
import time
from typing import Any

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from mazekit import run_tournament
from mazekit.gym import as_strategy

ID = "mazekit:Coins-v0"
SIZE, DENSITY, COPIES = 5, 0.3, 16
FIRST_SEED = 1000
POLICIES = {"features": "MlpPolicy", "image": "CnnPolicy"}


def main(observation: str = "features", steps: str = "1000000") -> None:
    torch.set_num_threads(1)
    arguments: dict[str, Any] = {"size": SIZE, "density": DENSITY, "max_queries": 200}
    arguments["observation"] = observation
    check_env(gymnasium.make(ID, **arguments).unwrapped)
    envs = VecNormalize(make_vec_env(ID, COPIES, FIRST_SEED, env_kwargs=arguments), norm_obs=False)
    model = PPO(
        POLICIES[observation], envs, n_steps=256, batch_size=512, gae_lambda=0.5, seed=FIRST_SEED
    )
    started = time.process_time()
    model.learn(int(steps))
    print(f"{int(steps):,} steps in {time.process_time() - started:.0f} s")
    agent = as_strategy(model.policy.predict, envs)
    entrants = {"PPO": agent, "champion": "champion", "greedy": "greedy", "random": "random"}
    ranking = run_tournament(entrants, suite="standard", size=SIZE, density=DENSITY, jobs=1)
    for row in ranking.standings:
        print(f"{row.strategy}: {row.mean_queries:.1f} ({row.ci_low:.1f} to {row.ci_high:.1f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
