"""A duel's `report.html`: the verdict, how it was reached, lost games, and where the two differ."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mazekit.game.result import SOLVED_CODE
from mazekit.tournaments.analysis import figures
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.duel import wording as duel_wording
from mazekit.tournaments.duel.result import Duel, Look
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.charts import LogAxis
from mazekit.tournaments.views.commands import from_parent, replay_command
from mazekit.tournaments.views.examples import (
    ShownGame,
    excerpts_of,
    in_turns,
    lost_games,
    shown_game,
)
from mazekit.tournaments.views.gallery import page_with_games

_MOST_GROUPS = 60
_WIDEST_EACH = 2
_FURTHEST_BOUND = 5
"""An axis follows a bound to this many times its estimate, and then cuts it off."""


class Bar(NamedTuple):
    """A ratio and its interval, in percent of an axis."""

    low: float
    value: float
    high: float


class RatioAxis(NamedTuple):
    scale: LogAxis

    @classmethod
    def around(cls, ratios: Sequence[Estimate], margin: float) -> "RatioAxis":
        marks = [1 / (1 + margin), 1 + margin]
        for value, low, high in filter(_can_be_drawn, ratios):
            marks.append(max(low or value, value / _FURTHEST_BOUND))
            marks.append(min(high if high and high < math.inf else value, value * _FURTHEST_BOUND))
        padding = (max(marks) / min(marks)) ** 0.1
        return cls(LogAxis(min(marks) / padding, max(marks) * padding))

    def place(self, ratio: float) -> float:
        return self.scale.percent(min(ratio, self.scale.high))

    def bar(self, ratio: Estimate) -> Bar | None:
        if not _can_be_drawn(ratio):
            return None
        return Bar(*map(self.place, (ratio.low or 0, ratio.value, ratio.high or math.inf)))

    def ticks(self) -> list[tuple[float, str]]:
        low, high = self.scale
        if high > 2 * low:
            return self.scale.ticks()
        steps = (step * 10.0**power for power in range(-12, 0) for step in (1, 2, 5))
        step = next(step for step in steps if (high - low) / step < 6)
        multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
        return [(self.place(count * step), f"{count * step:g}") for count in multiples]


def duel_page(duel: Duel, manifest: Manifest, results: Results) -> str:
    run = from_parent(Path(str(duel.run)))
    lost, widest = _lost(duel, results), [] if duel.failure else _widest_games(results)
    opened = in_turns([lost, [game for pair in widest for game in pair]])
    groups = sorted(duel.groups[:_MOST_GROUPS], key=lambda g: (g.family, g.size, g.density))
    rounds = [look for look in duel.rounds if _can_be_drawn(look.ratio)]
    resuming = ["maze", "duel", "--resume", "--out", str(run)]
    return page_with_games(
        "duel.html",
        excerpts_of(results, opened, names_seed=True),
        game_numbers={game: number for number, game in enumerate(opened)},
        duel=duel,
        plan=results.plan,
        origin=manifest.origin,
        run=run,
        figures=figures,
        wording=duel_wording,
        advice=duel_wording.advice(duel, str(run), resuming),
        rounds=list(zip(_places(rounds), rounds, strict=True)),
        rounds_axis=RatioAxis.around([look.ratio for look in rounds], duel.margin),
        groups=groups,
        groups_axis=RatioAxis.around([group.ratio for group in groups], duel.margin),
        lost=lost,
        widest=widest,
        replays={g: replay_command(run, g.strategy, g.board, g.place.repeat) for g in opened},
    )


def _can_be_drawn(ratio: Estimate) -> bool:
    return 0 < ratio.value < math.inf


def _places(rounds: Sequence[Look]) -> list[float]:
    """In percent of the chart's width, on a log scale of games."""
    if not rounds:
        return []
    axis = LogAxis(rounds[0].games / 1.15, rounds[-1].games * 1.15)
    return [axis.percent(look.games) for look in rounds]


def _lost(duel: Duel, results: Results) -> list[ShownGame]:
    """After a failure, only that: which others were played by then depends on the workers."""
    if failure := duel.failure:
        plan = results.plan
        place = plan.entrant_index(failure.strategy), plan.row_of(failure.board), failure.repeat
        return [shown_game(results, *place)]
    return [*lost_games(results, 0), *lost_games(results, 1)]


def _widest_games(results: Results) -> list[tuple[ShownGame, ShownGame]]:
    """Of the games that both won: those in which A trailed most, and those in which B did."""
    rows = np.sort(results.plan.first_rows)
    are_won = (results.outcomes(0) == SOLVED_CODE) & (results.outcomes(1) == SOLVED_CODE)
    gaps = np.where(are_won, results.queries(0) - results.queries(1), 0)[rows]
    pairs = []
    for excess in (gaps, -gaps):
        for board in np.argsort(-excess.max(axis=1), kind="stable")[:_WIDEST_EACH]:
            if excess[board].max() > 0:
                game = int(rows[board]), int(excess[board].argmax())
                pairs.append((shown_game(results, 0, *game), shown_game(results, 1, *game)))
    return pairs
