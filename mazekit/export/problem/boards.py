"""The boards that `maze export problem` makes its tests of."""

import numpy as np

from mazekit.errors import InputError
from mazekit.export.problem.package import SIZES
from mazekit.export.problem.request import (
    DEFAULT_SEARCHES,
    DEFAULT_SUITE,
    DEFAULT_SUITE_TESTS,
    ProblemRequest,
)
from mazekit.export.problem.secret_tests import check_allowed, spread
from mazekit.game.seeds import derive
from mazekit.generators.suites import NamedBoard, named
from mazekit.progress import Progress
from mazekit.tournaments.adversarial.finder import SearchRequest, hard_boards
from mazekit.tournaments.setup.plan import chosen_boards
from mazekit.tournaments.setup.settings import Settings


def requested_boards(request: ProblemRequest, seed: int, progress: Progress) -> list[NamedBoard]:
    listed = _listed(request, seed, progress) if request.chosen_suite or request.boards else []
    return [
        *listed,
        *(_searched(request, request.against, seed, progress) if request.against else []),
    ]


def _listed(request: ProblemRequest, seed: int, progress: Progress) -> list[NamedBoard]:
    """`--tests` thins out the suite if there is one, and else the user's boards."""
    settings = Settings(
        suite=request.chosen_suite,
        boards=request.boards,
        sizes=(request.sizes,) if request.sizes else None,
        densities=None if request.density is None else (request.density,),
        seed=seed,
    )
    boards, suite, suite_size = chosen_boards(settings, progress)
    check_allowed(boards)
    if not suite:
        return spread(boards, request.tests or len(boards))
    usual = DEFAULT_SUITE_TESTS if suite == DEFAULT_SUITE else suite_size
    return [*spread(boards[:suite_size], request.tests or usual), *boards[suite_size:]]


def _searched(
    request: ProblemRequest, against: str, seed: int, progress: Progress
) -> list[NamedBoard]:
    """Their sizes are spread evenly, from the largest down."""
    sizes, count = request.sizes or SIZES, request.searches or DEFAULT_SEARCHES
    smallest, largest = max(sizes[0], SIZES[0]), min(sizes[-1], SIZES[-1])
    if smallest > largest:
        raise InputError(f"--size leaves none of the problem's sizes, {SIZES[0]} to {SIZES[-1]}")
    chosen = np.linspace(largest, smallest, count, endpoint=False).round().astype(int).tolist()
    search = SearchRequest(
        against=against,
        sizes=chosen[::-1],
        seed=derive("search", seed),  # not the dice that the package will judge with
        budget=request.budget,
        jobs=request.jobs,
    )
    found = hard_boards(search, progress)
    return [named(f"adversarial-{number}", hard.board) for number, hard in enumerate(found, 1)]
