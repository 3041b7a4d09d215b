"""The environment under Stable-Baselines3's PPO, whose agent then enters a tournament.

python benchmarks/outside_learner.py [STEPS]

It needs `pip install stable-baselines3`, which is not among the project's dependencies.
"""

import sys
import time

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from mazekit import run_tournament
from mazekit.gym import CoinsEnv, as_strategy

SIZE, DENSITY, COPIES = 5, 0.3, 16
FIRST_SEED = 1000


def environment() -> CoinsEnv:
    return CoinsEnv(size=SIZE, density=DENSITY, observation="features", max_queries=200)


def main(steps: int = 1_000_000) -> None:
    torch.set_num_threads(1)
    check_env(environment())
    copies = VecNormalize(make_vec_env(environment, COPIES, FIRST_SEED), norm_obs=False)
    model = PPO("MlpPolicy", copies, n_steps=256, batch_size=512, gae_lambda=0.5, seed=FIRST_SEED)
    started = time.process_time()
    model.learn(steps)
    print(f"{steps:,} steps in {time.process_time() - started:.0f} s")
    agent = as_strategy(model.policy.predict, environment())
    entrants = {"PPO": agent, "champion": "champion", "greedy": "greedy", "random": "random"}
    ranking = run_tournament(entrants, suite="standard", size=SIZE, density=DENSITY, jobs=1)
    for row in ranking.standings:
        print(f"{row.strategy}: {row.mean_queries:.1f} ({row.ci_low:.1f} to {row.ci_high:.1f})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
