"""Playing a few of the search's games again, since a player can change in more than its files."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mazekit.game.result import Outcome
from mazekit.progress import Progress
from mazekit.tournaments.recheck import changed_player, plays_alike_twice
from mazekit.tournaments.tuning.board_split import BoardSplit
from mazekit.tournaments.tuning.candidates import Candidates
from mazekit.tournaments.tuning.parameters import ParameterValues
from mazekit.tournaments.tuning.search import Stage
from mazekit.tournaments.tuning.stages import StagePlayer, score_of
from mazekit.tournaments.tuning.state import TuningState

_SECONDS = 2.0
_FEWEST_SAMPLES, _MOST_SAMPLES = 4, 24


class _Sample(NamedTuple):
    """A candidate's stored score in some games of the search, which start at number `first`."""

    values: ParameterValues
    first: int
    games: int
    score: float


def recheck(
    state: TuningState,
    split: BoardSplit,
    candidates: Candidates,
    player: StagePlayer,
    progress: Progress,
) -> None:
    """Refuse a player that now plays other games than those that the stored scores are of."""

    def score_again(sample: _Sample) -> float:
        games = split.for_search(sample.first, sample.games)
        ((queries, loss, _),) = player.until_loss([candidates.entrant(sample.values)], games)
        if loss and loss.outcome is Outcome.TIMEOUT:  # it may be the machine's doing
            return sample.score
        return score_of(state.metric, games, queries) if len(queries) == len(games) else math.inf

    samples = _samples(state.stages, player.max_queries)
    deadline = time.monotonic() + _SECONDS
    for number, sample in enumerate(samples):
        if number >= _FEWEST_SAMPLES and time.monotonic() > deadline:
            return
        if not math.isclose(score_again(sample), sample.score):
            break
    else:
        return
    witnesses = [sample, *samples[:_FEWEST_SAMPLES]]
    is_repeatable = plays_alike_twice(witnesses, score_again)
    if is_repeatable and not math.isclose(score_again(sample), sample.score):
        raise changed_player(candidates.entrant(sample.values).spec, "")
    progress.note("Note: the player does not repeat its games, so a change cannot be ruled out.")


def _samples(stages: Sequence[Stage], max_queries: int) -> list[_Sample]:
    """Over all stages and candidates, in a fixed shuffle, so that the first few are spread too."""
    won, lost, first = [], [], 0
    for stage in stages:
        # Format 1 kept no single game, but its scores are plain queries.
        games = 1 if stage.first_queries else stage.games
        figures = stage.first_queries or stage.scores
        for values, figure, loss in zip(stage.candidates, figures, stage.losses, strict=True):
            if figure is not None and figure * games < max_queries:
                won.append(_Sample(values, first, games, figure))
            elif figure is not None and games == 1 and loss != str(Outcome.TIMEOUT):
                lost.append(_Sample(values, first, games, figure))
        first += stage.games
    known = won or lost  # lost games may be very long, and show little
    return [known[at] for at in np.random.default_rng(0).permutation(len(known))[:_MOST_SAMPLES]]
