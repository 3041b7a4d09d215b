"""Which candidates play next. It plays nothing itself, and depends only on the stages so far.

A generation has two stages. In the first, new candidates and the best so far play the same games.
In the second, the most promising third play twice as many more, and the rest are dropped.
"""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mazekit.game.seeds import derive
from mazekit.tournaments.tuning.model import Model, Observations, Reals
from mazekit.tournaments.tuning.parameters import Parameter, Values, positions
from mazekit.tournaments.tuning.proposals import proposals

_FEWEST_CANDIDATES = 12
_PROPOSALS_PER_PLACE = 3
_KEPT_ONE_IN = 3
_LONGER = 2
_FEWEST_GAMES = 2
_USUAL_LOG_GAP = 0.4


def search_budget(budget: int) -> int:
    """A fifth is kept for measuring the winner."""
    return budget - 2 * (budget // 10)


class Stage(NamedTuple):
    candidates: list[Values]
    games: int
    """Of each candidate."""
    scores: Sequence[float | None] = ()
    """The metric over those games; None for a candidate that was dropped at a lost game."""
    played: int = 0
    """The games that it took in all."""


class Search:
    def __init__(
        self,
        parameters: Sequence[Parameter],
        start: Values | None,
        budget: int,
        seed: int,
        stages: Sequence[Stage] = (),
    ) -> None:
        self.parameters, self._start, self._budget, self._seed = parameters, start, budget, seed
        self.stages = list(stages)
        self._fitted: tuple[int, Model] | None = None

    @property
    def played(self) -> int:
        return sum(stage.played for stage in self.stages)

    @property
    def tried(self) -> list[Values]:
        return _distinct([values for stage in self.stages for values in stage.candidates])

    def next_stage(self) -> Stage | None:
        """None when the budget is spent."""
        left = self._budget - self.played
        if len(self.stages) % 2:
            candidates, games = self._survivors(), _LONGER * self.stages[-1].games
        else:
            places = max(_FEWEST_CANDIDATES, 3 * len(self.parameters))
            places = min(places, max(2, self._budget // (3 * _FEWEST_GAMES)))
            generations = min(max(round(math.sqrt(self._budget) / 10), 4), 20)
            cost = 1 + _LONGER / _KEPT_ONE_IN
            if left < _FEWEST_GAMES * places:
                return None
            candidates = self._new_generation(places)
            share = min(self._budget / generations, left)
            games = max(_FEWEST_GAMES, int(share / cost / len(candidates)))
        games = min(games, left // len(candidates))
        return Stage(candidates, games) if games else None

    def best(self) -> Values:
        """By the model, since the best score seen is mostly luck."""
        dropped = [
            values
            for stage in self.stages
            for values, score in zip(stage.candidates, stage.scores, strict=True)
            if score is None
        ]
        sound = [values for values in self.tried if values not in dropped] or self.tried
        return sound[int(self.predict(sound).argmin())]

    def predict(self, candidates: Sequence[Values]) -> Reals:
        """The logs of their scores, all off by the same amount."""
        return self._model().mean(positions(self.parameters, candidates))

    def factors(self, candidates: Sequence[Values], base: Values) -> Reals:
        """Their scores over that of `base`."""
        gaps = self.predict(candidates) - self.predict([base])
        return np.exp(gaps)

    def _survivors(self) -> list[Values]:
        last = self.stages[-1]
        pairs = zip(last.candidates, last.scores, strict=True)
        sound = [values for values, score in pairs if score is not None]
        kept = max(2, len(last.candidates) // _KEPT_ONE_IN)
        return [sound[at] for at in self.predict(sound).argsort()[:kept]]

    def _new_generation(self, places: int) -> list[Values]:
        seed = derive("tuning", self._seed, len(self.stages))
        if not self.stages:
            first = [self._start] if self._start else []
            return _distinct(first + proposals(self.parameters, [], [], 4 * places, seed))[:places]
        tried, count = self.tried, _PROPOSALS_PER_PLACE * places
        pool = proposals(self.parameters, tried, self.predict(tried).tolist(), count, seed)
        return self._likeliest(_distinct([self.best(), *pool]), places, seed)

    def _likeliest(self, pool: list[Values], places: int, seed: int) -> list[Values]:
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

    def _model(self) -> Model:
        if not self._fitted or self._fitted[0] != len(self.stages):
            counts = [len(stage.candidates) for stage in self.stages]
            seen = Observations(
                positions(self.parameters, [v for stage in self.stages for v in stage.candidates]),
                np.concatenate([_tamed(stage.scores) for stage in self.stages]),
                np.repeat([float(stage.games) for stage in self.stages], counts),
                np.repeat(np.arange(len(counts)), counts),
            )
            is_ordered = np.array([parameter.is_ordered for parameter in self.parameters])
            self._fitted = len(self.stages), Model(seen, is_ordered)
        return self._fitted[1]


def _tamed(scores: Sequence[float | None]) -> Reals:
    """Logs, about their median. A disaster is shrunk, so that it hides no small difference."""
    logs = np.log1p([math.inf if score is None else score for score in scores])
    gaps = logs - statistics.median_low(logs[np.isfinite(logs)])
    worst = max(gaps[np.isfinite(gaps)].max(), 4 * _USUAL_LOG_GAP)
    tamed: Reals = _USUAL_LOG_GAP * np.arcsinh(np.minimum(gaps, worst) / _USUAL_LOG_GAP)
    return tamed


def _distinct(many: list[Values]) -> list[Values]:
    return list({tuple(sorted(values.items())): values for values in many}.values())
