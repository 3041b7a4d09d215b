"""The games of a tuning's search, as the recheck of a resume gets them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mazekit.game.result import Outcome
from mazekit.progress import Progress
from mazekit.tournaments.recheck import Recheck
from mazekit.tournaments.tuning.board_split import BoardSplit
from mazekit.tournaments.tuning.candidates import Candidates
from mazekit.tournaments.tuning.search import Stage
from mazekit.tournaments.tuning.stages import StagePlayer, score_of
from mazekit.tournaments.tuning.state import TuningState

_MOST_SAMPLES = 24


class _Sample(NamedTuple):
    """A candidate's stored score in some games of the search, which start at number `first`."""

    values: tuple[tuple[str, str], ...]
    first: int
    games: int
    score: float


class SearchRecheck(Recheck[_Sample, float]):
    def __init__(
        self,
        state: TuningState,
        split: BoardSplit,
        candidates: Candidates,
        player: StagePlayer,
        progress: Progress,
    ) -> None:
        super().__init__(state.template, progress)
        self._state, self._split, self._candidates, self._player = state, split, candidates, player

    def _sample(self, count: int) -> list[_Sample]:
        return _samples(self._state.stages, self._player.max_queries)[:count]

    def _seconds_a_game(self) -> float:
        return self._state.seconds / max(1, sum(stage.played for stage in self._state.stages))

    def _play(self, games: Sequence[_Sample]) -> dict[_Sample, float]:
        return {sample: self._score(sample) for sample in games}

    def _score(self, sample: _Sample) -> float:
        """A single game is cut short once it is longer than the stored one."""
        games = self._split.for_search(sample.first, sample.games)
        cut_off = round(sample.score) + 1 if sample.games == 1 else self._player.max_queries
        entrant = self._candidates.entrant(dict(sample.values))
        ((queries, loss, _),) = self._player.until_loss([entrant], games, cut_off=cut_off)
        if loss and loss.outcome is Outcome.TIMEOUT:
            return sample.score
        is_whole = len(queries) == len(games)
        return score_of(self._state.metric, games, queries) if is_whole else math.inf

    def _differs(self, game: _Sample, ending: float) -> bool:
        return not math.isclose(ending, game.score)

    def _name_of(self, game: _Sample) -> str:
        return f"one of {self._candidates.entrant(dict(game.values)).spec}"


def _samples(stages: Sequence[Stage], max_queries: int) -> list[_Sample]:
    """Over all stages and candidates, in a fixed shuffle, so that the first few are spread too."""
    won, lost, first = [], [], 0
    for stage in stages:
        # Format 1 kept no single game, but its scores are plain queries.
        games = 1 if stage.first_queries else stage.games
        figures = stage.first_queries or stage.scores
        for values, figure, loss in zip(stage.candidates, figures, stage.losses, strict=True):
            if figure is not None and figure * games < max_queries:
                won.append(_Sample(tuple(values.items()), first, games, figure))
            elif figure is not None and games == 1 and loss != str(Outcome.TIMEOUT):
                lost.append(_Sample(tuple(values.items()), first, games, figure))
        first += stage.games
    known = won or lost  # lost games may be very long, and show little
    return [known[at] for at in np.random.default_rng(0).permutation(len(known))[:_MOST_SAMPLES]]
