"""What the evaluator returns. All numbers are in queries."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mazekit.game.words import ACTIONS, COINS, DICE, Action, Coin, Die

Numbers = NDArray[np.float64]


def die_means(outcomes: Numbers) -> Numbers:
    """From [..., action, direction] to [..., action, die], with the query itself counted."""
    return np.stack([1 + outcomes[..., :4].mean(axis=-1), 1 + outcomes.mean(axis=-1)], axis=-1)


def coin_means(actions: Numbers) -> Numbers:
    """From [..., action] to [..., coin]."""
    return (actions[..., 0::2] + actions[..., 1::2]) / 2


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One position. A cost is what a choice loses against the best one, so the best costs 0."""

    expected: float
    """The queries left, with the best play that the evaluator knows."""
    outcomes: Numbers
    """[action, direction]: the queries left after it. `expected` if it changes nothing."""
    exact: bool

    @property
    def coin_costs(self) -> dict[Coin, float]:
        coins = coin_means(die_means(self.outcomes).min(axis=-1))
        return dict(zip(COINS, (coins - coins.min()).tolist(), strict=True))

    @property
    def die_costs(self) -> dict[Action, dict[Die, float]]:
        dice = die_means(self.outcomes)
        costs = (dice - dice.min(axis=-1, keepdims=True)).tolist()
        return {
            action: dict(zip(DICE, row, strict=True))
            for action, row in zip(ACTIONS, costs, strict=True)
        }


@dataclass(frozen=True, eq=False)
class GameEvaluation:
    """A game, or a stretch of one, with an item for each query in every array. It adds up:

    queries + remaining == start + cost.sum() - luck.sum() + revision.sum()
    """

    expected: Numbers
    """The queries left before this query."""
    outcomes: Numbers
    """[query, action, direction], as in `Evaluation`."""
    coin_cost: Numbers
    coin_luck: Numbers
    """Positive when the coin showed the better of its actions."""
    die_cost: Numbers
    die_luck: Numbers
    revision: Numbers
    """How much dearer the next position looked once it was reached. About 0 if `exact`."""
    remaining: float
    """The queries left after the last query: 0 if the game was won."""
    exact: bool

    @property
    def queries(self) -> int:
        return len(self.expected)

    @property
    def start(self) -> float:
        """The queries expected at the start."""
        return float(self.expected[0]) if self.queries else self.remaining

    @property
    def cost(self) -> Numbers:
        return self.coin_cost + self.die_cost

    @property
    def luck(self) -> Numbers:
        """Its mean is 0 for every player, however wrong the values are."""
        return self.coin_luck + self.die_luck

    def adjusted(self, charged: float | None = None, weight: float = 1.0) -> float:
        """The score with luck taken out: the same mean, and less variance.

        `charged` is the game's score if that is not `queries`, as for a lost game. Any `weight`
        keeps the mean, unless it was fitted on this game.
        """
        return (self.queries if charged is None else charged) + weight * float(self.luck.sum())


def account_for(
    expected: Numbers, outcomes: Numbers, played: NDArray[np.uint8], exact: bool
) -> GameEvaluation:
    """`played` has rows of action, die and direction; `expected` has one item more than it."""
    action, die, direction = played.T
    query = np.arange(len(played))
    dice = die_means(outcomes)
    actions = dice.min(axis=-1)
    coin_chosen = coin_means(actions)[query, action >> 1]
    action_shown, die_chosen = actions[query, action], dice[query, action, die]
    reached = outcomes[query, action, direction]
    return GameEvaluation(
        expected=expected[:-1],
        outcomes=outcomes,
        coin_cost=coin_chosen - coin_means(actions).min(axis=-1),
        coin_luck=coin_chosen - action_shown,
        die_cost=die_chosen - action_shown,
        die_luck=die_chosen - 1 - reached,
        revision=expected[1:] - reached,
        remaining=float(expected[-1]),
        exact=exact,
    )
