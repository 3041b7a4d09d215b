"""What the terminal and the pages say about a game."""

from typing import NamedTuple

from mazekit.game.result import GameResult, Outcome


class Caption(NamedTuple):
    player: str
    """Empty if unknown, as for a transcript."""
    board: str
    ending: str
    dice: str = ""
    """The seed and the repeat, if known."""


def ending_of(result: GameResult | None, played: int) -> str:
    """A game that was left has no result."""
    queries = f"{played} {'query' if played == 1 else 'queries'}"
    if result is None:
        return f"left unfinished after {queries}"
    if result.outcome is Outcome.SOLVED:
        return f"solved in {queries}"
    is_fault = result.message and result.outcome is not Outcome.QUERY_LIMIT
    return f"{result.outcome} after {queries}" + (f": {result.message}" if is_fault else "")
