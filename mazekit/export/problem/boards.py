"""The boards that `maze export problem` makes its tests of."""

from dataclasses import replace

import numpy as np

from mazekit.errors import InputError
from mazekit.export.problem.package import SIZES
from mazekit.export.problem.secret_tests import check_allowed, spread
from mazekit.game.seeds import derive
from mazekit.generators.suites import NamedBoard, named
from mazekit.progress import Progress
from mazekit.tournaments.adversarial.finder import open_search
from mazekit.tournaments.setup.plan import chosen_boards
from mazekit.tournaments.setup.settings import Settings

DEFAULT_SEARCHES = 3
DEFAULT_SUITE = "standard"
DEFAULT_SUITE_TESTS = 40


def requested_boards(settings: Settings, seed: int, progress: Progress) -> list[NamedBoard]:
    if not settings.against:
        if settings.searches or settings.budget:
            raise InputError("--searches and --budget need --against STRATEGY")
        suite = settings.suite or (None if settings.boards else DEFAULT_SUITE)
        return _listed(replace(settings, suite=suite, seed=seed), progress)
    if not settings.names_boards and (settings.tests or settings.densities):
        raise InputError("--tests and --density need --suite or --boards; see --searches")
    listed = _listed(replace(settings, seed=seed), progress) if settings.names_boards else []
    return [*listed, *_searched(settings, settings.against, seed, progress)]


def _listed(settings: Settings, progress: Progress) -> list[NamedBoard]:
    """`--tests` thins out the suite if there is one, and else the user's boards."""
    boards, suite, suite_size = chosen_boards(settings, progress)
    check_allowed(boards)
    if not suite:
        return spread(boards, settings.tests or len(boards))
    usual = DEFAULT_SUITE_TESTS if suite == DEFAULT_SUITE else suite_size
    return [*spread(boards[:suite_size], settings.tests or usual), *boards[suite_size:]]


def _searched(settings: Settings, against: str, seed: int, progress: Progress) -> list[NamedBoard]:
    """Their sizes are spread evenly, from the largest down."""
    sizes = [size for size in SIZES if any(size in span for span in settings.sizes or [SIZES])]
    if not sizes:
        raise InputError(f"--size leaves none of the problem's sizes, {SIZES[0]} to {SIZES[-1]}")
    count = settings.searches or DEFAULT_SEARCHES
    steps = np.linspace(sizes[-1], sizes[0], count, endpoint=False).round()
    chosen = [min(sizes, key=lambda size: abs(size - step)) for step in steps]
    # Not the dice that the package will judge with, nor its limits, nor its tests' densities.
    search = replace(settings, against=against, seed=derive("search", seed), densities=None)
    search = replace(search, max_queries=None, time_limit=None, memory_limit=None)
    with open_search(search, chosen, progress) as finder:
        found = [finder.find_next(size) for size in reversed(chosen)]
    return [named(f"adversarial-{number}", hard.board) for number, hard in enumerate(found, 1)]
