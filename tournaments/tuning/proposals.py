"""New candidates, from Optuna's TPE sampler."""

import importlib.util
import warnings
from collections.abc import Sequence
from typing import Any

from mazekit.errors import InputError
from mazekit.tournaments.tuning.parameters import Choices, Parameter, Values


def require_optuna() -> None:
    if not importlib.util.find_spec("optuna"):
        raise InputError(
            'tuning needs Optuna; install it from the checkout with: pip install ".[tune]"'
        )


def proposals(
    parameters: Sequence[Parameter],
    tried: Sequence[Values],
    scores: Sequence[float],
    count: int,
    seed: int,
) -> list[Values]:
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
            sampler = optuna.samplers.TPESampler(
                seed=seed % 2**32, multivariate=True, n_startup_trials=1, n_ei_candidates=2
            )
            study = optuna.create_study(sampler=sampler)
            for values, score in zip(tried, scores, strict=True):
                where = {p.name: min(max(p.position(values[p.name]), 0), 1) for p in parameters}
                study.add_trial(optuna.create_trial(params=where, distributions=space, value=score))
            asked = [study.ask(space).params for _ in range(count)]
    finally:
        optuna.logging.set_verbosity(verbosity)
    return [{p.name: p.value_at(where[p.name]) for p in parameters} for where in asked]
