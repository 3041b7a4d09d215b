"""The two decisions of each query, judged: what they cost, and which are mistakes."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.trace import Trace
from mazekit.game.words import ACTIONS, COINS, DICE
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


class Mistake(NamedTuple):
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
            words, worths, chosen = (
                list(map(str, COINS)),
                coin_means(dice.min(axis=-1)),
                action // 2,
            )
        else:
            words, worths, chosen = list(map(str, DICE)), dice[action], self.trace.dice[query]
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
    queries = np.column_stack([trace.actions, trace.dice, trace.directions])
    return Decisions(trace, evaluator.stretch(trace.state_before(0), queries))


def best_choices(outcomes: Numbers) -> NDArray[np.intp]:
    """For each position: `4 * coin + 2 * second action's die + first action's die`."""
    worths = die_means(outcomes)
    coins, dice = coin_means(worths.min(axis=-1)).argmin(axis=-1), worths.argmin(axis=-1)
    first, second = (dice[np.arange(len(coins)), 2 * coins + face] for face in (0, 1))
    choices: NDArray[np.intp] = 4 * coins + 2 * second + first
    return choices
