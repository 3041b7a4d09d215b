"""The review of one game, query by query."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import Cell
from mazekit.game.trace import Trace
from mazekit.game.words import ACTIONS, COINS, DICE, DIRECTIONS, Action, Coin, Die, Direction
from mazekit.strategies.evaluation.results import Numbers
from mazekit.tournaments.review.decisions import Decisions, Mistake, best_choices, judge
from mazekit.tournaments.review.loops import (
    TOO_LONG_FOR_LUCK,
    Loop,
    counted_shares,
    in_loops,
    loops_of,
)
from mazekit.tournaments.review.sampling import GAME_BUDGET, work_per_query
from mazekit.tournaments.views.json_text import json_text


class Account(NamedTuple):
    """reviewed == expected + in_mistakes + within_noise - luck + revision - remaining"""

    reviewed: int
    expected: float
    in_mistakes: float
    within_noise: float
    luck: float
    revision: float
    """With the costs that were not counted."""
    remaining: float


class Move(NamedTuple):
    query: int
    """Counted from 1."""
    pawn: Cell
    coin: Coin
    action: Action
    die: Die
    direction: Direction
    expected: float
    cost: float
    luck: float
    best: int
    """As `best_choices` gives it."""
    mistakes: list[str]
    """Their kinds."""


@dataclass(frozen=True)
class GameReview:
    trace: Trace
    decisions: Decisions
    """Of the first queries only, if the game is longer than the budget."""
    played: int
    """The whole game's queries, of which the trace may hold the first."""

    @property
    def reviewed(self) -> int:
        return len(self.decisions.trace)

    @property
    def exact(self) -> bool:
        return self.decisions.evaluation.exact

    @cached_property
    def loops(self) -> list[Loop]:
        unjudged = len(self.trace) - self.reviewed
        return loops_of(self.trace, np.pad(self.decisions.evaluation.cost, (0, unjudged)))

    @cached_property
    def _in_loop(self) -> NDArray[np.bool_]:
        return in_loops(self.loops, len(self.trace))

    @cached_property
    def costs(self) -> Numbers:
        """As far as they count, by [query, COIN or DIE]."""
        decisions, in_loop = self.decisions, self._in_loop[: self.reviewed]
        shares = counted_shares(
            decisions.evaluation.cost, in_loop, in_loop.sum(), self.reviewed, decisions.trace.won
        )
        return decisions.costs * shares[:, None]

    @cached_property
    def are_mistakes(self) -> NDArray[np.bool_]:
        """By [query, COIN or DIE]."""
        return self.decisions.are_mistakes(self._in_loop)

    @property
    def mistake_count(self) -> int:
        return int(self.are_mistakes.sum())

    def mistakes_of(self, at: int) -> list[Mistake]:
        """Of a query, counted from 0."""
        return [self._mistake(at, decision) for decision in self.are_mistakes[at].nonzero()[0]]

    def dearest(self, most: int | None = None) -> list[Mistake]:
        order = np.argsort(-self.costs[self.are_mistakes], kind="stable")[:most]
        return [self._mistake(*place) for place in np.argwhere(self.are_mistakes)[order].tolist()]

    def _mistake(self, at: int, decision: int) -> Mistake:
        return replace(self.decisions.mistake(at, decision), cost=float(self.costs[at, decision]))

    @cached_property
    def account(self) -> Account:
        evaluation = self.decisions.evaluation
        return Account(
            reviewed=self.reviewed,
            expected=evaluation.start,
            in_mistakes=float(self.costs[self.are_mistakes].sum()),
            within_noise=float(self.costs[~self.are_mistakes].sum()),
            luck=float(evaluation.luck.sum()),
            revision=float(evaluation.revision.sum() + evaluation.cost.sum() - self.costs.sum()),
            remaining=evaluation.remaining,
        )

    def moves(self, queries: range) -> list[Move]:
        """Of these queries, counted from 0."""
        trace, evaluation = self.trace, self.decisions.evaluation
        best, luck = best_choices(evaluation.outcomes[queries]).tolist(), evaluation.luck
        return [
            Move(
                query=at + 1,
                pawn=divmod(int(trace.pawns[at]), trace.width),
                coin=COINS[trace.actions[at] // 2],
                action=ACTIONS[trace.actions[at]],
                die=DICE[trace.dice[at]],
                direction=DIRECTIONS[trace.directions[at]],
                expected=float(evaluation.expected[at]),
                cost=float(self.costs[at].sum()),
                luck=float(luck[at]),
                best=choice,
                mistakes=[mistake.kind for mistake in self.mistakes_of(at)],
            )
            for at, choice in zip(queries, best, strict=True)
        ]

    def as_json(self, fault: str | None) -> str:
        """`fault` is a transcript's first wrong line."""
        account = self.account
        return json_text(
            {
                "queries": len(self.trace),
                "won": self.trace.won and not fault,
                "reviewed_queries": account.reviewed,
                "exact": self.exact,
                "expected": account.expected,
                "cost": account.in_mistakes + account.within_noise,
                "luck": account.luck,
                "revision": account.revision,
                "remaining": account.remaining,
                "mistakes": self.dearest(),
                "loops": self.loops,
                "moves": self.moves(range(self.reviewed)),
                "fault": fault,
            }
        )


def review_game(
    trace: Trace, budget: int = GAME_BUDGET, at_least: int = 0, played: int = 0
) -> GameReview:
    """The first `at_least` queries are judged whatever the budget, as in a whole review."""
    needed = at_least + TOO_LONG_FOR_LUCK if at_least else 1  # to tell if they end in a loop
    most = max(needed, int(budget / work_per_query(trace.board.size)))
    return GameReview(trace, judge(trace.part(0, most)), max(played, len(trace)))
