"""One query, from the player's choices and the judge's draw. Every loop over a game calls this."""

from mazekit.game.dice import roll, toss
from mazekit.game.grid import Grid
from mazekit.game.rules import apply, step_of
from mazekit.kernels.jit import lean


@lean
def play_query(
    grid: Grid, width: int, pawn: int, coin: int, die: int, bits: int
) -> tuple[int, int, int, int, int]:
    """Toss the coin and roll the die by `bits`, the query's `draw`, and change the grid.

    Returns the pawn, the action, the direction, and the only two cells that may have changed.
    A player may see `toss(coin, bits)` before it chooses the die.
    """
    action, direction = toss(coin, bits), roll(die, bits)
    pawn, hit, pushed = apply(grid, pawn, action, step_of(direction, width))
    return pawn, action, direction, hit, pushed
