"""Train the champion by self-play and write its weights."""

import argparse
import logging
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

# The matrices are small, and sums that are split over threads would depend on their number.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

from mazekit.strategies.champion.features import FEATURES
from mazekit.strategies.champion.network import Network
from mazekit.strategies.champion.weights import SHIPPED, Expert, load_experts, save_experts
from training import recipe
from training.learner import random_network
from training.recipe import Stage
from training.stage import train


def finish(stage: Stage, start: Network, options: argparse.Namespace) -> Expert:
    """Train this stage, unless an earlier run with the same work folder has done so."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    positions = round(stage.positions * options.scale)
    path = options.work / f"{stage.name}-{options.seed}-{positions}.npz"
    if not path.exists():
        network = train(stage._replace(positions=positions), start, options.seed)
        save_experts([Expert(stage.sizes.start, recipe.PRICES, network)], path)
    return load_experts(path)[0]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("work", type=Path, help="folder for finished stages; a new run skips them")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: the package's weights")
    parser.add_argument("--seed", type=int, default=recipe.SEED)
    parser.add_argument("--scale", type=float, default=1, help="share of the positions to play")
    parser.add_argument("--jobs", type=int, default=2, help="experts to train at once")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    blank = random_network([FEATURES, *recipe.WIDTHS], np.random.default_rng(options.seed))
    trunk = finish(recipe.TRUNK, blank, options)
    with ProcessPoolExecutor(options.jobs) as pool:
        experts = pool.map(partial(finish, start=trunk.network, options=options), recipe.EXPERTS)
        save_experts(sorted(experts, key=lambda expert: expert.smallest), options.out)


if __name__ == "__main__":
    main()
