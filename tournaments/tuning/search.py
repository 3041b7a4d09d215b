"""Which candidates play next. It plays nothing itself, and depends only on the stages so far.

A generation has two stages. In the first, new candidates and the best so far play the same games.
In the second, the most promising third play twice as many more, and the rest are dropped.
"""

import importlib.metadata
import math
import statistics
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np

from mazekit.errors import InputError
from mazekit.game.seeds import derive
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.tuning.gaussian_process import GaussianProcess, Observations, Reals
from mazekit.tournaments.tuning.parameters import Choices, Parameter, ParameterValues, positions

RUNAWAY = "runaway"

_FEWEST_CANDIDATES = 12
_NEIGHBOURS_PER_PLACE = 8
_FEWEST_GENERATIONS, _MOST_GENERATIONS = 4, 16
_LUCK_GAIN = 3.0  # plain games that a luck-adjusted one is worth
_KEPT_ONE_IN = 3
_LONGER = 2
_FEWEST_GAMES = 2
_USUAL_LOG_GAP = 0.4
_DEVIATIONS = 1.96  # a 95% interval
_STEP_SIZES = 0.1, 0.2, 0.4
"""Standard deviations, as shares of a range; for words, the chance of drawing one anew."""


@dataclass(frozen=True)
class Stage:
    """The lists are by candidate, and are empty until it has been played."""

    candidates: list[ParameterValues]
    games: int
    """Of each candidate."""
    scores: Sequence[float | None] = ()
    """The metric over those games; None for a candidate that was dropped at a lost game."""
    played: int = 0
    """The games that it took in all."""
    luck: bool = False
    """Whether the scores are luck-adjusted."""
    losses: Sequence[str | None] = ()
    """The outcome of the first lost game, or RUNAWAY if that game was cut short."""
    first_queries: Sequence[int] = ()
    """Of its first game, by which a changed player is noticed."""
    cut_off: int = 0
    """The queries after which a game was hopeless, beside the other candidates' games."""


@dataclass
class TriedCandidate:
    """A candidate over all its stages."""

    values: ParameterValues
    losses: set[str] = field(default_factory=set)
    scores: list[float | None] = field(default_factory=list)

    @property
    def has_score(self) -> bool:
        return any(score is not None for score in self.scores)


