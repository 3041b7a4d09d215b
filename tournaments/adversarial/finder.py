"""The story of an adversarial search: check it, find each board, and say why it is hard."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from mazekit.errors import InputError
from mazekit.files import make_folder, make_way, starting, write_text
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.seeds import derive
from mazekit.generators.kinds import generate
from mazekit.generators.layouts import Stream
from mazekit.generators.listing import BOARD_FILE, searched_names
from mazekit.generators.suites import DENSITIES
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant, parse_entrant
from mazekit.progress import Progress
from mazekit.strategies.builtins import Pace
from mazekit.tournaments.adversarial.arena import Arena
from mazekit.tournaments.adversarial.breeding import Breeder
from mazekit.tournaments.adversarial.result import (
    DearestMistake,
    Difficulty,
    Explanation,
    HardBoard,
    LostGame,
    hard_board_data,
    hard_board_text,
)
from mazekit.tournaments.adversarial.search import Evolution, SearchBudget, Shrinker
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.ready import ready_for_many_games
from mazekit.tournaments.setup.board_sources import load_boards
from mazekit.tournaments.setup.settings import DEFAULT_SIZES, Settings
from mazekit.tournaments.setup.yaml_file import yaml_text

_NOTES_FILE = starting(rb"format: \d+\nagainst: ")

# By what a query costs each sort of player, so that a search takes minutes at most.
_COMPILED_BUDGET = SearchBudget(100_000)
_PLANNER_BUDGET = SearchBudget(10_000, queries=1_500_000)
_USERS_BUDGET = SearchBudget(10_000, queries=20_000_000)
_BUDGET_PER_FRESH_GAME = 20
_FEWEST_FRESH_GAMES = 50
_FRESH_GAMES_AFTER_FAILURE = 10

_CHAMPION = "champion"
# The champion and the review are slow beside most victims, and slower on large boards.
_CHAMPION_GAMES_TIMES_SIZE = 1000
_FEWEST_CHAMPION_GAMES = 5
_CHAMPION_GAMES_PER_REVIEWED = 5


@dataclass(frozen=True, kw_only=True)
class SearchRequest:
    against: str
    sizes: Sequence[int]
    """Of each board that is wanted."""
    seed: int = 0
    regret: str | None = None
    budget: int | None = None
    from_random: bool = False
    starting_boards: Sequence[Board] = ()
    density: float | None = None
    limits: Limits = field(default_factory=Limits)
    jobs: int | None = None
    settings: Settings = field(default_factory=Settings)
    """They say how the players are built and run."""


@contextmanager
def open_search(request: SearchRequest, progress: Progress) -> Iterator["Finder"]:
    if request.against == request.regret:
        raise InputError("--regret needs another strategy than --against")
    if request.from_random and request.starting_boards:
        raise InputError("--from-random and --boards contradict each other")
    samples = [generate("random", size, request.density) for size in set(request.sizes)]
    entrants = [parse_entrant(spec) for spec in (request.against, request.regret) if spec]
    players = ready_for_many_games(entrants, request.settings, progress, samples)
    victim, rival = players[0], players[1] if request.regret else None
    with LocalPool(request.jobs) as pool:
        yield Finder(request, Arena(victim, rival, request.seed, request.limits, pool), progress)


def hard_boards(request: SearchRequest, progress: Progress) -> list[HardBoard]:
    """For a caller that needs no explanations."""
    with open_search(request, progress) as finder:
        return [finder.find_next() for _ in request.sizes]


def save_hard_boards(
    settings: Settings, overwrite: bool, progress: Progress, show: Callable[[str], None]
) -> None:
    """`maze gen`: each board goes to `out` with its notes, or else to `show`, as it is found."""
    names, request = _request_of(settings, progress)
    folder = settings.out
    with open_search(request, progress) as finder:
        if folder:
            make_folder(folder)
            files = {f"{name}.txt": BOARD_FILE for name in names}
            files |= {f"{name}.yaml": _NOTES_FILE for name in names}
            for moved in make_way(folder, files, overwrite):
                progress.note(f"Your file is now {moved}")
        for name in names:
            found, file = None, folder / f"{name}.txt" if folder else None
            try:
                found = finder.find_next()
                found = finder.explained(found)
            finally:  # Ctrl-C keeps the best so far
                found = found or finder.best_so_far()
                if found and file:
                    write_text(file, found.board.text())
                    write_text(file.with_suffix(".yaml"), yaml_text(hard_board_data(found, file)))
                elif found:
                    show(found.board.text())
                if found:
                    progress.note(hard_board_text(name, found, file))


def _request_of(settings: Settings, progress: Progress) -> tuple[list[str], SearchRequest]:
    """With the name of each board."""
    if settings.against is None:
        raise InputError("--kind adversarial needs --against STRATEGY")
    density, *other_densities = settings.densities or [None]
    if other_densities:
        raise InputError("a search keeps to one --density")
    starts = [entry.board for entry in load_boards(settings.boards or (), progress)]
    sizes, seed = settings.sizes or (None if starts else DEFAULT_SIZES), settings.seed or 0
    size_by_name = searched_names(sizes, starts, density, settings.count or 1, seed)
    return list(size_by_name), SearchRequest(
        against=settings.against,
        sizes=list(size_by_name.values()),
        seed=seed,
        regret=settings.regret,
        budget=settings.budget,
        from_random=bool(settings.from_random),
        starting_boards=starts,
        density=density,
        limits=settings.limits,
        jobs=settings.jobs,
        settings=settings,
    )


class Finder:
    def __init__(self, request: SearchRequest, arena: Arena, progress: Progress) -> None:
        self._request, self._arena, self._progress = request, arena, progress
        players = [player for player in (arena.victim, arena.rival) if player]
        budget = (
            SearchBudget(request.budget) if request.budget else min(map(_default_budget, players))
        )
        self._budget = budget._replace(games=max(1, budget.games // len(players)))
        self._found: list[Board] = []
        self._search: Evolution | None = None
        self._shrinker: Shrinker | None = None

    def find_next(self) -> HardBoard:
        request, index, total = self._request, len(self._found), self._budget.games
        size = request.sizes[index]
        breeder = Breeder(
            size,
            Stream("search", size, request.seed, index),
            from_random=request.from_random,
            starting_boards=self._starting_boards(size),
            density=request.density,
            unlike=tuple(self._found),
        )
        search = Evolution(breeder, self._arena, self._budget)
        self._search, self._shrinker = search, None
        self._arena.on_progress = lambda: self._progress.update(
            min(int(search.spent), total), total
        )
        best = search.run()
        if isinstance(best, LostGame) and request.density is None:  # shrinking would change it
            self._shrinker = Shrinker(best, self._arena)
            self._progress.note(f"{request.against} lost a game; shrinking its board.")
            best = self._shrinker.run()
        found = self._result(best)
        self._found.append(found.board)
        return found

    def best_so_far(self) -> HardBoard | None:
        """Of a `find_next` that was interrupted."""
        best = self._shrinker.smallest if self._shrinker else self._search and self._search.best
        return self._result(best) if best else None

    def explained(self, found: HardBoard) -> HardBoard:
        """The board that was found last, measured on fresh dice."""
        assert self._search
        affordable = int(self._budget.games / self._search.price) // _BUDGET_PER_FRESH_GAME
        games = (
            _FRESH_GAMES_AFTER_FAILURE if found.failure else max(_FEWEST_FRESH_GAMES, affordable)
        )
        starts = self._starting_boards(found.board.size)
        explanation = _explanation(found, self._arena, games, starts, self._progress)
        return replace(found, explanation=explanation)

    def _starting_boards(self, size: int) -> list[Board]:
        return [board for board in self._request.starting_boards if board.size == size]

    def _result(self, best: Board | LostGame) -> HardBoard:
        request = self._request
        return HardBoard(
            board=best.board if isinstance(best, LostGame) else best,
            against=request.against,
            regret=request.regret,
            seed=request.seed,
            limits=request.limits,
            density=request.density,
            failure=best if isinstance(best, LostGame) else None,
        )


def _default_budget(entrant: Entrant) -> SearchBudget:
    if not isinstance(entrant, BuiltinEntrant):
        return _USERS_BUDGET
    return _COMPILED_BUDGET if entrant.pace is Pace.COMPILED else _PLANNER_BUDGET


def _explanation(
    found: HardBoard, arena: Arena, games: int, starts: Sequence[Board], progress: Progress
) -> Explanation:
    """The victim on its hard board beside the champion there, and beside itself elsewhere."""
    board = found.board
    victim = arena.difficulty([board], games)
    slow_games = min(games, max(_FEWEST_CHAMPION_GAMES, _CHAMPION_GAMES_TIMES_SIZE // board.size))
    is_champion = found.against == _CHAMPION
    if len(starts) > games:
        starts = starts[:: math.ceil(len(starts) / games)]
    return Explanation(
        victim=victim,
        champion=victim if is_champion else _of_champion(board, arena, slow_games, progress),
        random_boards=arena.difficulty(_random_boards(found, games), 1),
        starting_boards=arena.difficulty(starts, games // len(starts)) if starts else None,
        dearest_mistake=_dearest_mistake(board, arena, slow_games // _CHAMPION_GAMES_PER_REVIEWED),
    )


def _of_champion(board: Board, arena: Arena, games: int, progress: Progress) -> Difficulty:
    champion = parse_entrant(_CHAMPION).admitted([board], progress)
    return replace(arena, victim=champion, rival=None).difficulty([board], games)


def _random_boards(found: HardBoard, games: int) -> list[Board]:
    """One for each game, with the densities of `standard` unless the search kept to one."""
    densities = DENSITIES if found.density is None else [found.density]
    seed, each = derive("usual boards", found.seed), max(1, games // len(densities))
    return [
        generate("random", found.board.size, d, seed, at) for d in densities for at in range(each)
    ]


def _dearest_mistake(board: Board, arena: Arena, games: int) -> DearestMistake | None:
    # The review loads numba.
    from mazekit.tournaments.review.decisions import DESCRIPTIONS, KINDS
    from mazekit.tournaments.review.tally import tally_games

    played = [game for game in arena.fresh_games(board, games) if game.result.queries]
    costs: dict[int, float] = defaultdict(float)
    times: dict[int, float] = defaultdict(float)
    for tally in tally_games(played):
        for subtotal in tally.subtotals:
            costs[subtotal.kind] += subtotal.cost
            times[subtotal.kind] += subtotal.times
    if not any(costs.values()):
        return None
    dearest = max(costs, key=costs.__getitem__)
    return DearestMistake(
        kind=KINDS[dearest],
        description=DESCRIPTIONS[KINDS[dearest]],
        times_per_game=times[dearest] / games,
        queries_per_game=costs[dearest] / games,
        share=costs[dearest] / sum(costs.values()),
        games=games,
    )
