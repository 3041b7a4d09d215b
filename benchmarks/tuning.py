"""`maze tune`'s search against random search and a plain Optuna loop, at the same number of games.

    python benchmarks/tuning.py [REPETITIONS [BUDGET]]

The player is `greedy`, made to play at random ever more often as its parameters leave a planted
best. The others spend the whole budget on searching; ours keeps a fifth for its final measurement.
"""

import math
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import optuna
from numpy.typing import NDArray

from mazekit import generate
from mazekit.game.board import grid_of, index_of
from mazekit.game.dice import draw, play_query, toss
from mazekit.kernels.jit import kernel
from mazekit.strategies.simple import greedy_coin, greedy_die
from mazekit.tournaments.tuning.budget import Budget
from mazekit.tournaments.tuning.parameters import ParameterValues, parse_range, positions
from mazekit.tournaments.tuning.search import Search

RANGES = {"a": "0.0..1.0", "b": "0.01..100:log", "c": "1..9", "d": "0.0..1.0", "e": "x,y,z"}
PARAMETERS = [parse_range(*pair) for pair in RANGES.items()]
WEIGHTS = np.array([4, 4, 2, 0, 0.15])
GAMES_A_TRIAL = 25, 100, 400
LEAST_SLIPS = 0.5  # below this, more play at random does greedy no harm
SIZE, DENSITIES, BOARDS = 7, (0.1, 0.3, 0.5), 3000
WIDTH = SIZE + 2
FIRST_SEED = 1000

Integers = NDArray[np.int64]
Score = Callable[[ParameterValues, int, int], float]
"""(candidate, first game, games) -> mean queries"""

_boards = [generate("random", SIZE, DENSITIES[at % 3], 0, at) for at in range(BOARDS)]
GRIDS = np.array([grid_of(board) for board in _boards])
ENDS = np.array([[index_of(cell, WIDTH) for cell in (b.start, b.target)] for b in _boards])


@kernel
def mean_queries(
    grids: NDArray[np.uint8], ends: Integers, slips: float, first: int, games: int, own_seed: int
) -> float:
    queries = 0
    for game in range(first, first + games):
        grid, (pawn, target) = grids[game % BOARDS].copy(), ends[game % BOARDS]
        luck, own, query = draw(1, game), draw(own_seed, game), 0
        while pawn != target:
            bits, word = draw(luck, query), draw(own, query)
            if (word >> 8 & 0xFFFF) < slips * 0x10000:
                word &= ~0b11100  # greedy then explores
            coin = greedy_coin(grid, WIDTH, pawn, target, word)
            die = greedy_die(grid, WIDTH, pawn, target, toss(coin, bits), word)
            pawn = play_query(grid, WIDTH, pawn, coin, die, bits)[0]
            query += 1
        queries += query
    return queries / games


def slips_of(values: ParameterValues, planted: ParameterValues) -> float:
    here, best = positions(PARAMETERS, [values, planted])
    gaps = np.where([p.is_ordered for p in PARAMETERS], (here - best) ** 2, here != best)
    return 1 - (1 - LEAST_SLIPS) * math.exp(-2 * gaps @ WEIGHTS)


def score(
    planted: ParameterValues, offset: int, values: ParameterValues, first: int, games: int
) -> float:
    """Candidates share boards and dice, but each has its own stream, so their games soon part."""
    slips = slips_of(values, planted)
    return mean_queries(GRIDS, ENDS, slips, offset + first, games, hash(slips))


def ours(play: Score, budget: int, seed: int) -> ParameterValues:
    search = Search(PARAMETERS, {}, seed)
    while stage := search.next_stage(Budget(budget).for_search):
        first = sum(earlier.games for earlier in search.stages)
        scores = [play(values, first, stage.games) for values in stage.candidates]
        search.stages.append(replace(stage, scores=scores, played=len(scores) * stage.games))
    return search.best()


def plain(sampler: type, games: int, play: Score, budget: int, seed: int) -> ParameterValues:
    def objective(trial: optuna.Trial) -> float:
        trial.suggest_float("a", 0, 1)
        trial.suggest_float("b", 0.01, 100, log=True)
        trial.suggest_int("c", 1, 9)
        trial.suggest_float("d", 0, 1)
        trial.suggest_categorical("e", ["x", "y", "z"])
        return play({name: str(value) for name, value in trial.params.items()}, 0, games)

    study = optuna.create_study(sampler=sampler(seed=seed))
    study.optimize(objective, n_trials=max(1, budget // games))
    return {name: str(value) for name, value in study.best_params.items()}


def main(repetitions: int = 6, budget: int = 5000) -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    levels = np.linspace(LEAST_SLIPS, 1, 5)
    truth = [mean_queries(GRIDS, ENDS, slips, 10**9, 8 * BOARDS, 0) for slips in levels]
    print("mean queries from the planted best to the worst:", *np.round(truth, 1))
    methods: dict[str, Callable[[Score, int, int], ParameterValues]] = {"maze tune": ours}
    samplers = {"random search": optuna.samplers.RandomSampler, "TPE": optuna.samplers.TPESampler}
    for name, sampler in samplers.items():
        for games in GAMES_A_TRIAL:
            methods[f"{name}, {games} games a trial"] = partial(plain, sampler, games)
    excess = np.zeros((len(methods), repetitions))
    for repetition in range(repetitions):
        seed = FIRST_SEED + repetition
        chance = np.random.default_rng(seed)
        planted = {p.name: p.value_at(chance.uniform(0.1, 0.9)) for p in PARAMETERS}
        for row, method in zip(excess, methods.values(), strict=True):
            found = method(partial(score, planted, seed * 1_000_003), budget, seed)
            row[repetition] = np.interp(slips_of(found, planted), levels, truth) / truth[0] - 1
    print(f"{budget:,} games, {repetitions} repetitions: the winner's excess over the planted best")
    for name, row in zip(methods, 100 * excess, strict=True):
        error, beaten = row.std(ddof=1) / math.sqrt(repetitions), (row > 100 * excess[0]).sum()
        versus = "" if name == "maze tune" else f"  ours is better in {beaten}"
        print(f"  {name:34} {row.mean():5.1f}% +- {error:.1f}{versus}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
