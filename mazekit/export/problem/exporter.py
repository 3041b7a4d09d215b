"""The story of an export: choose the tests, measure the query limit, and write the package."""

import re
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.export.problem import report
from mazekit.export.problem.folder import added_tests, check_folder, write_package
from mazekit.export.problem.package import (
    FULL_SCORE,
    SAMPLE,
    Problem,
    Scoring,
    package_files,
    sample_board,
    score_groups,
)
from mazekit.export.problem.query_limit import HIGHEST_LIMIT, LimitSearch, QueryLimit
from mazekit.export.problem.report import ExportedProblem
from mazekit.export.problem.secret_tests import requested_boards, secret_tests
from mazekit.export.solution import (
    SOLUTION_EFFORT,
    SOLUTION_SEED,
    SOLUTION_STRATEGY,
    solution_source,
    twin_strategy,
)
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.seeds import game_seeds
from mazekit.players.entrants.entrant import Entrant, named_entrant, parse_entrant
from mazekit.progress import Progress
from mazekit.tournaments.execution.rounds import open_workers
from mazekit.tournaments.ready import ready_for_many_games
from mazekit.tournaments.setup.settings import Settings

SOLUTION = "solution"
"""In place of a STRATEGY: the package's accepted solution."""
DEFAULT_OTHERS = "greedy", "random"
DEFAULT_PROBABILITY = 0.999

_SEED_BITS = 64
_GUESSABLE_BELOW = 2**48
_ACCEPTED, _WEAKER = "accepted/champion.cpp", "partially_accepted/no_lookahead.cpp"


def export_problem(
    settings: Settings,
    others: Sequence[str],
    format_name: str,
    out: Path,
    overwrite: bool,
    progress: Progress,
) -> ExportedProblem:
    """`others` are the players whose chance to pass is told beside the good one's."""
    _check(settings, format_name)
    check_folder(out, overwrite)
    players = _players([settings.good or SOLUTION, *(others or DEFAULT_OTHERS)])
    seed = secrets.randbits(_SEED_BITS) if settings.seed is None else settings.seed
    _warn(out, seed, progress)
    tests = secret_tests(requested_boards(settings, seed, progress), progress)
    played = {SAMPLE: sample_board(), **tests, **added_tests(out)}
    limits = replace(settings.limits, max_queries=HIGHEST_LIMIT)
    limit = _query_limit(settings, players, list(played.values()), seed, limits, progress)
    limits = replace(limits, max_queries=limit.queries)

    reference = _queries_of_solution(SOLUTION_EFFORT, played, seed)
    solutions, scores = {_ACCEPTED: solution_source(limits.seconds)}, {}
    scoring = Scoring(score_groups(tests), reference) if settings.scored else None
    if scoring:
        scores[_ACCEPTED] = scoring.score(reference, limit.queries)
        weaker = scoring.score(_queries_of_solution(0, played, seed), limit.queries)
        if 0 < weaker < FULL_SCORE:  # as its folder claims; on a few tests it may not hold
            solutions[_WEAKER], scores[_WEAKER] = solution_source(limits.seconds, effort=0), weaker

    result = ExportedProblem(
        folder=out,
        format_name=format_name,
        tests=len(played),
        limit=limit,
        solution_fails=tuple(name for name in played if reference[name] > limit.queries),
        groups=scoring.groups if scoring else (),
        scores=scores,
    )
    problem = Problem(tests, seed, limits, solutions, report.text(result, is_plain=True), scoring)
    files = package_files(problem, format_name)
    return replace(result, set_aside=tuple(write_package(out, files, overwrite)))


def _check(settings: Settings, format_name: str) -> None:
    if settings.scored and format_name != "legacy":
        raise InputError(
            f"--scored needs --format legacy: no tool can check a scored {format_name} package yet"
        )
    if settings.max_queries and settings.probability:
        raise InputError("give --max-queries or --probability, not both")
    if settings.max_queries and settings.max_queries > HIGHEST_LIMIT:
        raise InputError(f"--max-queries must be at most {HIGHEST_LIMIT:,} in a package")


def _players(specs: Sequence[str]) -> list[Entrant]:
    players = [
        parse_entrant(SOLUTION_STRATEGY, SOLUTION) if spec == SOLUTION else named_entrant(spec)
        for spec in dict.fromkeys(specs)
    ]
    name, uses = Counter(player.name for player in players).most_common(1)[0]
    if uses > 1:
        raise InputError(f"two players have the name {quoted(name)}; write one as NAME=STRATEGY")
    return players


def _warn(out: Path, seed: int, progress: Progress) -> None:
    if seed < _GUESSABLE_BELOW:
        progress.note(
            "Warning: contestants could guess so small a seed; for a contest, leave --seed out."
        )
    if not re.fullmatch(r"[a-z0-9]+", out.resolve().name):
        progress.note(
            "Warning: contest tools want a folder name of a-z and 0-9 only; rename it for them."
        )


def _query_limit(
    settings: Settings,
    players: Sequence[Entrant],
    boards: Sequence[Board],
    seed: int,
    limits: Limits,
    progress: Progress,
) -> QueryLimit:
    players = ready_for_many_games(players, settings, progress, boards)
    with open_workers(settings.jobs, settings.scheduler, progress) as workers:
        workers.admit(players, boards)
        search = LimitSearch(boards, seed, limits, settings.games, workers, progress)
        if settings.max_queries:
            return search.assess(players, settings.max_queries)
        return search.choose(players, settings.probability or DEFAULT_PROBABILITY)


def _queries_of_solution(effort: int, tests: Mapping[str, Board], seed: int) -> dict[str, int]:
    """The C++ solution's Python twin plays the package's own games, each until it is won."""
    with parse_entrant(twin_strategy(effort)).runner(Limits()) as twin:
        return {
            name: twin.play(board, game_seeds(seed, board)._replace(player=SOLUTION_SEED)).queries
            for name, board in tests.items()
        }
