"""Single games."""

import html
from dataclasses import dataclass, field
from functools import cached_property

from mazekit.api.adviser import Adviser
from mazekit.api.arguments import StrategyLike, board_of
from mazekit.errors import InputError, quoted
from mazekit.game import simulate
from mazekit.game.board import Board
from mazekit.game.caption import Caption, ending_of
from mazekit.game.result import DEFAULT_MAX_QUERIES, GameResult, Limits, PlayerError, Recording
from mazekit.game.seeds import game_seeds
from mazekit.game.state import State, Strategy
from mazekit.game.trace import trace_of_choices
from mazekit.game.turn import Turn, turns_of
from mazekit.players.entrants.entrant import BuiltinEntrant, parse_entrant
from mazekit.players.hosting.seeding import seeded_generators
from mazekit.progress import Silent
from mazekit.protocol.transcript import transcript_text
from mazekit.tournaments.ready import ready
from mazekit.tournaments.setup.settings import KEYS, Settings, checked_argument

_FRAME_PIXELS = 720


@dataclass(frozen=True)
class Game:
    """A game that was played. `record_game` and `Run.game` make one."""

    board: Board
    result: GameResult
    _title: str = field(repr=False, compare=False)
    _dice_key: int = field(repr=False)
    _choices: bytes = field(repr=False)

    @cached_property
    def moves(self) -> tuple[Turn, ...]:
        return tuple(turns_of(self.board, self._dice_key, self._choices))

    def transcript(self) -> str:
        """As `maze replay` and `maze review` read it."""
        return transcript_text(self.board, self.moves)

    def _repr_html_(self) -> str:
        from mazekit.tournaments.views.game_page import game_page  # a player's file needs none

        caption = Caption("", self._title, ending_of(self.result, len(self._choices)))
        page = game_page(trace_of_choices(self.board, self._dice_key, self._choices), caption)
        size = f"width:100%;height:{_FRAME_PIXELS}px;border:0"
        return (
            f'<iframe sandbox="allow-scripts" style="{size}" srcdoc="{html.escape(page)}"></iframe>'
        )


def strategy(text: str) -> Strategy:
    """The built-in that a STRATEGY such as `champion:effort=0` names, to ask about any `State`."""
    entrant = parse_entrant(checked_argument("the strategy", text, KEYS["against"]))
    if not isinstance(entrant, BuiltinEntrant):
        raise InputError(f"{quoted(text)} is no built-in; ask a class of your own directly")
    return Adviser(entrant)


def play(
    board: Board | State,
    strategy: StrategyLike,
    *,
    seed: int = 0,
    repeat: int = 0,
    max_queries: int = DEFAULT_MAX_QUERIES,
) -> GameResult:
    """One game, from a board or from any position. Its queries are counted from there.

    A class or an instance plays in this process, and what it raises reaches you.
    """
    return record_game(board, strategy, seed=seed, repeat=repeat, max_queries=max_queries).result


def record_game(
    board: Board | State,
    strategy: StrategyLike,
    *,
    seed: int = 0,
    repeat: int = 0,
    max_queries: int = DEFAULT_MAX_QUERIES,
) -> Game:
    """As `play`, but with the game's moves."""
    board = board.as_board() if isinstance(board, State) else board_of(board)
    seeds = game_seeds(checked_argument("seed", seed), board, checked_argument("repeat", repeat))
    most, recording = checked_argument("max_queries", max_queries), Recording()
    if isinstance(strategy, str):
        entrant = ready(parse_entrant(strategy), Settings(), Silent(), [board])
        with entrant.runner(Limits(most)) as runner:
            result = runner.play(board, seeds, recording)
        return Game(board, result, strategy, seeds.dice_key, bytes(recording.choices))
    for method in ("choose_coin", "choose_die"):
        if not hasattr(strategy, method):
            raise InputError(f"{strategy!r:.60} is no strategy: it has no method {method}")
    with seeded_generators(seeds.player):
        instance = strategy() if isinstance(strategy, type) else strategy
        try:
            result = simulate.play(board, instance, seeds, most, recording.choices.append)
        except PlayerError as error:
            result = GameResult(len(recording.choices), error.outcome, str(error))
    return Game(board, result, type(instance).__name__, seeds.dice_key, bytes(recording.choices))
