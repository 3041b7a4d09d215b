"""The simulated interactor: it owns the real board and the dice."""

from collections.abc import Callable

from mazekit.game import rules
from mazekit.game.board import Board
from mazekit.game.grid import Grid, grid_of, index_of
from mazekit.game.luck import draw, roll, signed, toss
from mazekit.game.result import DEFAULT_MAX_QUERIES, GameResult, Outcome, PlayerError
from mazekit.game.seeds import GameSeeds
from mazekit.game.state import State, Strategy
from mazekit.game.words import ACTIONS, COIN_INDEX, DIE_INDEX
from mazekit.kernels.jit import kernel

Recorder = Callable[[int], object]
"""Takes each completed query's choice, `2 * coin + die`. With the seeds, that is the whole game."""


@kernel
def _resolve(
    grid: Grid, view: Grid, width: int, pawn: int, action: int, die: int, luck: int, query: int
) -> tuple[int, int]:
    """Roll the die, play the query and copy what changed to the player's `view`.

    Returns the pawn and the next query's coin face; the action is `2 * coin + face`.
    One call does all of it because a call from Python costs more than the work.
    """
    direction = roll(die, draw(luck, query))
    pawn, hit, pushed = rules.apply(grid, pawn, action, rules.step_of(direction, width))
    view[hit], view[pushed] = grid[hit], grid[pushed]
    return pawn, toss(rules.COIN1, draw(luck, query + 1))


def play(
    board: Board,
    strategy: Strategy,
    seeds: GameSeeds,
    max_queries: int = DEFAULT_MAX_QUERIES,
    record: Recorder | None = None,
) -> GameResult:
    """Referee one game in this process. What the strategy raises is passed on."""
    state = State(board, seeds.player)
    grid, view, width = grid_of(board), state.grid, state.width
    pawn, target = index_of(board.start, width), index_of(board.target, width)
    luck = signed(seeds.luck)
    face = toss(rules.COIN1, draw(luck, 0))
    choose_coin, choose_die = strategy.choose_coin, strategy.choose_die
    queries = 0
    while pawn != target and queries < max_queries:
        answer: str = choose_coin(state)
        try:
            coin = COIN_INDEX[answer]
        except (KeyError, TypeError):
            raise _bad_answer("choose_coin", "COIN1 or COIN2", answer, queries) from None
        action = 2 * coin + face
        answer = choose_die(state, ACTIONS[action])
        try:
            die = DIE_INDEX[answer]
        except (KeyError, TypeError):
            raise _bad_answer("choose_die", "DICE1 or DICE2", answer, queries) from None
        pawn, face = _resolve(grid, view, width, pawn, action, die, luck, queries)
        state.pawn_index = pawn
        state.queries = queries = queries + 1
        if record:
            record(2 * coin + die)
    return finished(queries, pawn == target)


def finished(queries: int, won: bool) -> GameResult:
    """The result of a game in which the player did nothing wrong."""
    return GameResult(queries, Outcome.SOLVED if won else Outcome.QUERY_LIMIT)


def _bad_answer(method: str, expected: str, answer: object, queries: int) -> PlayerError:
    message = f"query {queries + 1}: expected {expected} from {method}, got {answer!r:.60}"
    return PlayerError(Outcome.PROTOCOL_ERROR, message)
