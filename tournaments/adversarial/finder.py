"""The story of an adversarial search: check it, find each board, and say why it is hard."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from mazekit.errors import InputError
from mazekit.files import make_folder, make_way, starting, write_text
from mazekit.game.board import Board
from mazekit.game.seeds import derive, game_seeds
from mazekit.generators.kinds import generate
from mazekit.generators.layouts import Stream
from mazekit.generators.listing import BOARD_FILE, searched_names
from mazekit.generators.suites import DENSITIES
from mazekit.players.crashes import crash_place
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant, parse_entrant
from mazekit.progress import Progress
from mazekit.strategies.builtins import Pace
from mazekit.tournaments.adversarial.arena import Arena
from mazekit.tournaments.adversarial.breeding import Breeder
from mazekit.tournaments.adversarial.result import (
    DearestMistake,
    Explanation,
    HardBoard,
    LostGame,
    density_of,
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


@contextmanager
def open_search(
    settings: Settings, sizes: Iterable[int], progress: Progress, starts: Sequence[Board] = ()
) -> Iterator["Finder"]:
    """For boards of these sizes that are hard for `settings.against`."""
    if settings.against == settings.regret:
        raise InputError("--regret needs another strategy than --against")
    if settings.from_random and starts:
        raise InputError("--from-random and --boards contradict each other")
    samples = [generate("random", size, density_of(settings)) for size in set(sizes)]
    entrants = [parse_entrant(spec) for spec in (settings.against, settings.regret) if spec]
    players = ready_for_many_games(entrants, settings, progress, samples)
    victim, rival = players[0], players[1] if settings.regret else None
    with LocalPool(settings.jobs) as pool:
        arena = Arena(victim, rival, settings.seed or 0, settings.limits, pool)
        yield Finder(settings, starts, arena, progress)


def save_hard_boards(
    settings: Settings, overwrite: bool, progress: Progress, show: Callable[[str], None]
) -> None:
    """`maze gen`: each board goes to `out` with its notes, or else to `show`, as it is found."""
    if settings.against is None:
        raise InputError("--kind adversarial needs --against STRATEGY")
    folder, density = settings.out, density_of(settings)
    starts = [entry.board for entry in load_boards(settings.boards or (), progress)]
    sizes = settings.sizes or (None if starts else DEFAULT_SIZES)
    names = searched_names(sizes, starts, density, settings.count or 1, settings.seed or 0)
    with open_search(settings, names.values(), progress, starts) as finder:
        if folder:
            make_folder(folder)
            files = {f"{name}.txt": BOARD_FILE for name in names}
            files |= {f"{name}.yaml": _NOTES_FILE for name in names}
            for moved in make_way(folder, files, overwrite):
                progress.note(f"Your file is now {moved}")
        for name, size in names.items():
            found, file = None, folder / f"{name}.txt" if folder else None
            try:
                found = finder.find_next(size)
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


class Finder:
    def __init__(
        self, settings: Settings, starts: Sequence[Board], arena: Arena, progress: Progress
    ) -> None:
        self._settings, self._starts, self._arena = settings, starts, arena
        self._progress = progress
        players = [player for player in (arena.victim, arena.rival) if player]
        usual = min(map(_default_budget, players))
        budget = SearchBudget(settings.budget) if settings.budget else usual
        self._budget = budget._replace(games=max(1, budget.games // len(players)))
        self._found: list[Board] = []
        self._search: Evolution | None = None
        self._shrinker: Shrinker | None = None

    def find_next(self, size: int) -> HardBoard:
        density, total = density_of(self._settings), self._budget.games
        breeder = Breeder(
            size,
            Stream("search", size, self._arena.seed, len(self._found)),
            from_random=bool(self._settings.from_random),
            starting_boards=self._starting_boards(size),
            density=density,
            unlike=tuple(self._found),
        )
        search = Evolution(breeder, self._arena, self._budget)
        self._search, self._shrinker = search, None
        self._arena.on_progress = lambda: self._progress.update(
            min(int(search.spent), total), total
        )
        best = search.run()
        if isinstance(best, LostGame) and density is None:  # shrinking would change it
            self._shrinker = Shrinker(best, self._arena)
            self._progress.note(f"{self._settings.against} lost a game; shrinking its board.")
            best = self._shrinker.run()
        found = self._result(best)
        self._found.append(found.board)
        return found

    def best_so_far(self) -> HardBoard | None:
        """Of a `find_next` that was interrupted."""
        best = self._shrinker.smallest if self._shrinker else self._search and self._search.best
        return self._result(best) if best else None

    def explained(self, found: HardBoard) -> HardBoard:
        """The board that was found last, measured on fresh dice.

        The victim there is set beside the champion there, and beside itself elsewhere.
        """
        assert self._search
        arena, board = self._arena, found.board
        affordable = int(self._budget.games / self._search.price) // _BUDGET_PER_FRESH_GAME
        games, place = max(_FEWEST_FRESH_GAMES, affordable), ""
        if lost := found.failure:
            games, seeds = _FRESH_GAMES_AFTER_FAILURE, game_seeds(arena.seed, board, lost.repeat)
            place = crash_place(arena.victim, board, seeds, arena.limits, lost.result)
        slow = min(games, max(_FEWEST_CHAMPION_GAMES, _CHAMPION_GAMES_TIMES_SIZE // board.size))
        starts = self._starting_boards(board.size)
        if len(starts) > games:
            starts = starts[:: math.ceil(len(starts) / games)]
        victim = champion = arena.difficulty([board], games)
        if self._settings.against != _CHAMPION:
            player = parse_entrant(_CHAMPION).admitted([board], self._progress)
            champion = replace(arena, victim=player, rival=None).difficulty([board], slow)
        explanation = Explanation(
            victim=victim,
            champion=champion,
            random_boards=arena.difficulty(_random_boards(found, games), 1),
            starting_boards=arena.difficulty(starts, games // len(starts)) if starts else None,
            dearest_mistake=_dearest_mistake(board, arena, slow // _CHAMPION_GAMES_PER_REVIEWED),
        )
        return replace(found, explanation=explanation, place=place)

    def _starting_boards(self, size: int) -> list[Board]:
        return [board for board in self._starts if board.size == size]

    def _result(self, best: Board | LostGame) -> HardBoard:
        if isinstance(best, LostGame):
            return HardBoard(best.board, self._settings, failure=best)
        return HardBoard(best, self._settings)


def _default_budget(entrant: Entrant) -> SearchBudget:
    if not isinstance(entrant, BuiltinEntrant):
        return _USERS_BUDGET
    return _COMPILED_BUDGET if entrant.pace is Pace.COMPILED else _PLANNER_BUDGET


def _random_boards(found: HardBoard, games: int) -> list[Board]:
    """One for each game, with the densities of `standard` unless the search kept to one."""
    densities = found.settings.densities or DENSITIES
    seed, each = derive("usual boards", found.settings.seed or 0), max(1, games // len(densities))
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
