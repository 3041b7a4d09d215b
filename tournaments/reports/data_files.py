"""Writing a finished run's data files. All but the timings depend on the games alone."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, astuple, fields
from pathlib import Path

from mazekit.files import atomic_file, write_text
from mazekit.game.result import OUTCOMES
from mazekit.game.result_arrays import QUERY_LIMIT_CODE
from mazekit.tournaments.analysis.leaderboard import Leaderboard, Standing
from mazekit.tournaments.analysis.regression import FORMAT, regression_data, run_terms
from mazekit.tournaments.setup.yaml_file import yaml_text
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.results import Results

_FORMULA_STARTS = ("=", "+", "-", "@")
_GAMES_PER_WRITE = 50_000


def write_data_files(
    folder: RunFolder, results: Results, leaderboard: Leaderboard, yaml_path: Path
) -> None:
    with atomic_file(folder.games_csv) as file:
        for text in _games_csv(results):
            file.write(text.encode())
    header = [field.name for field in fields(Standing)]
    write_text(folder.leaderboard_csv, _csv([header, *map(astuple, leaderboard.standings)]))
    write_text(yaml_path, yaml_text(leaderboard_data(results, leaderboard)))
    write_text(folder.timings, _csv(_timings(results)))


def leaderboard_data(results: Results, leaderboard: Leaderboard) -> dict[str, object]:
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


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _games_csv(results: Results) -> Iterator[str]:
    """Only the names go through the csv module; a million rows of it would take seconds."""
    plan = results.plan
    yield "strategy,board,repeat,queries,outcome,size,density\n"
    for entrant, name in enumerate(plan.names):
        all_queries, all_outcomes = results.queries(entrant), results.outcomes(entrant)
        for row, (board_name, _, (size, density, _), *_) in enumerate(plan.boards):
            start = _csv([[name, board_name]])[:-1]
            ends = [f"{outcome},{size},{density:g}\n" for outcome in OUTCOMES]
            for first in range(0, plan.games, _GAMES_PER_WRITE):
                part = row, slice(first, first + _GAMES_PER_WRITE)
                repeats = range(first, plan.games)
                games = zip(repeats, all_queries[part].tolist(), all_outcomes[part].tolist())  # noqa: B905
                yield "".join([f"{start},{r},{queries},{ends[o]}" for r, queries, o in games])


def _timings(results: Results) -> Iterator[Sequence[object]]:
    """The time a query is left out after a fault, whose game is charged queries never played."""
    yield "strategy", "games", "seconds", "microseconds_per_query"
    plan = results.plan
    for entrant, name in enumerate(plan.names):
        queries, seconds = results.queries(entrant)[plan.first_rows], results.seconds[entrant]
        is_honest = queries.any() and results.outcomes(entrant).max() <= QUERY_LIMIT_CODE
        each = f"{seconds * 1e6 / queries.sum():.4f}" if is_honest else None
        yield name, queries.size, f"{seconds:.3f}", each
