"""What the terminal and the pages say about a game."""

from typing import NamedTuple

from mazekit.game.result import GameResult, Outcome

# How a game can end besides its outcomes.
STOPPED, UNFINISHED, WRONG_TRANSCRIPT = "stopped", "unfinished", "wrong-transcript"


class Caption(NamedTuple):
    player: str
    """Empty if unknown, as for a transcript."""
    board: str
    ending: str
    dice: str = ""
    """The seed and the repeat, if known."""
    outcome: str = ""
    """If empty, the last position tells whether the game was won or lost."""


def queries_text(count: int) -> str:
    """With no commas, so that it can be typed after `--query`."""
    return "1 query" if count == 1 else f"{count} queries"


def caption_of_transcript(name: str, played: int, won: bool, fault: str | None) -> Caption:
    if fault:
        return Caption("", name, fault, outcome=WRONG_TRANSCRIPT)
    if won:
        return Caption("", name, f"solved in {queries_text(played)}", outcome=Outcome.SOLVED)
    return Caption("", name, f"not won after {queries_text(played)}", outcome=UNFINISHED)


def ending_of(result: GameResult | None, played: int) -> str:
    """A game that was left has no result."""
    queries = queries_text(played)
    if result is None:
        return f"left unfinished after {queries}"
    if result.outcome is Outcome.SOLVED:
        return f"solved in {queries}"
    is_fault = result.message and result.outcome is not Outcome.QUERY_LIMIT
    return f"{result.outcome} after {queries}" + (f": {result.message}" if is_fault else "")
