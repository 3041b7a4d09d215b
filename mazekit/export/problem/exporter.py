"""The story of an export: choose the tests, measure the query limit, and write the package."""

import re
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.export.problem import report
from mazekit.export.problem.boards import requested_boards
from mazekit.export.problem.folder import check_folder, write_package
from mazekit.export.problem.package import Problem, package_files, sample_board
from mazekit.export.problem.query_limit import LimitSearch, QueryLimit
from mazekit.export.problem.request import (
    DEFAULT_OTHERS,
    DEFAULT_PROBABILITY,
    HIGHEST_LIMIT,
    SOLUTION,
    ProblemRequest,
)
from mazekit.export.problem.result import ExportedProblem
from mazekit.export.problem.scoring import FULL_SCORE, SAMPLE, Scoring, score_groups
from mazekit.export.problem.secret_tests import secret_tests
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
from mazekit.players.entrants.entrant import Entrant, parse_entrant
from mazekit.progress import Progress
from mazekit.tournaments.execution.probing import checked_apart
from mazekit.tournaments.execution.rounds import open_workers
from mazekit.tournaments.setup.naming import named_entrant

_SEED_BITS = 64
_GUESSABLE_BELOW = 2**48
_ACCEPTED, _WEAKER = "accepted/champion.cpp", "partially_accepted/no_lookahead.cpp"


def export_problem(request: ProblemRequest, progress: Progress) -> ExportedProblem:
    check_folder(request.out, request.overwrite)
    players = _players([request.good, *(request.others or DEFAULT_OTHERS)])
    seed = secrets.randbits(_SEED_BITS) if request.seed is None else request.seed
    _warn(request.out, seed, progress)
    tests = secret_tests(requested_boards(request, seed, progress), progress)
    played = {SAMPLE: sample_board(), **tests}
    limits = Limits(
        HIGHEST_LIMIT,
        request.time_limit or Limits.seconds,
        request.memory_limit or Limits.megabytes,
    )
    limit = _query_limit(request, players, list(played.values()), seed, limits, progress)
    limits = replace(limits, max_queries=limit.queries)

    reference = _queries_of_solution(SOLUTION_EFFORT, played, seed)
    solutions, scores = {_ACCEPTED: solution_source(limits.seconds)}, {}
    scoring = Scoring(score_groups(tests), reference) if request.scored else None
    if scoring:
        scores[_ACCEPTED] = scoring.score(reference, limit.queries)
        weaker = scoring.score(_queries_of_solution(0, played, seed), limit.queries)
        if 0 < weaker < FULL_SCORE:  # as its folder claims; on a few tests it may not hold
            solutions[_WEAKER], scores[_WEAKER] = solution_source(limits.seconds, effort=0), weaker

    result = ExportedProblem(
        folder=request.out,
        format_name=request.format_name,
        tests=len(played),
        limit=limit,
        solution_fails=tuple(name for name in played if reference[name] > limit.queries),
        groups=scoring.groups if scoring else (),
        scores=scores,
    )
    problem = Problem(tests, seed, limits, solutions, report.text(result, is_plain=True), scoring)
    files = package_files(problem, request.format_name)
    return replace(result, set_aside=tuple(write_package(request.out, files, request.overwrite)))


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
    request: ProblemRequest,
    players: Sequence[Entrant],
    boards: Sequence[Board],
    seed: int,
    limits: Limits,
    progress: Progress,
) -> QueryLimit:
    players = checked_apart(players, boards, progress, request.jobs)
    with open_workers(request.jobs, request.scheduler, progress) as workers:
        workers.admit(players, boards)
        search = LimitSearch(boards, seed, limits, request.games, workers, progress)
        if request.max_queries:
            return search.assess(players, request.max_queries)
        return search.choose(players, request.probability or DEFAULT_PROBABILITY)


def _queries_of_solution(effort: int, tests: Mapping[str, Board], seed: int) -> dict[str, int]:
    """The C++ solution's Python twin plays the package's own games, each until it is won."""
    with parse_entrant(twin_strategy(effort)).runner(Limits()) as twin:
        return {
            name: twin.play(board, game_seeds(seed, board)._replace(player=SOLUTION_SEED)).queries
            for name, board in tests.items()
        }
