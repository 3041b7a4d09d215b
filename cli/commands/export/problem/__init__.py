"""`maze export problem`"""

import re
import secrets
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click

from mazekit.cli.commands.export.problem.boards import (
    DEFAULT_SUITE,
    DEFAULT_SUITE_TESTS,
    listed_boards,
    searched_boards,
)
from mazekit.cli.exit_codes import ANSWER_IS_NO
from mazekit.cli.options import STRATEGY_FORMS, Checked, whole
from mazekit.cli.paths import PATH
from mazekit.cli.run_options import BoardsCommand, worker_options
from mazekit.errors import InputError, quoted
from mazekit.export.problem import report
from mazekit.export.problem.folder import check_folder, write_package
from mazekit.export.problem.package import FORMATS, Problem, package_files, sample_board
from mazekit.export.problem.query_limit import HIGHEST_LIMIT, LimitSearch
from mazekit.export.problem.secret_tests import secret_tests
from mazekit.export.solution import SOLUTION_SEED, SOLUTION_STRATEGY, solution_source
from mazekit.game.board import Board
from mazekit.game.result import Limits, Outcome
from mazekit.game.seeds import game_seeds
from mazekit.players.entrants.entrant import Entrant, parse_entrant
from mazekit.progress import ProgressBar
from mazekit.terminal import table
from mazekit.tournaments.execution.probing import checked_apart
from mazekit.tournaments.execution.rounds import open_workers
from mazekit.tournaments.reports.json_text import json_text
from mazekit.tournaments.setup.naming import named_entrant
from mazekit.tournaments.setup.readers import density, seconds, size_range
from mazekit.tournaments.setup.settings import Settings

_SOLUTION = "solution"
_OTHERS = "greedy", "random"
_PROBABILITY = 0.999
_SEARCHES = 3
_SEED_BITS = 64
_GUESSABLE_BELOW = 2**48


def _probability(text: str) -> float:
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < (number := round(number, 12)) < 1:
            return number
    except ValueError:
        pass
    raise InputError(f"must lie between 0 and 1, such as 0.999 or 99.9%, not {quoted(text)}")


