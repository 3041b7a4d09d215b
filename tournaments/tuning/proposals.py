"""New candidates: from Optuna's TPE sampler, and from round the best so far."""

import importlib.metadata
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from mazekit.errors import InputError
from mazekit.tournaments.tuning.parameters import Choices, Parameter, ParameterValues, positions

_STEP_SIZES = 0.1, 0.2, 0.4
"""Standard deviations, as shares of a range; for words, the chance of drawing one anew."""


def optuna_version() -> str:
    try:
        return importlib.metadata.version("optuna")
    except importlib.metadata.PackageNotFoundError:
        raise InputError(
            'tuning needs Optuna; install it from the checkout with: pip install ".[tune]"'
        ) from None


def proposals(
    parameters: Sequence[Parameter],
    tried: Sequence[ParameterValues],
    scores: Sequence[float],
    count: int,
    seed: int,
) -> list[ParameterValues]:
    """Near the best of those tried, or anywhere if there are none. Some may be equal."""
    import optuna  # an optional extra

    space: dict[str, Any] = {
        p.name: optuna.distributions.CategoricalDistribution([*map(p.position, p.values)])
        if isinstance(p, Choices) and not p.is_ordered
        else optuna.distributions.FloatDistribution(0, 1)
        for p in parameters
    }
    verbosity = optuna.logging.get_verbosity()
    try:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            # The model chooses among the proposals, so variety is worth more than TPE's choice.
            # The rest is spelled out, since Optuna changes its defaults between versions.
            sampler = optuna.samplers.TPESampler(
                seed=seed % 2**32,
                n_startup_trials=1,
                n_ei_candidates=2,
                multivariate=True,
                group=False,
                constant_liar=False,
            )
            study = optuna.create_study(sampler=sampler)
            for values, score in zip(tried, scores, strict=True):
                where = {p.name: min(max(p.position(values[p.name]), 0), 1) for p in parameters}
                study.add_trial(optuna.create_trial(params=where, distributions=space, value=score))
            asked = [study.ask(space).params for _ in range(count)]
    finally:
        optuna.logging.set_verbosity(verbosity)
    return [{p.name: p.value_at(where[p.name]) for p in parameters} for where in asked]


def neighbours(
    parameters: Sequence[Parameter], centre: ParameterValues, count: int, seed: int
) -> list[ParameterValues]:
    """TPE moves slowly and shuns a range's ends, where the best value often is."""
    chance, shape = np.random.default_rng(seed), (count, len(parameters))
    here, steps = positions(parameters, [centre]), chance.choice(_STEP_SIZES, (count, 1))
    numbers = np.clip(here + steps * chance.standard_normal(shape), 0, 1)
    words = np.where(chance.random(shape) < steps, chance.random(shape), here)
    rows = np.where([p.is_ordered for p in parameters], numbers, words).tolist()
    return [{p.name: p.value_at(at) for p, at in zip(parameters, row, strict=True)} for row in rows]
