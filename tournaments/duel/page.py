"""A duel's `report.html`: the verdict, the change, the rounds, lost games, and the differences."""

import difflib
import math
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mazekit.errors import printable
from mazekit.game.result import SOLVED_CODE
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.entrants.program import is_source
from mazekit.players.sources.snapshot import Snapshot
from mazekit.tournaments.analysis import figures
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.duel import text
from mazekit.tournaments.duel.result import Duel, DuelGame, Round
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.charts import LogAxis
from mazekit.tournaments.views.commands import from_parent, replay_command
from mazekit.tournaments.views.gallery import (
    ShownGame,
    excerpts_of,
    lost_games,
    page_with_games,
    shown_game,
)

_MOST_GROUPS = 60
_WIDEST_EACH = 2
_MOST_DIFF_LINES, _LONGEST_DIFF_LINE = 600, 500
_MOST_LINES_COMPARED = 10_000
"""The time that a diff takes can grow with the square of the lines."""
_FURTHEST_BOUND = 5
"""An axis follows a bound to this many times its estimate, and then cuts it off."""


def duel_page(duel: Duel, manifest: Manifest, results: Results) -> str:
    run = from_parent(Path(str(duel.run)))
    lost = _lost(duel, results)
    widest = _widest_games(results) if duel.queries else []
    worst = [_shown(results, game) for game in duel.worst_games]
    excerpts = excerpts_of(results, [worst, lost, [game for pair in widest for game in pair]])
    groups = sorted(duel.groups[:_MOST_GROUPS], key=lambda g: (g.family, g.size, g.density))
    rounds = [each for each in duel.rounds if _can_be_drawn(each.ratio)]
    resuming = ["maze", "duel", "--resume", "--out", str(run)]
    return page_with_games(
        "duel.html",
        excerpts,
        duel=duel,
        plan=results.plan,
        origin=manifest.origin,
        run=run,
        figures=figures,
        wording=text,
        advice=list(text.advice(duel, str(run), resuming)),
        rounds=list(zip(_places(rounds), rounds, strict=True)),
        rounds_axis=_ratio_axis([each.ratio for each in rounds], duel.margin),
        groups=groups,
        groups_axis=_ratio_axis([group.ratio for group in groups], duel.margin),
        worst=list(zip(duel.worst_games, worst, strict=True)),
        changes=_source_changes(*results.plan.entrants),
        lost=lost,
        widest=widest,
        replay=lambda game: replay_command(run, game.strategy, game.board, game.place.repeat),
        bar_of=_bar,
    )


def _ratio_axis(ratios: Sequence[Estimate], margin: float) -> LogAxis:
    marks = [1 / (1 + margin), 1 + margin]
    for value, low, high in filter(_can_be_drawn, ratios):
        marks.append(max(low or value, value / _FURTHEST_BOUND))
        marks.append(min(high if high and high < math.inf else value, value * _FURTHEST_BOUND))
    padding = (max(marks) / min(marks)) ** 0.1
    return LogAxis(min(marks) / padding, max(marks) * padding)


def _bar(axis: LogAxis, ratio: Estimate) -> tuple[float, float, float] | None:
    """A ratio with no interval may be anything."""
    if not _can_be_drawn(ratio):
        return None
    return axis.bar(Estimate(ratio.value, ratio.low or 0, ratio.high or math.inf))


def _can_be_drawn(ratio: Estimate) -> bool:
    return 0 < ratio.value < math.inf


def _places(rounds: Sequence[Round]) -> list[float]:
    """In percent of the chart's width, on a log scale of games."""
    if not rounds:
        return []
    axis = LogAxis(rounds[0].games / 1.15, rounds[-1].games * 1.15)
    return [axis.percent(each.games) for each in rounds]


def _lost(duel: Duel, results: Results) -> list[ShownGame]:
    """After a failure, only that: which others were played by then depends on the workers."""
    if duel.failure:
        return [] if duel.failure.is_remembered else [_shown(results, duel.failure)]
    return [*lost_games(results, 0), *lost_games(results, 1)]


def _shown(results: Results, game: DuelGame) -> ShownGame:
    entrant, row = results.plan.entrant_index(game.strategy), results.plan.row_of(game.board)
    return shown_game(results, entrant, row, game.repeat)


def _source_changes(a: Entrant, b: Entrant) -> list[str]:
    """A unified diff from B's files to A's, if both are sources in one language."""
    if not is_source(a) or not is_source(b):
        return []
    assert a.snapshot and b.snapshot
    if Path(a.snapshot.main).suffix != Path(b.snapshot.main).suffix:
        return []
    new, old = _files_of(a.snapshot), _files_of(b.snapshot)
    main = Path(a.snapshot.main).name
    old[main] = old.pop(Path(b.snapshot.main).name)  # whatever the two are called
    lines = []
    if a.arguments != b.arguments:
        lines += ["arguments", f"-{shlex.join(b.arguments)}", f"+{shlex.join(a.arguments)}"]
    for name in dict.fromkeys([main, *sorted({*new, *old})]):
        if new.get(name) != old.get(name):
            lines += [f"file {name}", *_file_changes(old.get(name, b""), new.get(name, b""))]
    if len(lines) > _MOST_DIFF_LINES:
        lines[_MOST_DIFF_LINES:] = ["@@ The rest is left out; sources/ has both versions."]
    shown = (line[:_LONGEST_DIFF_LINE] + "…" * (len(line) > _LONGEST_DIFF_LINE) for line in lines)
    return [printable(line.expandtabs(4)) for line in shown]


def _files_of(snapshot: Snapshot) -> dict[str, bytes]:
    """By their paths from the main file, as two versions may lie in two folders."""
    folder = Path(snapshot.main).parent
    return {os.path.relpath(name, folder): data for name, data in snapshot.read().items()}


def _file_changes(old: bytes, new: bytes) -> list[str]:
    before, after = (data.decode("utf-8-sig", "replace").splitlines() for data in (old, new))
    if b"\0" in old + new or max(len(before), len(after)) > _MOST_LINES_COMPARED:
        return ["@@ It has changed, but is binary or too long to show."]
    changes = list(difflib.unified_diff(before, after, lineterm=""))[2:]  # after its two titles
    return changes or ["@@ Only its line endings or its encoding have changed."]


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
