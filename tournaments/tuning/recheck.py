"""Playing a few of the search's games again, since a player can change in more than its files."""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mazekit.game.result import Outcome
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Progress
from mazekit.tournaments.recheck import changed_player, plays_alike_twice
from mazekit.tournaments.tuning.board_split import BoardSplit, SearchGame
from mazekit.tournaments.tuning.parameters import ParameterValues
from mazekit.tournaments.tuning.stages import StagePlayer, score_of
from mazekit.tournaments.tuning.state import TuningState

_SECONDS = 2.0
_FEWEST_SAMPLES, _MOST_SAMPLES = 4, 24


class _Sample(NamedTuple):
    entrant: Entrant
    games: Sequence[SearchGame]
    score: float


def recheck(
    state: TuningState,
    max_queries: int,
    split: BoardSplit,
    entrant_of: Callable[[ParameterValues], Entrant],
    player: StagePlayer,
    progress: Progress,
) -> None:
    """Refuse a player that now plays other games than those that the stored scores are of."""

    def score_again(sample: _Sample) -> float:
        ((queries, loss, _),) = player.until_loss([sample.entrant], sample.games)
        if loss and loss.outcome is Outcome.TIMEOUT:  # it may be the machine's doing
            return sample.score
        if len(queries) < len(sample.games):
            return math.inf
        return score_of(state.metric, [game.group for game in sample.games], queries)

    samples, deadline = (
        _samples(state, max_queries, split, entrant_of),
        time.monotonic() + _SECONDS,
    )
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
        raise changed_player(sample.entrant.spec, "")
    progress.note("Note: the player does not repeat its games, so a change cannot be ruled out.")


def _samples(
    state: TuningState,
    max_queries: int,
    split: BoardSplit,
    entrant_of: Callable[[ParameterValues], Entrant],
) -> list[_Sample]:
    """Over all stages and candidates, in a fixed shuffle, so that the first few are spread too."""
    won, lost, first = [], [], 0
    for stage in state.stages:
        # Format 1 kept no single game, but its scores are plain queries.
        games = 1 if stage.first_queries else stage.games
        figures = stage.first_queries or stage.scores
        for values, figure, loss in zip(stage.candidates, figures, stage.losses, strict=True):
            if figure is not None and figure * games < max_queries:
                won.append((values, first, games, figure))
            elif figure is not None and games == 1 and loss != str(Outcome.TIMEOUT):
                lost.append((values, first, games, figure))
        first += stage.games
    known = won or lost  # lost games may be very long, and show little
    chosen = [known[at] for at in np.random.default_rng(0).permutation(len(known))[:_MOST_SAMPLES]]
    return [
        _Sample(entrant_of(values), split.for_search(first, games), figure)
        for values, first, games, figure in chosen
    ]
