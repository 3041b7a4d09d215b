"""`report.html`. It shows a bounded number of everything, so that it stays small for any run."""

import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from mazekit.game.board import Board
from mazekit.game.result_arrays import SOLVED_CODE
from mazekit.generators.layouts import blocks_of
from mazekit.tournaments.analysis.leaderboard import GroupResult, Leaderboard
from mazekit.tournaments.reports import wording
from mazekit.tournaments.reports.failures import printable, replay_command
from mazekit.tournaments.reports.pages import charts
from mazekit.tournaments.reports.pages.rendering import render
from mazekit.tournaments.storage.results import Results

_MOST_DRAWN = 20
_MOST_SIZE_BANDS = 10
_WORST_BOARDS_EACH = 3
_FAILURES_EACH = 3


class HeatCell(NamedTuple):
    mean: float
    lost: int
    background: str
    ink: str


class WorstBoard(NamedTuple):
    name: str
    board: Board
    image: str
    mean: float
    command: str


class Failure(NamedTuple):
    outcome: str
    message: str
    stderr: str
    command: str


def report_page(run: Path, results: Results, leaderboard: Leaderboard) -> str:
    plan, drawn = results.plan, leaderboard.standings[:_MOST_DRAWN]
    names = [standing.strategy for standing in drawn]
    entrants = {name: plan.entrant_index(name) for name in names}
    bins = [charts.log_bins(results.queries(entrant)) for entrant in entrants.values()]
    losers = [standing for standing in leaderboard.standings if standing.solved < standing.games]
    return render(
        "report.html",
        plan=plan,
        leaderboard=leaderboard,
        drawn=drawn,
        wording=wording,
        interval_chart=charts.interval_chart(drawn),
        distribution_chart=charts.distribution_chart(names, bins),
        optimum_chart=charts.optimum_chart(drawn) if leaderboard.boards_with_optimum else None,
        densities=sorted({group.density for group in plan.groups}),
        heat_maps=_heat_maps([r for r in leaderboard.breakdown if r.strategy in entrants]),
        failures=[(s, _failures(run, results, s.strategy)) for s in losers[:_MOST_DRAWN]],
        worst_boards={name: _worst_boards(run, results, at) for name, at in entrants.items()},
    )


def _heat_maps(breakdown: Sequence[GroupResult]) -> dict[str, dict[str, dict[float, HeatCell]]]:
    """By strategy, band of sizes and density. All maps share one logarithmic scale."""
    sizes = sorted({result.size for result in breakdown})
    bands = np.array_split(sizes, min(len(sizes), _MOST_SIZE_BANDS))
    labels = {size: "-".join(map(str, sorted({*band[[0, -1]]}))) for band in bands for size in band}
    members: dict[tuple[str, str, float], list[GroupResult]] = {}
    for result in breakdown:
        members.setdefault((result.strategy, labels[result.size], result.density), []).append(
            result
        )
    # Lost games count as the limit, and would leave every other cell the same pale colour.
    clean = [result for result in breakdown if result.solved == result.games] or breakdown
    logs = [math.log1p(result.mean_queries) for result in clean]
    maps: dict[str, dict[str, dict[float, HeatCell]]] = {}
    for (strategy, band, density), results in members.items():
        mean = sum(r.mean_queries * r.games for r in results) / sum(r.games for r in results)
        share = min(1, max(0, (math.log1p(mean) - min(logs)) / (max(logs) - min(logs) or 1)))
        cell = HeatCell(mean, sum(r.games - r.solved for r in results), *charts.heat_colours(share))
        maps.setdefault(strategy, {}).setdefault(band, {})[density] = cell
    return maps


def _failures(run: Path, results: Results, name: str) -> list[Failure]:
    plan, entrant = results.plan, results.plan.entrant_index(name)
    outcomes, shown = results.outcomes(entrant), []
    for game in np.flatnonzero(outcomes != SOLVED_CODE)[:_FAILURES_EACH]:
        row, repeat = divmod(int(game), plan.games)
        result = results.loss(entrant, row, repeat)
        command = replay_command(run, name, plan.boards[row].name, repeat)
        shown.append(Failure(result.outcome, result.message, printable(result.stderr), command))
    return shown


def _worst_boards(run: Path, results: Results, entrant: int) -> list[WorstBoard]:
    plan, queries = results.plan, results.queries(entrant)
    means, rows = queries.mean(axis=1), plan.first_rows
    worst = []
    for row in rows[np.argsort(-means[rows], kind="stable")[:_WORST_BOARDS_EACH]]:
        name, board, *_ = plan.boards[row]
        command = replay_command(run, plan.names[entrant], name, int(queries[row].argmax()))
        worst.append(WorstBoard(name, board, _image(board), float(means[row]), command))
    return worst


def _image(board: Board) -> str:
    """One bit a cell: even 400 by 400 is 20 kB."""
    drawn = io.BytesIO()
    Image.fromarray(~blocks_of(board)).save(drawn, "png")
    return charts.data_address("image/png", drawn.getvalue())
