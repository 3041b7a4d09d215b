"""The simulated interactor: it owns the real board and the dice."""

from collections.abc import Callable

from mazekit.game.board import Board, Grid, grid_of, index_of
from mazekit.game.dice import draw, play_query, signed, toss
from mazekit.game.result import DEFAULT_MAX_QUERIES, GameResult, Outcome, PlayerError
from mazekit.game.rules import COIN1
from mazekit.game.seeds import GameSeeds
from mazekit.game.state import State, Strategy
from mazekit.game.words import ACTIONS, COIN_INDEX, COINS, DIE_INDEX
from mazekit.kernels.jit import interpreted, is_jit_disabled, native, no_alloc, worth_compiling

Recorder = Callable[[int], object]
"""Takes each completed query's choice, `2 * coin + die`. With the seeds, that is the whole game."""

_QUERIES_PER_CHECK = 4096
_SECONDS_LOST_PER_QUERY = 2e-6


@no_alloc
def _resolve(
    grid: Grid, view: Grid, width: int, pawn: int, coin: int, die: int, dice_key: int, query: int
) -> tuple[int, int]:
    """Play the query and copy what changed to the player's `view`.

    Returns the pawn and the next query's coin face; the action is `2 * coin + face`.
    One call does all of it because a call from Python costs more than the work.
    """
    pawn, _, _, hit, pushed = play_query(grid, width, pawn, coin, die, draw(dice_key, query))
    view[hit], view[pushed] = grid[hit], grid[pushed]
    return pawn, toss(COIN1, draw(dice_key, query + 1))


_draw, _toss = interpreted(draw), interpreted(toss)
_is_loaded = False


def load_kernels() -> None:
    """Have every later query played by compiled code."""
    global _is_loaded
    if not _is_loaded and not is_jit_disabled():
        grid = grid_of(Board(("...",) * 3, (1, 1), (2, 2)))
        _resolve(grid, grid, 5, 12, 0, 0, 0, 0)
        _is_loaded = True


def play(
    board: Board,
    strategy: Strategy,
    seeds: GameSeeds,
    max_queries: int = DEFAULT_MAX_QUERIES,
    record: Recorder | None = None,
    may_compile: bool = True,
) -> GameResult:
    """Referee one game in this process. What the strategy raises is passed on.

    Without `may_compile`, the time and memory that `load_kernels` takes never fall into the game.
    """
    state = State(board, seeds.player)
    arrays, width = (grid_of(board), state.grid), state.width
    pawn, target = index_of(board.start, width), index_of(board.target, width)
    dice_key = signed(seeds.dice_key)
    face = _toss(COIN1, _draw(dice_key, 0))
    choose_coin, choose_die = strategy.choose_coin, strategy.choose_die
    queries = 0
    while pawn != target and queries < max_queries:
        if may_compile and not _is_loaded and worth_compiling():
            load_kernels()
        resolve: Callable[..., tuple[int, int]] = (native if _is_loaded else interpreted)(_resolve)
        grid, view = arrays if _is_loaded else (array.data for array in arrays)
        first, end = queries, min(max_queries, queries + _QUERIES_PER_CHECK)
        while pawn != target and queries < end:
            answer: str = choose_coin(state)
            try:
                coin = COIN_INDEX[answer]
            except (KeyError, TypeError):
                raise _bad_answer("choose_coin", "COIN1 or COIN2", answer, queries) from None
            answer = choose_die(state, ACTIONS[2 * coin + face])
            try:
                die = DIE_INDEX[answer]
            except (KeyError, TypeError):
                raise _bad_answer(
                    "choose_die",
                    "DICE1 or DICE2",
                    answer,
                    queries,
                    COINS[coin],
                    ACTIONS[2 * coin + face],
                ) from None
            pawn, face = resolve(grid, view, width, pawn, coin, die, dice_key, queries)
            state.pawn_index = pawn
            state.queries = queries = queries + 1
            if record:
                record(2 * coin + die)
        if not _is_loaded:
            worth_compiling((queries - first) * _SECONDS_LOST_PER_QUERY)
    return finished(queries, pawn == target)


def finished(queries: int, won: bool) -> GameResult:
    """The result of a game in which the player did nothing wrong."""
    return GameResult(queries, Outcome.SOLVED if won else Outcome.QUERY_LIMIT)


def _bad_answer(
    method: str, expected: str, answer: object, queries: int, *before: str
) -> PlayerError:
    message = f"query {queries + 1}: expected {expected} from {method}, got {answer!r:.60}"
    return PlayerError(Outcome.PROTOCOL_ERROR, message, (*before, f"{answer!s:.60}"))
