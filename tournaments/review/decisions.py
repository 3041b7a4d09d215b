"""The two decisions of each query, judged: their costs, the mistakes, and their situations."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mazekit.game import rules
from mazekit.game.board import BLOCK, Grid
from mazekit.game.trace import NO_CELL, Cells, Trace
from mazekit.game.words import ACTIONS, COINS, DICE
from mazekit.kernels.jit import kernel
from mazekit.optimum.table import MAX_ERROR
from mazekit.strategies.evaluation.evaluator import Evaluator
from mazekit.strategies.evaluation.results import GameEvaluation, Numbers, coin_means, die_means

DESCRIPTIONS = {
    "coin1": "moved instead of building",
    "coin2": "built instead of moving",
    **{f"{action.lower()}-die": f"took the worse die for {action}" for action in ACTIONS},
}
KINDS = tuple(DESCRIPTIONS)
"""The coin that was wrongly chosen, or the action whose die was."""

COIN, DIE = 0, 1
EXACT_NOISE = 2 * MAX_ERROR
ESTIMATE_NOISE = 0.01
"""As a share of the expected queries. `benchmarks/review.py` shows what it lets through."""

EVALUATOR = Evaluator(exact=True)

NEAR = 2
CROWDED_SHARE = 1 / 3

SPLITS = {
    "distance": (f"over {NEAR} cells from the target", f"within {NEAR} cells of the target"),
    "crowding": ("in the open", "among many blocks"),
    "win": ("with no winning move", "when a move could win"),
    "die": ("by taking DICE1", "by taking DICE2"),
    "loop": ("outside loops", "in loops"),
}
"""The situations by which a kind's cost is split, each with its two sides."""


@dataclass(frozen=True)
class Mistake:
    query: int
    """Counted from 1, in the whole game."""
    kind: str
    chosen: str
    better: str
    cost: float
    expected: float
    """The queries to come after the better choice, this one included."""
    expected_as_chosen: float
    """More by `cost`, unless only a share of that counts."""


@dataclass(frozen=True)
class Decisions:
    """Of a stretch of a game. Arrays are by [query, COIN or DIE]."""

    trace: Trace
    evaluation: GameEvaluation

    @cached_property
    def costs(self) -> Numbers:
        return np.column_stack([self.evaluation.coin_cost, self.evaluation.die_cost])

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        """Positions in KINDS."""
        return np.column_stack([self.trace.actions // 2, len(COINS) + self.trace.actions])

    @cached_property
    def noise(self) -> Numbers:
        """By query: a smaller cost may be the evaluator's own error."""
        if self.evaluation.exact:
            return np.full(len(self.trace), EXACT_NOISE)
        return ESTIMATE_NOISE * self.evaluation.expected

    def are_mistakes(self, in_loop: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """`in_loop` is by query of the whole game. A loop proves that its costs are not noise."""
        start = self.trace.skipped
        noise = np.where(in_loop[start : start + len(self.trace)], EXACT_NOISE, self.noise)
        return self.costs > noise[:, None]

    def mistake(self, query: int, decision: int) -> Mistake:
        action, kind = self.trace.actions[query], KINDS[self.kinds[query, decision]]
        dice = die_means(self.evaluation.outcomes[query])
        if decision == COIN:
            words = list(map(str, COINS))
            worths, chosen = coin_means(dice.min(axis=-1)), action // 2
        else:
            words = list(map(str, DICE))
            worths, chosen = dice[action], self.trace.dice[query]
        return Mistake(
            query=self.trace.skipped + query + 1,
            kind=kind,
            chosen=words[chosen],
            better=words[1 - chosen],
            cost=float(self.costs[query, decision]),
            expected=float(worths[1 - chosen]),
            expected_as_chosen=float(worths[chosen]),
        )


def judge(trace: Trace, evaluator: Evaluator = EVALUATOR) -> Decisions:
    return Decisions(trace, evaluator.traced(trace))


def best_choices(outcomes: Numbers) -> NDArray[np.intp]:
    """For each position: `4 * coin + 2 * second action's die + first action's die`."""
    worths = die_means(outcomes)
    coins, dice = coin_means(worths.min(axis=-1)).argmin(axis=-1), worths.argmin(axis=-1)
    first, second = (dice[np.arange(len(coins)), 2 * coins + face] for face in (0, 1))
    choices: NDArray[np.intp] = 4 * coins + 2 * second + first
    return choices


def situations_of(decisions: Decisions, in_loop: NDArray[np.bool_]) -> dict[str, NDArray[np.bool_]]:
    """For each side of each split, which queries are on it. `in_loop` is of the whole game."""
    trace = decisions.trace
    rows, columns = np.divmod(trace.pawns[:-1], trace.width)
    target = divmod(trace.target, trace.width)
    shares = np.empty(len(trace))
    _count_blocks(trace.grid.copy(), trace.width, trace.pawns, trace.flips, shares)
    sides = {
        "distance": np.maximum(abs(rows - target[0]), abs(columns - target[1])) <= NEAR,
        "crowding": shares >= CROWDED_SHARE,
        "win": (decisions.evaluation.outcomes[:, : rules.PLACE] == 0).any(axis=(1, 2)),
        "die": trace.dice,
        "loop": in_loop[trace.skipped : trace.skipped + len(trace)],
    }
    return {side: sides[split] == at for split in SPLITS for at, side in enumerate(SPLITS[split])}


@kernel
def _count_blocks(
    grid: Grid, width: int, pawns: Cells, flips: Cells, shares: NDArray[np.float64]
) -> None:
    """Before each query: the share of blocks among the other cells near the pawn."""
    for query in range(len(shares)):
        row, column = divmod(pawns[query], width)
        rows = range(max(1, row - NEAR), min(width - 1, row + NEAR + 1))
        columns = range(max(1, column - NEAR), min(width - 1, column + NEAR + 1))
        blocks = 0
        for near_row in rows:
            for near_column in columns:
                blocks += grid[near_row * width + near_column] == BLOCK
        shares[query] = blocks / (len(rows) * len(columns) - 1)
        for side in range(2):
            if flips[query, side] != NO_CELL:
                grid[flips[query, side]] ^= BLOCK