@click.command("problem", cls=BoardsCommand)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS)),
    required=True,
    help="legacy for DOMjudge and problemtools, 2025-09 for BAPCtools.",
)
@click.option("--out", type=PATH, required=True, help="The package's folder.")
@click.option("--overwrite", is_flag=True, help="Replace a package in --out; your files are kept.")
@click.option(
    "--seed", type=whole("seed"), help="Decides the dice and the boards.  [default: fresh, secret]"
)
@click.option("--suite", metavar="NAME", help=f"Tests from a suite.  [default: {DEFAULT_SUITE}]")
@click.option("--boards", type=PATH, multiple=True, help="Tests from files, folders or patterns.")
@click.option("--size", "sizes", type=Checked("N|LO-HI", size_range), help="Only these sizes.")
@click.option("--density", type=Checked("D", density), help="Only boards of this density.")
@click.option(
    "--tests",
    "count",
    type=whole("games"),
    help=f"How many of the suite to keep.  [default: all, or {DEFAULT_SUITE_TESTS} of standard]",
)
@click.option("--against", metavar="STRATEGY", help="Tests from the adversarial search.")
@click.option("--searches", type=whole("games"), help=f"Boards to find.  [default: {_SEARCHES}]")
@click.option("--budget", type=whole("games"), help="Games for each search, as in `maze gen`.")
@click.option(
    "--good",
    default=_SOLUTION,
    metavar="STRATEGY",
    help=f"The player that must pass: {STRATEGY_FORMS}.  [default: the accepted {_SOLUTION}]",
)
@click.option(
    "--probability",
    type=Checked("P", _probability),
    help=f"Its chance of passing all tests.  [default: {_PROBABILITY}]",
)
@click.option("--max-queries", type=whole("max_queries"), help="Give the query limit yourself.")
@click.option(
    "--strategy",
    "others",
    multiple=True,
    metavar="STRATEGY",
    help=f"Another player for the table; repeatable.  [default: {', '.join(_OTHERS)}]",
)
@click.option(
    "--games",
    type=whole("games"),
    help="Of each player, over all tests.  [default: 1,500; 100,000 for the simplest built-ins]",
)
@click.option(
    "--time-limit",
    type=Checked("seconds", seconds),
    help=f"Seconds a test.  [default: {Limits.seconds:g}]",
)
@click.option(
    "--memory-limit", type=whole("memory_limit"), help=f"MB.  [default: {Limits.megabytes:,}]"
)
@worker_options
@click.option("--json", "as_json", is_flag=True, help="Print the limit and the table as JSON.")
def command(
    *,
    format_name: str,
    out: Path,
    overwrite: bool,
    seed: int | None,
    suite: str | None,
    boards: tuple[Path, ...],
    sizes: range | None,
    density: float | None,
    count: int | None,
    against: str | None,
    searches: int | None,
    budget: int | None,
    good: str,
    probability: float | None,
    max_queries: int | None,
    others: tuple[str, ...],
    games: int | None,
    time_limit: float | None,
    memory_limit: int | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """A complete problem package, with a query limit chosen from games.

    --suite, --boards and --against each add tests. Exit 1 means that the package was written, but
    that its accepted solution does not pass it.
    """
    if max_queries and probability:
        raise InputError("give --max-queries or --probability, not both")
    if max_queries and max_queries > HIGHEST_LIMIT:
        raise InputError(f"--max-queries must be at most {HIGHEST_LIMIT:,} in a package")
    if (searches or budget) and not against:
        raise InputError("--searches and --budget need --against STRATEGY")
    suite = suite or (None if boards or against else DEFAULT_SUITE)
    if (count or density is not None) and not (suite or boards):
        raise InputError("--tests and --density need --suite or --boards; see --searches")
    check_folder(out, overwrite)
    players = _players([good, *(others or _OTHERS)])
    seed = secrets.randbits(_SEED_BITS) if seed is None else seed
    limits = Limits(HIGHEST_LIMIT, time_limit or Limits.seconds, memory_limit or Limits.megabytes)

    with ProgressBar("game") as bar:
        for warning in _warnings(out, seed):
            bar.note(f"Warning: {warning}")
        chosen = []
        if suite or boards:
            settings = Settings(
                suite=suite,
                boards=boards,
                sizes=(sizes,) if sizes else None,
                densities=None if density is None else (density,),
                seed=seed,
            )
            chosen += listed_boards(settings, count, bar)
        if against:
            chosen += searched_boards(against, searches or _SEARCHES, sizes, budget, seed, jobs)
        tests = secret_tests(chosen, bar)
        played = {"sample": sample_board(), **tests}
        distinct = list(played.values())
        players = checked_apart(players, distinct, bar)
        with open_workers(jobs, scheduler, bar) as workers:
            workers.admit(players, distinct)
            search = LimitSearch(distinct, seed, limits, games, workers, bar)
            if max_queries:
                limit = search.assess(players, max_queries)
            else:
                limit = search.choose(players, probability or _PROBABILITY)

    limits = replace(limits, max_queries=limit.queries)
    chances = table(report.table_rows(limit))
    text = "\n\n".join([report.headline(limit, len(played)), chances, report.footnote(limit)])
    failed = _failed_by_solution(played, seed, limits)
    package = Problem(tests, seed, limits, solution_source(), click.unstyle(text))
    moved = write_package(out, package_files(package, format_name), overwrite)

    facts = {"folder": str(out), "package_format": format_name, "tests": len(played)}
    data = {**facts, **report.as_data(limit), "solution_fails": failed}
    click.echo(json_text(data) if as_json else text)
    for path in moved:
        bar.note(f"Kept, as no export wrote it that way: {path}")
    bar.note(f"Package written to {out}. Its README.md and its interactor hold the secret seed.")
    if failed:
        bar.note(
            f"With these dice the accepted solution fails {len(failed):,} of the tests, first "
            f"{failed[0]}, so the package will not verify. Export it with a higher limit or "
            "another seed."
        )
        sys.exit(ANSWER_IS_NO)


def _players(specs: Sequence[str]) -> list[Entrant]:
    players = [
        parse_entrant(SOLUTION_STRATEGY, _SOLUTION) if spec == _SOLUTION else named_entrant(spec)
        for spec in dict.fromkeys(specs)
    ]
    name, uses = Counter(player.name for player in players).most_common(1)[0]
    if uses > 1:
        raise InputError(f"two players have the name {quoted(name)}")
    return players


def _warnings(out: Path, seed: int) -> list[str]:
    warnings = []
    if seed < _GUESSABLE_BELOW:
        warnings.append("contestants could guess so small a seed; for a contest, leave --seed out.")
    if not re.fullmatch(r"[a-z0-9]+", out.resolve().name):
        warnings.append("contest tools want a folder name of a-z and 0-9 only; rename it for them.")
    return warnings


def _failed_by_solution(tests: Mapping[str, Board], seed: int, limits: Limits) -> list[str]:
    """The Python twin of the accepted solution plays the package's own games."""
    with parse_entrant(SOLUTION_STRATEGY).runner(limits) as twin:
        results = {
            name: twin.play(board, game_seeds(seed, board)._replace(player=SOLUTION_SEED))
            for name, board in tests.items()
        }
    return [name for name, result in results.items() if result.outcome is not Outcome.SOLVED]