class Search:
    def __init__(
        self,
        parameters: Sequence[Parameter],
        start: ParameterValues,
        seed: int,
        stages: Sequence[Stage] = (),
    ) -> None:
        """The start is a candidate too, if it has a value within each range."""
        self.parameters, self._seed = parameters, seed
        is_candidate = all(p.name in start and start[p.name] in p for p in parameters)
        self._first = [start] if is_candidate else []
        self.stages = list(stages)
        self._fitted_for: tuple[int, bool] | None = None
        self._fitted: GaussianProcess

    @property
    def played(self) -> int:
        return sum(stage.played for stage in self.stages)

    @property
    def generations(self) -> int:
        return (len(self.stages) + 1) // 2

    @property
    def tried(self) -> list[ParameterValues]:
        return [trial.values for trial in self.trials()]

    def trials(self) -> list[TriedCandidate]:
        trials: dict[frozenset[tuple[str, str]], TriedCandidate] = {}
        for stage in self.stages:
            for values, score, loss in zip_longest(stage.candidates, stage.scores, stage.losses):
                trial = trials.setdefault(_key(values), TriedCandidate(values))
                trial.scores.append(score)
                if loss:
                    trial.losses.add(loss)
        return list(trials.values())

    def next_stage(self, budget: int) -> Stage | None:
        """None when the budget, in games for the whole search, is spent."""
        left = budget - self.played
        if len(self.stages) % 2:
            candidates, games = self._survivors(), _LONGER * self.stages[-1].games
        else:
            places = max(_FEWEST_CANDIDATES, 3 * len(self.parameters))
            places = min(places, max(2, budget // (3 * _FEWEST_GAMES)))
            generations = round(math.sqrt(budget) / 3.5)
            generations = min(max(generations, _FEWEST_GENERATIONS), _MOST_GENERATIONS)
            cost = 1 + _LONGER / _KEPT_ONE_IN
            if left < _FEWEST_GAMES * places:
                return None
            candidates = self._new_generation(places)
            share = min(budget / generations, left)
            games = max(_FEWEST_GAMES, int(share / cost / len(candidates)))
        games = min(games, left // len(candidates))
        return Stage(candidates, games) if games else None

    def best(self) -> ParameterValues:
        """By the model, since the best score seen is mostly luck."""
        sound = [trial.values for trial in self.trials() if None not in trial.scores] or self.tried
        return sound[int(self.predict(sound).argmin())]

    def predict(self, candidates: Sequence[ParameterValues]) -> Reals:
        """The logs of their scores, all off by the same amount."""
        return self._model().mean(positions(self.parameters, candidates))

    def factors(
        self, candidates: Sequence[ParameterValues], base: ParameterValues
    ) -> list[Estimate]:
        """Their scores over that of `base`, by a model in which no lost game bends the curve."""
        model = self._model(with_dropped=False)
        where = positions(self.parameters, [base, *candidates])
        mean, covariance = model.mean(where), model.covariance(where)
        variances = covariance.diagonal() + covariance[0, 0] - 2 * covariance[0]
        gaps, margins = mean - mean[0], _DEVIATIONS * np.sqrt(np.maximum(variances, 0))
        rows = np.exp([gaps, gaps - margins, gaps + margins]).T[1:].tolist()
        return [Estimate(*row) for row in rows]

    def _survivors(self) -> list[ParameterValues]:
        last = self.stages[-1]
        pairs = zip(last.candidates, last.scores, strict=True)
        sound = [values for values, score in pairs if score is not None]
        kept = max(2, len(last.candidates) // _KEPT_ONE_IN)
        return [sound[at] for at in self.predict(sound).argsort()[:kept]]

    def _new_generation(self, places: int) -> list[ParameterValues]:
        seed = derive("tuning", self._seed, len(self.stages))
        if not self.stages:
            anywhere = proposals(self.parameters, [], [], 4 * places, seed)
            return _distinct(self._first + anywhere)[:places]
        tried, best = self.tried, self.best()
        pool = proposals(self.parameters, tried, self.predict(tried).tolist(), places, seed)
        pool += neighbours(self.parameters, best, _NEIGHBOURS_PER_PLACE * places, seed)
        return self._likeliest(_distinct([best, *pool]), places, seed)

    def _likeliest(
        self, pool: list[ParameterValues], places: int, seed: int
    ) -> list[ParameterValues]:
        """The first, and others by Thompson sampling: each is the best in one draw of the model."""
        model, where = self._model(), positions(self.parameters, pool)
        draws = np.random.default_rng(seed).multivariate_normal(
            model.mean(where), model.covariance(where), places, check_valid="ignore"
        )
        chosen = [0]
        for draw in draws[: min(places, len(pool)) - 1]:
            draw[chosen] = np.inf
            chosen.append(int(draw.argmin()))
        return [pool[at] for at in chosen]

    def _model(self, with_dropped: bool = True) -> GaussianProcess:
        key = len(self.stages), with_dropped
        if key != self._fitted_for:
            rows = [
                (values, tamed, stage.games * (_LUCK_GAIN if stage.luck else 1.0), number)
                for number, stage in enumerate(self.stages)
                for values, score, tamed in zip(
                    stage.candidates, stage.scores, _tamed(stage.scores), strict=True
                )
                if with_dropped or score is not None
            ]
            candidates, scores, games, stages = zip(*rows, strict=True)
            where = positions(self.parameters, candidates)
            seen = Observations(where, np.array(scores), np.array(games), np.array(stages))
            is_ordered = np.array([parameter.is_ordered for parameter in self.parameters])
            self._fitted_for, self._fitted = key, GaussianProcess(seen, is_ordered)
        return self._fitted


def _tamed(scores: Sequence[float | None]) -> Reals:
    """Logs, about their median. A disaster is shrunk, so that it hides no small difference."""
    logs = np.log1p([math.inf if score is None else score for score in scores])
    gaps = logs - statistics.median_low(logs[np.isfinite(logs)])
    worst = max(gaps[np.isfinite(gaps)].max(), 4 * _USUAL_LOG_GAP)
    tamed: Reals = _USUAL_LOG_GAP * np.arcsinh(np.minimum(gaps, worst) / _USUAL_LOG_GAP)
    return tamed


def _distinct(many: list[ParameterValues]) -> list[ParameterValues]:
    return list({_key(values): values for values in many}.values())


def _key(values: ParameterValues) -> frozenset[tuple[str, str]]:
    return frozenset(values.items())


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
