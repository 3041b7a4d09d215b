"""A run for scripts: its data files, and what `--json` prints. They rely on every key.

All files but timings and resources depend on the games alone.
"""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import SupportsFloat

import numpy as np

from mazekit.files import atomic_file, write_text
from mazekit.game.result import OUTCOMES, QUERY_LIMIT_CODE
from mazekit.game.seeds import LEAST_SECRET_SEED
from mazekit.tournaments.analysis.regression import FORMAT, regression_data, run_terms
from mazekit.tournaments.analysis.standing import BOARD_COLUMNS, GAME_COLUMNS
from mazekit.tournaments.project.failures import Failure, Retest, failures_of
from mazekit.tournaments.project.text import challenge_data
from mazekit.tournaments.ranking.summary import RunSummary
from mazekit.tournaments.setup.yaml_file import yaml_text
from mazekit.tournaments.storage.games import place_of
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.commands import replay_command
from mazekit.tournaments.views.json_text import json_text

Data = dict[str, object]

_FORMULA_STARTS = ("=", "+", "-", "@")
_GAMES_PER_WRITE = 50_000


def write_data_files(summary: RunSummary, yaml_path: Path) -> None:
    folder, results = summary.folder, summary.results
    with atomic_file(folder.games_csv) as file:
        for text in _games_csv(results):
            file.write(text.encode(errors="backslashreplace"))
    lines = [asdict(standing) for standing in summary.standings]
    write_text(folder.leaderboard_csv, csv_text([lines[0], *(line.values() for line in lines)]))
    write_text(yaml_path, yaml_text(_leaderboard_data(summary)))
    write_text(folder.timings, csv_text(_timings(results)))
    if summary.usage:
        write_text(folder.resources, csv_text(_resources(summary)))


def _leaderboard_data(summary: RunSummary) -> dict[str, object]:
    results, leaderboard = summary.results, summary.leaderboard
    return {
        "format": FORMAT,
        "leaderboard": [asdict(standing) for standing in leaderboard.standings],
        "strategies": {entrant.name: entrant.spec for entrant in results.plan.entrants},
        "boards_with_optimum": leaderboard.boards_with_optimum,
        "breakdown": [asdict(result) for result in leaderboard.breakdown],
        **run_terms(results.plan),
        "regression": regression_data(results),
    }


def _cell(value: object) -> object:
    """A spreadsheet would run a cell that looks like a formula; an apostrophe keeps it text."""
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return str(value).lower() if isinstance(value, bool) else value


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _games_csv(results: Results) -> Iterator[str]:
    """Only the names go through the csv module; a million rows of it would take seconds."""
    plan = results.plan
    yield csv_text([[*GAME_COLUMNS, *BOARD_COLUMNS]])
    about_boards = [
        csv_text([[_plain(column(entry)) for column in BOARD_COLUMNS.values()]])
        for entry in plan.boards
    ]
    for entrant, name in enumerate(plan.names):
        all_queries, all_outcomes = results.queries(entrant), results.outcomes(entrant)
        for row, entry in enumerate(plan.boards):
            start = csv_text([[name, entry.name]])[:-1]
            ends = [f"{outcome},{about_boards[row]}" for outcome in OUTCOMES]
            for first in range(0, plan.games, _GAMES_PER_WRITE):
                part = row, slice(first, first + _GAMES_PER_WRITE)
                repeats = range(first, plan.games)
                games = zip(repeats, all_queries[part].tolist(), all_outcomes[part].tolist())  # noqa: B905
                yield "".join([f"{start},{r},{queries},{ends[o]}" for r, queries, o in games])


def _plain(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def _resources(summary: RunSummary) -> Iterator[Sequence[object]]:
    """A reading that is unknown, as of a forfeited game, is an empty cell."""
    yield "strategy", "board", "repeat", "cpu_seconds", "peak_mb"
    plan = summary.results.plan
    for entrant, name in enumerate(plan.names):
        if name in summary.usage:
            seconds, megabytes = summary.results.resources(entrant)
            for row, repeat in np.ndindex(seconds.shape):
                readings = _reading(seconds[row, repeat], 4), _reading(megabytes[row, repeat], 1)
                yield name, plan.boards[row].name, repeat, *readings


def _reading(value: SupportsFloat, decimals: int) -> str:
    return "" if math.isnan(value) else f"{float(value):.{decimals}f}"


def _timings(results: Results) -> Iterator[Sequence[object]]:
    """The time a query is left out after a fault, whose game is charged queries never played."""
    yield "strategy", "games", "wall_seconds", "microseconds_per_query"
    plan = results.plan
    for entrant, name in enumerate(plan.names):
        queries, seconds = results.queries(entrant)[plan.first_rows], results.seconds[entrant]
        is_honest = queries.any() and results.outcomes(entrant).max() <= QUERY_LIMIT_CODE
        each = f"{seconds * 1e6 / queries.sum():.4f}" if is_honest else None
        yield name, queries.size, f"{seconds:.3f}", each


def summary_json(summary: RunSummary, more: Mapping[str, object]) -> str:
    """`more` has a contest's keys."""
    verdict = summary.verdict
    usage = {
        name: {"slowest_seconds": used.slowest[0].value, "peak_mb": used.peak and used.peak.value}
        for name, used in summary.usage.items()
    }
    return json_text(
        {
            **_run(summary.folder.path, summary.results, summary.failures, summary.retests),
            "finished": True,
            "leaderboard": [asdict(standing) for standing in summary.standings],
            "breakdown": [asdict(group) for group in summary.leaderboard.breakdown],
            "adjusted": {line.strategy: line.mean for line in summary.adjusted},
            "usage": usage,
            "title": summary.challenge and challenge_data(summary.challenge),
            "gate": verdict and {"passed": verdict.passed, "strategies": verdict.strategies},
            **more,
        }
    )


def stopped_json(run: Path, results: Results, retests: Iterable[Retest]) -> str:
    """For a run that stopped at a failure, and so has no figures."""
    entrants = range(len(results.plan.entrants))
    failures = [failure for at in entrants for failure in failures_of(results, at)]
    return json_text({**_run(run, results, failures, retests), "finished": False})


def _run(
    run: Path, results: Results, failures: Iterable[Failure], retests: Iterable[Retest]
) -> Data:
    plan = results.plan
    return {
        "run": run,
        "suite": plan.suite,
        "boards": len(plan.boards),
        "games_per_board": plan.games,
        "seed": plan.seed if plan.seed < LEAST_SECRET_SEED else None,
        "limits": plan.limits.as_settings(),
        "failures": [_failure(run, results, failure) for failure in failures],
        "regressions": [
            {
                "strategy": retest.strategy,
                "file": retest.file,
                "cause": retest.cause,
                "queries": retest.queries,
                "message": retest.message,
                "place": retest.place,
            }
            for retest in retests
        ],
    }


def _failure(run: Path, results: Results, failure: Failure) -> Data:
    row, repeat, message = failure.examples[0]
    board = results.plan.boards[row].name
    return {
        "strategy": failure.strategy,
        "cause": failure.cause,
        "games": failure.games,
        "board": board,
        "repeat": repeat,
        "message": message,
        "place": place_of(results, failure.strategy, board, repeat),
        "replay": replay_command(run, failure.strategy, board, repeat),
    }
