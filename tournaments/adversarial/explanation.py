"""Why a board is hard: the victim there beside the champion, and beside itself elsewhere."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mazekit.game.board import Board
from mazekit.game.seeds import derive
from mazekit.generators.kinds import generate
from mazekit.generators.suites import DENSITIES
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.progress import Progress
from mazekit.tournaments.adversarial.arena import Arena
from mazekit.tournaments.adversarial.result import (
    DearestMistake,
    Difficulty,
    Explanation,
    HardBoard,
)
from mazekit.tournaments.review.decisions import DESCRIPTIONS, KINDS
from mazekit.tournaments.review.tally import tally_games

_CHAMPION = "champion"
# The champion and the review are slow beside most victims, and slower on large boards.
_CHAMPION_GAMES_TIMES_SIZE = 1000
_FEWEST_CHAMPION_GAMES = 5
_CHAMPION_GAMES_PER_REVIEWED = 5


def explain(
    found: HardBoard, arena: Arena, games: int, starts: Sequence[Board], progress: Progress
) -> Explanation:
    board = found.board
    victim = arena.difficulty([board], games)
    slow_games = min(games, max(_FEWEST_CHAMPION_GAMES, _CHAMPION_GAMES_TIMES_SIZE // board.size))
    is_champion = found.against == _CHAMPION
    starts = starts[:: -(-len(starts) // games)] if starts else ()
    return Explanation(
        victim=victim,
        champion=victim if is_champion else _of_champion(board, arena, slow_games, progress),
        random_boards=arena.difficulty(_random_boards(found, games), 1),
        starting_boards=arena.difficulty(starts, games // len(starts)) if starts else None,
        dearest_mistake=_dearest_mistake(board, arena, slow_games // _CHAMPION_GAMES_PER_REVIEWED),
    )


def _of_champion(board: Board, arena: Arena, games: int, progress: Progress) -> Difficulty:
    champion = parse_entrant(_CHAMPION).checked([board], progress)
    return replace(arena, victim=champion, rival=None).difficulty([board], games)


def _random_boards(found: HardBoard, games: int) -> list[Board]:
    """One for each game, with the densities of `standard` unless the search kept to one."""
    densities = DENSITIES if found.density is None else [found.density]
    seed, each = derive("usual boards", found.seed), max(1, games // len(densities))
    return [
        generate("random", found.board.size, d, seed, at) for d in densities for at in range(each)
    ]


def _dearest_mistake(board: Board, arena: Arena, games: int) -> DearestMistake | None:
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
